package pom

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Loader builds the effective models of one project and of the libraries that it uses.
// It parses each file once, and is safe for concurrent use.
type Loader struct {
	*shared
	overlay  map[string][]byte
	overlaid *sync.Map // Real path to parsed overlay file.
	projects *sync.Map // Path to *Model.
}

// shared is what edits to the project cannot change.
type shared struct {
	path      string
	settings  *settings
	files     sync.Map // Path to func() (*File, error).
	libraries sync.Map // Coordinates to *Model.
	reactor   func() *reactor
}

// Open prepares to load the project at path, a POM or its folder. It reads .mvn/maven.config and settings.xml.
func Open(path string, options Options) (*Loader, error) {
	path, err := filepath.Abs(pomIn(path))
	if err != nil {
		return nil, err
	}
	settings, err := readSettings(filepath.Dir(path), options)
	if err != nil {
		return nil, err
	}
	l := &Loader{shared: &shared{path: path, settings: settings}, overlaid: &sync.Map{}, projects: &sync.Map{}}
	l.reactor = sync.OnceValue(l.findReactor)
	return l, nil
}

// Path returns the absolute path of the POM that was opened.
func (l *Loader) Path() string { return l.path }

// Repository returns the local repository.
func (l *Loader) Repository() Repository { return Repository(l.settings.Repository) }

// WithOverlay returns a loader that sees these bytes in place of the files at these paths. It shares l's cache.
func (l *Loader) WithOverlay(files map[string][]byte) *Loader {
	overlay := map[string][]byte{}
	maps.Copy(overlay, l.overlay)
	for path, data := range files {
		overlay[realPath(path)] = data
	}
	return &Loader{l.shared, overlay, &sync.Map{}, &sync.Map{}}
}

// Load returns the effective model of a POM of the project, given the file or its folder.
func (l *Loader) Load(path string) (*Model, error) {
	path, err := filepath.Abs(pomIn(path))
	if err != nil {
		return nil, err
	}
	return l.load(path, nil)
}

// Find returns the effective model that describes an artifact: a sibling module's, or else the repository's.
// The error is fs.ErrNotExist when neither has it.
func (l *Loader) Find(c Coordinates) (*Model, error) { return l.find(c.POM(), nil) }

func (l *Loader) find(c Coordinates, importers []string) (*Model, error) {
	if path := l.reactor().modules[c]; path != "" {
		return l.load(path, importers)
	}
	return cached(&l.libraries, c, func() (*Model, error) {
		file, err := l.readLibrary(c)
		if err != nil {
			return nil, err
		}
		return l.build(file, "", importers)
	})
}

func (l *Loader) load(path string, importers []string) (*Model, error) {
	return cached(l.projects, path, func() (*Model, error) {
		file, err := l.read(path)
		if err != nil {
			return nil, err
		}
		return l.build(file, filepath.Dir(path), importers)
	})
}

// cached lets two callers build one model at once: waiting instead could deadlock on a cycle of imports.
func cached(models *sync.Map, key any, build func() (*Model, error)) (*Model, error) {
	if model, ok := models.Load(key); ok {
		return model.(*Model), nil
	}
	model, err := build()
	if err == nil {
		models.Store(key, model)
	}
	return model, err
}

func once(files *sync.Map, key any, parse func() (*File, error)) (*File, error) {
	entry, _ := files.LoadOrStore(key, sync.OnceValues(parse))
	return entry.(func() (*File, error))()
}

func (l *Loader) read(path string) (*File, error) {
	if len(l.overlay) > 0 {
		if data, ok := l.overlay[realPath(path)]; ok {
			return once(l.overlaid, path, func() (*File, error) { return Parse(path, data) })
		}
	}
	return once(&l.files, path, func() (*File, error) { return asProject(readXML(path, nil)) })
}

// readLibrary leaves out the sections that resolution does not need.
func (l *Loader) readLibrary(c Coordinates) (*File, error) {
	return once(&l.files, c, func() (*File, error) {
		return asProject(readXML(l.Repository().Path(c), func(name string) bool {
			switch name {
			case "build", "reporting", "developers", "contributors", "licenses", "mailingLists", "modules", "scm", "repositories", "pluginRepositories":
				return true
			}
			return false
		}))
	})
}

func (l *Loader) build(file *File, dir string, importers []string) (*Model, error) {
	if slices.Contains(importers, file.Path) || len(importers) > MaxParents {
		return nil, fmt.Errorf("%s: imported BOMs form a cycle, or a chain past the limit of %d", file.Path, MaxParents)
	}
	m, err := l.inherit(file, dir, l.reactor().modules)
	if err == nil && dir != "" {
		err = m.checkExpansion()
	}
	if err != nil {
		return nil, err
	}
	for _, e := range mergeDeclarations(m.byFile, func(s *section) []*Element { return s.imports }) {
		c := l.newest(m.coordinates(e).POM())
		bom, err := l.find(c, append(slices.Clip(importers), file.Path))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			m.Missing = append(m.Missing, c)
		case err != nil:
			return nil, err
		default:
			m.imports = appendNew(appendNew(m.imports, bom), bom.imports...)
			m.Missing = appendNew(m.Missing, bom.Missing...)
		}
	}
	m.indexVariableEntries()
	for _, e := range mergeDeclarations(m.byFile, func(s *section) []*Element { return s.List("dependencies") }) {
		m.Dependencies = append(m.Dependencies, m.effective(e))
	}
	return m, nil
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// inherit returns a model that has its lineage, profiles and coordinates, but no dependencies yet.
func (l *Loader) inherit(file *File, dir string, siblings map[Coordinates]string) (*Model, error) {
	m := &Model{File: file, Dir: dir, settings: l.settings}
	var choices []string
	if dir != "" {
		choices = l.settings.Profiles
		m.sections = slices.Clone(l.settings.profiles)
		slices.Reverse(m.sections)
	}
	for file != nil {
		if slices.Contains(m.Lineage, file) || len(m.Lineage) == MaxParents {
			return nil, fmt.Errorf("%s: parents form a cycle, or a chain past the limit of %d", m.File.Path, MaxParents)
		}
		sections := append([]*section{file.base}, l.settings.activeProfiles(file, choices, dir)...)
		m.Lineage, m.byFile = append(m.Lineage, file), append(m.byFile, sections)
		for _, s := range slices.Backward(sections) {
			m.sections = append(m.sections, s)
		}
		var err error
		if file, err = l.parent(m, file, siblings); err != nil {
			return nil, err
		}
	}
	m.Coordinates = Coordinates{
		Group: m.Expand(m.field("groupId")), Artifact: m.Expand(m.field("artifactId")),
		Type: m.Expand(m.field("packaging")), Version: m.Expand(m.field("version")),
	}
	return m, nil
}

// parent returns nil for a file without one, and for an absent one, which it notes in m.
func (l *Loader) parent(m *Model, child *File, siblings map[Coordinates]string) (parent *File, err error) {
	declared := child.Parent
	if declared == nil {
		return nil, nil
	}
	written := Coordinates{Group: deref(declared.GroupID), Artifact: deref(declared.ArtifactID), Type: "pom", Version: deref(declared.Version)}
	if relative := *cmp.Or(declared.RelativePath, new("..")); m.Dir != "" && relative != "" {
		if path := pomIn(absolute(filepath.Dir(child.Path), relative)); isFile(path) {
			if parent, err = l.read(path); err != nil || parent.answersTo(written) {
				return parent, err
			}
		}
	}
	c := l.newest(m.coordinates(child.Root.Child("parent")).POM())
	switch {
	case m.Dir == "":
		parent, err = l.readLibrary(c)
	case siblings[c] != "":
		parent, err = l.read(siblings[c])
	default:
		parent, err = l.read(l.Repository().Path(c))
	}
	if errors.Is(err, fs.ErrNotExist) {
		m.Missing = append(m.Missing, c)
		return nil, nil
	}
	return parent, err
}

// answersTo reports whether f is the parent that a child names. A version made of properties is taken on trust.
func (f *File) answersTo(c Coordinates) bool {
	own := Model{File: f}
	found := Coordinates{Group: own.field("groupId"), Artifact: own.field("artifactId"), Version: own.field("version")}
	return found.Name() == c.Name() && (found.Version == c.Version || InRange(found.Version, c.Version) || !found.Complete() || !c.Complete())
}

// newest replaces a range by the newest version in it that the repository has.
func (l *Loader) newest(c Coordinates) Coordinates {
	if IsRange(c.Version) {
		for _, version := range slices.Backward(l.Repository().Versions(c)) {
			if InRange(version, c.Version) {
				c.Version = version
				break
			}
		}
	}
	return c
}

func pomIn(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, "pom.xml")
	}
	return path
}

func realPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
