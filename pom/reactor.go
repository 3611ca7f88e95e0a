package pom

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// reactor is the build that the opened POM is part of.
type reactor struct {
	root    string                 // The topmost POM that aggregates the opened one.
	modules map[Coordinates]string // From a module's POM coordinates to its path.
}

func (l *Loader) findReactor() *reactor {
	r := &reactor{root: l.path}
	// Siblings that cannot be read are left out here. A dependency on one is then reported as absent.
	r.modules, _, _ = l.aggregate(l.path)
	candidates := l.localLineage(l.path)
	for dir := filepath.Dir(l.path); dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		candidates = append(candidates, filepath.Join(dir, "pom.xml"))
	}
	for _, path := range candidates {
		if path == r.root || !isFile(path) {
			continue
		}
		if modules, paths, _ := l.aggregate(path); slices.Contains(paths, r.root) {
			r.root, r.modules = path, modules
		}
	}
	return r
}

// localLineage returns the POM at path and those of its ancestors that are not in the repository.
func (l *Loader) localLineage(path string) []string {
	var paths []string
	if m, err := l.outline(path); err == nil {
		for _, file := range m.Lineage {
			if !within(l.settings.Repository, file.Path) {
				paths = append(paths, file.Path)
			}
		}
	}
	return paths
}

// outline loads as much of a model as can be had before the reactor is known.
func (l *Loader) outline(path string) (*Model, error) {
	file, err := l.read(path)
	if err != nil {
		return nil, err
	}
	return l.inherit(file, filepath.Dir(path), nil)
}

// aggregate walks <modules> from root. It carries on past a module that cannot be read, and returns the first such error.
func (l *Loader) aggregate(root string) (modules map[Coordinates]string, paths []string, err error) {
	modules = map[Coordinates]string{}
	seen, open := map[string]bool{}, map[string]bool{}
	var visit func(path string)
	visit = func(path string) {
		file := realPath(path)
		if open[file] && err == nil {
			err = fmt.Errorf("%s: its modules form a cycle", path)
		}
		if seen[file] {
			return
		}
		seen[file], open[file] = true, true
		defer delete(open, file)
		m, failure := l.outline(path)
		if len(seen) > MaxModules {
			failure = fmt.Errorf("%s: more modules than the limit of %d", root, MaxModules)
		}
		if failure != nil {
			if err == nil {
				err = failure
			}
			return
		}
		modules[m.POM()], paths = path, append(paths, path)
		for _, s := range m.byFile[0] {
			for _, module := range s.List("modules") {
				visit(pomIn(absolute(m.Dir, m.Expand(module.Text))))
			}
		}
	}
	visit(root)
	return modules, paths, err
}

// Modules returns the model of the opened POM, then those of the modules below it, depth first.
func (l *Loader) Modules() ([]*Model, error) {
	_, paths, err := l.aggregate(l.path)
	if err != nil {
		return nil, err
	}
	models := make([]*Model, len(paths))
	for i, path := range paths {
		if models[i], err = l.load(path, nil); err != nil {
			return nil, err
		}
	}
	return models, nil
}

// Root returns the folder of the topmost POM that aggregates the opened one.
func (l *Loader) Root() string { return filepath.Dir(l.reactor().root) }

// Owns reports whether a file is the project's own: a module of its reactor, or a POM in
// the same folder tree or Git checkout. One in the local repository never is.
func (l *Loader) Owns(file *File) bool {
	for _, path := range l.reactor().modules {
		if path == file.Path {
			return true
		}
	}
	checkout := cmp.Or(findUpward(l.Root(), ".git"), l.Root())
	return file.Root.Name == "project" && within(checkout, file.Path) && !within(l.settings.Repository, file.Path)
}

func within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Beside returns the POM of the project in whose build folder a JAR lies, or "".
// Elsewhere under a project, a JAR counts only if the build writes one of that name.
func Beside(jar string, options Options) string {
	jar, err := filepath.Abs(jar)
	if err != nil {
		return ""
	}
	dir := findUpward(filepath.Dir(jar), "pom.xml")
	if dir == "" {
		return ""
	}
	path := filepath.Join(dir, "pom.xml")
	if filepath.Dir(jar) == filepath.Join(dir, "target") {
		return path
	}
	l, err := Open(path, options)
	if err != nil {
		return ""
	}
	m, err := l.outline(path)
	if err != nil {
		return ""
	}
	sameName := func(built string) bool { return strings.EqualFold(filepath.Base(built), filepath.Base(jar)) }
	if filepath.Dir(jar) == m.BuildDir() || slices.ContainsFunc(m.Packaging().Jars, sameName) {
		return path
	}
	return ""
}

// Sibling returns the module of the reactor that builds an artifact, or nil.
func (l *Loader) Sibling(c Coordinates) *Model {
	path := l.reactor().modules[c.POM()]
	if path == "" {
		return nil
	}
	model, _ := l.load(path, nil) // Resolution reports a module that cannot be loaded.
	return model
}

// Files returns the POMs of the whole reactor, in no order.
func (l *Loader) Files() []*File {
	var files []*File
	for _, path := range l.reactor().modules {
		if file, err := l.read(path); err == nil {
			files = append(files, file)
		}
	}
	return files
}
