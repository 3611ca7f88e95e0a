package pom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxReferences bounds the work on one value, even when its properties expand to nothing.
const maxReferences = 10_000

// Expand replaces each ${name} in text. As in Maven, an undefined one stays as written.
func (m *Model) Expand(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	x := expansion{model: m}
	if x.expand(text, nil) != nil {
		return text
	}
	return x.out.String()
}

// Definition follows an element whose text is "${name}" to the property that holds the value.
// It returns e itself for a literal, and nil when no file of the lineage decides the value.
func (m *Model) Definition(e *Element) *Element {
	for range maxReferences {
		name, ok := e.Property()
		if !ok {
			return e
		}
		_, e, _ = m.lookup(name)
	}
	return nil
}

// Uses reports whether e's value depends on the given property element.
func (m *Model) Uses(e, property *Element) bool {
	x := expansion{model: m, sought: property}
	_ = x.expand(e.Value(), nil) // Load has reported what cannot be expanded.
	return x.found
}

type expansion struct {
	model      *Model
	out        strings.Builder
	references int
	sought     *Element
	found      bool
}

func (x *expansion) expand(text string, open []string) error {
	for {
		before, rest, _ := strings.Cut(text, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			before = text
		}
		if x.references++; x.references > maxReferences || x.out.Len()+len(before) > MaxExpansion {
			return fmt.Errorf("properties expand past the limit of %d bytes or %d references", MaxExpansion, maxReferences)
		}
		if x.out.WriteString(before); !closed {
			return nil
		}
		if slices.Contains(open, name) {
			return fmt.Errorf("properties form a cycle: %s -> %s", strings.Join(open, " -> "), name)
		}
		value, at, defined := x.model.lookup(name)
		x.found = x.found || at != nil && at == x.sought
		if !defined {
			x.out.WriteString("${" + name + "}")
		} else if err := x.expand(value, append(open, name)); err != nil {
			return err
		}
		text = after
	}
}

// checkExpansion refuses what Maven refuses: a property of the project that cannot be expanded.
func (m *Model) checkExpansion() error {
	for _, s := range m.sections {
		for _, property := range s.List("properties") {
			if _, at, _ := m.lookup(property.Name); at != property {
				continue
			}
			if err := (&expansion{model: m}).expand(property.Text, []string{property.Name}); err != nil {
				return fmt.Errorf("%s: %w", property.Position(), err)
			}
		}
	}
	return nil
}

// lookup searches in Maven's order. The element is set when the value is a property in a file.
func (m *Model) lookup(name string) (value string, at *Element, defined bool) {
	// A value that names itself gives way to the next source.
	circular := func(value string) bool { return strings.Contains(value, "${"+name+"}") }
	prefix, field, _ := strings.Cut(name, ".")
	if prefix == "project" || prefix == "pom" {
		if value := m.field(field); value != "" && !circular(value) {
			return value, nil, true
		}
	}
	// The user's properties override a project's, but not those of the libraries that it uses.
	if value, ok := m.settings.Properties[name]; ok && m.Dir != "" {
		return value, nil, true
	}
	for _, s := range m.sections {
		if property := s.properties[name]; property != nil && !circular(property.Text) {
			return property.Text, property, true
		}
	}
	if value, ok := m.settings.external(name); ok {
		return value, nil, true
	}
	value = m.field(name)
	return value, nil, value != ""
}

// field returns the unexpanded value of a path into the model, such as "parent.version".
func (m *Model) field(path string) string {
	if m.File == nil {
		return ""
	}
	root := m.File.Root
	switch path {
	case "basedir":
		return m.Dir
	case "groupId", "version":
		return cmp.Or(root.Value(path), root.Value("parent", path))
	case "packaging":
		return cmp.Or(root.Value(path), "jar")
	case "name":
		return cmp.Or(root.Value(path), root.Value("artifactId"))
	case "build.directory":
		return absolute(m.Dir, strings.NewReplacer("${project.basedir}", m.Dir, "${basedir}", m.Dir).
			Replace(cmp.Or(m.inherited("build", "directory").Value(), "target")))
	case "build.finalName":
		return cmp.Or(m.inherited("build", "finalName").Value(), "${project.artifactId}-${project.version}")
	}
	return root.Value(strings.Split(path, ".")...)
}
