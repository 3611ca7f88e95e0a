package analysis

import (
	"slices"
	"sync"

	"flinkvet/internal/flink"
	"flinkvet/internal/flink/stock"
	"flinkvet/jarscan/classfile"
)

// Sound remembers the class paths on which the cluster's own code was found to link, so that checking a cure that
// leaves them alone need not walk that code again. It changes no error or warning, but notes may be left out.
type Sound struct {
	mutex sync.Mutex
	paths []*soundPath
}

type soundPath struct {
	path      []*flink.Jar
	situation stock.Situation
	trusted   bool                      // no foreign copy matters
	entered   map[classfile.Symbol]bool // the job's calls that were followed too
}

func (s *Sound) find(path []*flink.Jar, situation stock.Situation) *soundPath {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, known := range s.paths {
		if known.situation == situation && slices.Equal(known.path, path) {
			return known
		}
	}
	return nil
}

func (s *Sound) add(path *soundPath) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.paths = append(s.paths, path)
}
