package resolve_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	. "flinkvet/pom/internal/pomtest" //nolint:revive // A vocabulary for writing POMs.
)

// generator writes a seeded repository in which library i depends only on later ones, each in three versions.
type generator struct {
	*rand.Rand
	*Workspace
	libraries int
}

func generate(w *Workspace, seed uint64, libraries int) *generator {
	g := &generator{rand.New(rand.NewPCG(seed, 0)), w, libraries}
	g.Install("gen:bom:1", Tag("packaging", "pom"), Managed(g.managed(0, 6)...))
	g.Install("gen:base:1", Tag("packaging", "pom"), Tag("properties/v", "2"), Managed(g.managed(0, 6)...), Deps(g.name(libraries-1)+":${v}"))
	for i := range libraries {
		for version := 1; version <= 3; version++ {
			body := Tag("properties/v", g.version()) + Deps(g.dependencies(i+1, g.IntN(5))...)
			if i < libraries-1 {
				body += g.sometimes(4, Parent("gen:base:1")) + g.sometimes(6, Managed(Import("gen:bom:1")))
			}
			g.Install(fmt.Sprint(g.name(i), ":", version), body)
		}
	}
	return g
}

func (g *generator) name(i int) string { return fmt.Sprintf("gen.g%d:lib%d", i%3, i) }

func (g *generator) version() string { return fmt.Sprint(1 + g.IntN(3)) }

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) sometimes(oneIn int, xml string) string {
	if g.IntN(oneIn) == 0 {
		return xml
	}
	return ""
}

// distinct picks libraries from the given one on.
func (g *generator) distinct(from, count int) []int {
	picks := g.Perm(g.libraries - from)
	picks = slices.Clone(picks[:min(count, len(picks))])
	for i := range picks {
		picks[i] += from
	}
	return picks
}

func (g *generator) exclusion() string {
	return g.sometimes(5, Excluding(g.oneOf(g.name(g.IntN(g.libraries)), g.name(g.IntN(g.libraries)), "gen.g1:*", "*:*")))
}

func (g *generator) dependencies(from, count int) []string {
	var items []string
	for _, i := range g.distinct(from, count) {
		version := g.oneOf("1", "2", "3", "${v}")
		if i%7 == 0 {
			// When a range overrules a direct dependency, dependency:tree resolves a second time
			// and no longer shows the class path's order. So a project asks for a version in every range.
			if from == 0 {
				version = "2"
			}
			version = g.oneOf(version, version, "[1,2]", "[2,)")
		}
		scope := g.oneOf("", "", "", "", "compile", "runtime", "provided", "test")
		items = append(items, Dep(g.name(i)+":"+version+":"+scope,
			g.sometimes(10, Tag("optional", "true")), g.sometimes(15, g.oneOf(Tag("classifier", "linux"), Tag("type", "test-jar"))), g.exclusion()))
	}
	return items
}

func (g *generator) managed(from, count int) []string {
	var items []string
	for _, i := range g.distinct(from, count) {
		if i%7 != 0 { // A managed version could lie outside a range.
			items = append(items, Dep(g.name(i)+":"+g.version()+":"+g.oneOf("", "", "", "provided", "runtime", "compile"), g.exclusion()))
		}
	}
	return items
}

func (g *generator) module(name string, dependencies int) string {
	profile := Tag("profiles/profile", Tag("id", "extra"), Tag("activation", g.oneOf(Tag("activeByDefault", "true"), Tag("jdk", "[1.8,)"), Tag("jdk", "1.4"))),
		Tag("properties/v", g.version()), Deps(g.dependencies(0, 2)...))
	managed := g.managed(0, g.IntN(5))
	if g.IntN(3) == 0 {
		managed = append(managed, Import("gen:bom:1"))
	}
	return g.Write(name+"/pom.xml", Project("gen.job:"+name+":1", g.sometimes(3, Tag("parent", ID("gen:base:1"), "<relativePath/>")),
		Tag("properties/v", g.version()), Managed(managed...), Deps(g.dependencies(0, dependencies)...), g.sometimes(2, profile)))
}
