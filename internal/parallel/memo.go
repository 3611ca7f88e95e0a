package parallel

import "sync"

// Memo computes the value of each key once, however many goroutines ask. Its zero value is ready.
type Memo[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]func() V
}

// Get returns the key's value, calling compute if it is the first to ask.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.mutex.Lock()
	value := m.values[key]
	if value == nil {
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.mutex.Unlock()
	return value()
}
