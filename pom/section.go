package pom

import (
	"cmp"
	"strings"

	"github.com/vifraa/gopom"
)

// section indexes a <project> or a <profile>. A model looks things up through its sections
// instead of copying them, so a parent with a thousand managed entries is indexed only once.
type section struct {
	*Element
	activation gopom.Activation
	properties map[string]*Element
	literal    map[Key][]*Element // Managed entries whose key holds no property.
	variable   []*Element         // The other managed entries.
	imports    []*Element
}

func newSection(e *Element) *section {
	properties, managed := e.List("properties"), e.List("dependencyManagement", "dependencies")
	s := &section{
		Element: e, activation: readActivation(e.Child("activation")),
		properties: make(map[string]*Element, len(properties)), literal: make(map[Key][]*Element, len(managed)),
	}
	for _, property := range properties {
		s.properties[property.Name] = property
	}
	for _, entry := range managed {
		switch key := rawKey(entry); {
		case entry.Value("scope") == "import" && key.Extension == "pom":
			s.imports = append(s.imports, entry)
		case strings.Contains(key.Group, "${"), strings.Contains(key.Artifact, "${"),
			strings.Contains(key.Extension, "${"), strings.Contains(key.Classifier, "${"):
			s.variable = append(s.variable, entry)
		default:
			s.literal[key] = append(s.literal[key], entry)
		}
	}
	return s
}

// rawKey is a dependency's key before properties are expanded, which is when Maven merges declarations.
func rawKey(e *Element) Key {
	return managementKey(Coordinates{
		Group: e.Value("groupId"), Artifact: e.Value("artifactId"), Type: e.Value("type"), Classifier: e.Value("classifier"),
	})
}

// managementKey has the type as written where Coordinates.Key has the file's extension.
func managementKey(c Coordinates) Key {
	return Key{c.Group, c.Artifact, cmp.Or(c.Type, "jar"), c.Classifier}
}

// mergeDeclarations merges one list over a lineage. Within a file, the last declaration takes the
// place of the first; a parent adds at the end what its children do not declare.
func mergeDeclarations(lineage [][]*section, list func(*section) []*Element) []*Element {
	var merged []*Element
	index := map[Key]int{}
	for _, sections := range lineage {
		own := len(merged)
		for _, s := range sections {
			for _, e := range list(s) {
				key := rawKey(e)
				if i, seen := index[key]; !seen {
					index[key] = len(merged)
					merged = append(merged, e)
				} else if i >= own {
					merged[i] = e
				}
			}
		}
	}
	return merged
}
