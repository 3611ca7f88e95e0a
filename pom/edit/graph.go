package edit

import (
	"cmp"
	"slices"

	"flinkvet/pom"
	"flinkvet/pom/tree"
)

func (ed *editor) graph() *tree.Graph {
	result, err := ed.Resolver.Resolve(ed.POM)
	if err != nil {
		ed.err = cmp.Or(ed.err, err)
		return &tree.Graph{Root: &tree.Node{}}
	}
	return result.Graph
}

func indexOf(nodes []*tree.Node, c pom.Coordinates) int {
	return slices.IndexFunc(nodes, func(n *tree.Node) bool { return n.Key() == c.Key() })
}

func (ed *editor) resolved(c pom.Coordinates) *tree.Node {
	artifacts := ed.graph().Artifacts()
	if i := indexOf(artifacts, c); i >= 0 {
		return artifacts[i]
	}
	return nil
}

// declaration returns the direct dependency through which a node arrives. The root has one child for each, in order.
func (ed *editor) declaration(n *tree.Node) *pom.Dependency {
	top := n.Path()[0]
	return &ed.model.Dependencies[slices.Index(top.Parent.Children, top)]
}

// direct also finds an artifact that is declared under the name it had before it moved.
func (ed *editor) direct(c pom.Coordinates) *pom.Dependency {
	if d := ed.model.Dependency(c); d != nil {
		return d
	}
	if n := ed.resolved(c); n != nil && n.Parent.Parent == nil {
		return ed.declaration(n)
	}
	return nil
}
