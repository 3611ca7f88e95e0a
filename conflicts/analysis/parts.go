package analysis

import (
	"slices"
	"strings"

	"flinkvet/internal/flink"
	"flinkvet/internal/flink/stock"
	"flinkvet/internal/link"
	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
	"flinkvet/pom"
	"flinkvet/pom/tree"
)

// Part is a unit that can be blamed or changed: a JAR of the cluster, the job's own code, or one library of the job.
type Part struct {
	Archive *flink.Jar // nil for a dependency that is in no archive
	Node    *tree.Node // set if the build names it
	// Coordinates are the node's, or else a guess from the pom.properties in the JAR.
	pom.Coordinates
	// Package is the library's leading packages, where only they tell it apart.
	Package string
	// Original is that package before shade relocated it.
	Original string
	Own      bool
}

// InJob reports whether the part is in the job's JAR.
func (p Part) InJob() bool { return p.Archive != nil && p.Archive.Role == flink.RoleJob }

// Key identifies the part, whatever its version.
func (p Part) Key() string {
	switch {
	case p.Own:
		return "own code"
	case p.Artifact != "" && (p.Archive == nil || p.InJob()):
		name, _ := stock.SplitScala(p.Artifact)
		return "artifact " + p.Group + ":" + name
	case p.InJob():
		return "package " + p.Package
	case p.Archive == nil:
		return ""
	}
	return "jar " + p.Archive.Name
}

// Label names the part briefly: "kryo 5.6.0", "org.acme.*" or "lib/x.jar".
func (p Part) Label() string {
	switch {
	case p.Own:
		return "the job's own code"
	case p.Artifact != "":
		return p.Artifact + " " + p.Version
	case p.InJob():
		return classfile.Dotted(p.Package) + ".*"
	case p.Archive == nil:
		return "the class path"
	}
	return p.Archive.Name
}

// String names the part and, for one of the job's, its JAR.
func (p Part) String() string {
	if p.InJob() {
		return p.Label() + " in " + p.Archive.Name
	}
	return p.Label()
}

// DependencyPart returns the part for a dependency, which is in the job if the build bundles it.
func (f *Facts) DependencyPart(node *tree.Node) Part {
	part := Part{Node: node, Coordinates: node.Coordinates}
	if f.Build.Bundles(node) {
		part.Archive = f.JobJar()
	}
	return part
}

// ClassPart returns the part that holds a loaded class.
func (f *Facts) ClassPart(class *link.Class) Part {
	if class == nil || class.Archive == nil {
		return Part{}
	}
	return f.PartOf(class.Archive, class.Name+".class")
}

// PartOf returns the part that an entry of an archive belongs to.
func (f *Facts) PartOf(archive *flink.Jar, name string) Part {
	part := Part{Archive: archive}
	if archive.Role != flink.RoleJob {
		return part
	}
	if entry, ok := archive.Source.Find(jarscan.KeyOf(name)); ok {
		part.Node = f.Build.Origin(entry)
	}
	part.Package, part.Original = LibraryPackage(name), LibraryPackage(f.Build.Unrelocated(name))
	switch class := strings.TrimSuffix(name, ".class"); {
	case part.Node != nil:
		part.Coordinates = part.Node.Coordinates
	case f.isOwn(class):
		part.Own = true
	default:
		part.Coordinates, part.Node = f.guessArtifact(archive, class)
	}
	if f.Stale {
		// The POM may have moved on to another version than the JAR holds.
		for _, e := range f.embeddedIn(archive) {
			if e.Group == part.Group && e.Artifact == part.Artifact {
				part.Version = e.Version
			}
		}
	}
	return part
}

// LibraryPackage returns the leading packages that a library's classes are likely to share.
func LibraryPackage(name string) string {
	segments := strings.Split(classfile.Package(name), "/")
	keep := 3
	switch {
	case strings.HasPrefix(name, stock.Package):
		keep = 5
	case strings.HasPrefix(name, "org/apache/commons/"), strings.HasPrefix(name, "com/fasterxml/jackson/"), strings.HasPrefix(name, "com/github/"):
		keep = 4
	case strings.HasPrefix(name, "io/github/"):
		keep = 3
	case segments[0] == "javax", segments[0] == "jakarta":
		keep = 2
	case !slices.Contains([]string{"com", "org", "net", "io", "software", "cn"}, segments[0]):
		keep = 1
	case segments[0] == "io" || len(segments) > 1 && segments[0] == "org" && !slices.Contains([]string{"apache", "eclipse", "codehaus", "springframework"}, segments[1]):
		keep = 2
	}
	return strings.Join(segments[:min(keep, len(segments))], "/")
}

// guessArtifact picks, among the artifacts that the tree or the JAR's pom.properties name, the one whose name is most like a class's package.
func (f *Facts) guessArtifact(archive *flink.Jar, class string) (pom.Coordinates, *tree.Node) {
	var best pom.Coordinates
	var bestNode *tree.Node
	bestScore, segments := 0, strings.Split(strings.ToLower(classfile.Package(class)), "/")
	consider := func(c pom.Coordinates, node *tree.Node) {
		if score := likeness(segments, c); score > bestScore {
			best, bestNode, bestScore = c, node, score
		}
	}
	for _, node := range f.Build.Artifacts() {
		if f.Build.Bundles(node) && f.Build.Source(node.Coordinates) == nil {
			consider(node.Coordinates, node)
		}
	}
	for _, e := range f.embeddedIn(archive) {
		consider(pom.Coordinates{Group: e.Group, Artifact: e.Artifact, Version: e.Version}, nil)
	}
	return best, bestNode
}

// embeddedIn returns the artifacts that left their pom.properties in an archive.
func (f *Facts) embeddedIn(archive *flink.Jar) []jarscan.Embedded {
	embedded, known := f.embedded[archive]
	if !known {
		embedded, _ = jarscan.ReadEmbedded(archive.Source)
		f.embedded[archive] = embedded
	}
	return embedded
}

// Resembles reports whether a class's package suggests that it comes from an artifact.
func Resembles(class string, c pom.Coordinates) bool {
	return likeness(strings.Split(strings.ToLower(classfile.Package(class)), "/"), c) > 0
}

// likeness is 0 unless the package lies in the artifact's group, or has every word of its name.
func likeness(segments []string, c pom.Coordinates) int {
	name, _ := stock.SplitScala(c.Artifact)
	has := func(word string) bool {
		return slices.ContainsFunc(segments, func(s string) bool { return s == word || s == word+"s" })
	}
	words, matched := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' }), 0
	for _, word := range words {
		if has(word) {
			matched++
		}
	}
	inGroup := strings.HasPrefix(strings.Join(segments, ".")+".", c.Group+".")
	switch {
	case inGroup && (matched > 0 && c.Group != stock.Group && c.Group != "org.apache.commons" || matched > 1):
		return 100 + 10*matched - len(words)
	case matched == len(words), c.Artifact == "guava" && strings.HasPrefix(strings.Join(segments, "."), "com.google.common"):
		return 1 + 10*matched
	}
	return 0
}
