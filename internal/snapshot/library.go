package snapshot

import (
	"fmt"
	"runtime"
	"sync"

	"flinkvet/internal/flink"
	"flinkvet/internal/parallel"
	"flinkvet/internal/textfile"
	"flinkvet/jarscan"
)

// Library opens snapshots so that all which hold an equal JAR or JDK share one source for it, read from the first of
// them. Its zero value is ready, and it is safe for concurrent use.
type Library struct {
	mutex sync.Mutex
	held  map[sectionKey]func() (jarscan.Source, error)
}

// sectionKey tells stored JARs apart. A listing's checksum covers those of its blocks, and so all that was stored.
type sectionKey struct {
	identity Identity
	checksum uint32
}

// Open is like the package's Open.
func (l *Library) Open(path string) (*flink.Installation, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, textfile.Cause(err))
	}
	inst, needed, err := l.open(input{file, path}, size)
	if !needed {
		_ = file.Close()
	}
	return inst, err
}

// open also reports whether the library will go on reading from in.
func (l *Library) open(in input, size int64) (inst *flink.Installation, needed bool, err error) {
	about, err := in.describe(size)
	if err != nil {
		return nil, false, err
	}
	openers, needed, err := l.share(in, about.sections)
	if err != nil {
		return nil, needed, err
	}
	inst = about.inst
	var group parallel.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	if about.jdk >= 0 {
		group.Go(func() (err error) {
			inst.JDK.Classes, err = openers[about.jdk]()
			return err
		})
	}
	for jar := range inst.Jars() {
		switch index, stored := about.jars[jar]; {
		case !stored:
		case jar.Role == flink.RoleOpt:
			jar.Source = inst.Spare(openers[index])
		default:
			group.Go(func() error {
				source, err := openers[index]()
				if err == nil {
					jar.Source = inst.View(source)
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, needed, err
	}
	return inst, needed, nil
}

// share returns an opener for each section. A new one's listing is verified now, even if it is decoded later or never,
// since listing a source cannot fail.
func (l *Library) share(in input, sections []section) (openers []func() (jarscan.Source, error), added bool, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.held == nil {
		l.held = map[sectionKey]func() (jarscan.Source, error){}
	}
	for _, s := range sections {
		key := sectionKey{s.identity, s.listing.checksum}
		if l.held[key] == nil {
			data, err := in.verified(s.listing)
			if err != nil {
				return nil, added, err
			}
			l.held[key], added = sync.OnceValues(func() (jarscan.Source, error) { return newArchive(in, s, data) }), true
		}
		openers = append(openers, l.held[key])
	}
	return openers, added, nil
}
