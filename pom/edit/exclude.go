package edit

import (
	"slices"

	"flinkvet/pom"
	"flinkvet/pom/tree"
)

// Exclude adds an <exclusion> to every direct dependency that brings an artifact into the job. Provided and test
// dependencies keep it, so that the code still compiles. A direct declaration of the artifact itself stays.
type Exclude struct {
	Artifact pom.Coordinates   // Only its group and artifact count. Either may be "*".
	From     []pom.Coordinates // More direct dependencies to exclude it from, such as those that a saved tree shows.
}

func (e Exclude) apply(ed *editor) {
	exclusion := pom.Exclusion{Group: e.Artifact.Group, Artifact: e.Artifact.Artifact}
	for _, from := range e.From {
		if d := ed.direct(from); d != nil && !slices.Contains(d.Exclusions, exclusion) {
			ed.exclude(d, exclusion)
		}
	}
	// Closing one path can open another, below a version that had lost.
	for ed.err == nil {
		n := packagedRequest(ed.graph(), exclusion)
		if n == nil {
			return
		}
		ed.exclude(ed.declaration(n), exclusion)
	}
}

// packagedRequest returns a transitive request that puts a matching artifact into the job, or nil.
func packagedRequest(g *tree.Graph, exclusion pom.Exclusion) *tree.Node {
	var managed *tree.Node // Packaged under a provided parent, by dependencyManagement if no other request explains it.
	for n := range g.All() {
		switch {
		case n.Parent == g.Root || !exclusion.Matches(n.Coordinates):
		case n.Parent.Packaged() && n.Scope != pom.Provided && n.Scope != pom.Test:
			return n
		case n.Packaged():
			managed = n
		}
	}
	return managed
}

func (ed *editor) exclude(d *pom.Dependency, exclusion pom.Exclusion) {
	ed.add(ed.editable(d).At, exclusionNode(exclusion), "exclusions")
}

func exclusionNode(e pom.Exclusion) node {
	return branch("exclusion", leaf("groupId", e.Group), leaf("artifactId", e.Artifact))
}

func exclusionsNode(exclusions []pom.Exclusion) node {
	list := node{name: "exclusions"}
	for _, e := range exclusions {
		list.children = append(list.children, exclusionNode(e))
	}
	return list
}
