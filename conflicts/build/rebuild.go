package build

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
	"flinkvet/pom"
	"flinkvet/pom/edit"
)

// Rebuilt is a build after some edits. Nothing has been written.
type Rebuilt struct {
	Build  *Build
	Change *edit.Change
	// Jar is what the job JAR would hold. It is nil if there was none, or if Absent is not empty.
	Jar jarscan.Source
	// Absent lists the artifacts that the change needs and this machine lacks.
	Absent []pom.Coordinates
}

// ErrBreaksCompilation is the error for an edit that takes away a class which the job's source uses.
var ErrBreaksCompilation = errors.New("the job would no longer compile")

// Rebuild applies edits to the POM, resolves it again, and works out what packaging would make of the result.
func (b *Build) Rebuild(jar jarscan.Source, edits ...edit.Edit) (*Rebuilt, error) {
	change, err := edit.Target{Resolver: b.Resolver, POM: b.Model.File.Path, Jar: b.Jar}.Apply(edits...)
	if err != nil {
		return nil, err
	}
	resolver := b.Resolver.WithOverlay(change.Files)
	resolved, err := resolver.Resolve(b.Model.File.Path)
	if err != nil {
		return nil, err
	}
	after := newBuild(resolver, resolved.Model, resolved.Graph, b.Jar, b.shelf)
	rebuilt := &Rebuilt{Build: after, Change: change, Absent: after.absentBeyond(b)}
	if jar == nil {
		return rebuilt, nil
	}
	if rebuilt.Absent = append(rebuilt.Absent, b.absentBeyond(after)...); len(rebuilt.Absent) > 0 {
		return rebuilt, nil
	}
	if lost := b.lostToCompiler(after); lost != "" {
		return nil, fmt.Errorf("%w: it uses %s", ErrBreaksCompilation, classfile.Dotted(lost))
	}
	rebuilt.Jar = b.repack(after, jar)
	return rebuilt, nil
}

// Predict returns the JAR that the next build would make of the classes already compiled, or nil if
// this machine lacks some part of it.
func (b *Build) Predict() jarscan.Source {
	if b.ownSource() == nil || len(b.absentBeyond(nil)) > 0 {
		return nil
	}
	return b.repack(b, b.relocate(b.ownSource()))
}

// absentBeyond lists what b bundles and other does not, where this machine lacks the JAR.
func (b *Build) absentBeyond(other *Build) []pom.Coordinates {
	shared := map[string]bool{}
	for _, node := range other.Artifacts() {
		shared[node.String()] = other.Bundles(node)
	}
	var absent []pom.Coordinates
	for _, d := range b.dependencies() {
		if d.isAbsent() && b.Bundles(d.node) && !shared[d.node.String()] {
			absent = append(absent, d.node.Coordinates)
		}
	}
	return absent
}

// lostToCompiler returns a class that the project's code names, and that a dependency has now but none has afterwards.
func (b *Build) lostToCompiler(after *Build) string {
	own := b.ownSource()
	if own == nil {
		return ""
	}
	if slices.ContainsFunc(after.dependencies(), dependency.isAbsent) {
		return "" // the class may be in the JAR that is not here
	}
	compiles := func(h Holder) bool { return h.Node.Scope != pom.Runtime }
	seen := map[string]bool{}
	for _, entry := range own.Entries() {
		for _, name := range namedClasses(own, entry) {
			if !seen[name] {
				seen[name] = true
				if slices.ContainsFunc(b.Holders(name+".class"), compiles) && !slices.ContainsFunc(after.Holders(name+".class"), compiles) {
					return name
				}
			}
		}
	}
	return ""
}

func namedClasses(source jarscan.Source, entry jarscan.Entry) []string {
	if _, ok := entry.ClassName(); !ok {
		return nil
	}
	class, err := source.Class(entry)
	if err != nil {
		return nil
	}
	names := append([]string{class.Super}, class.Interfaces...)
	for _, member := range slices.Concat(class.Fields, class.Methods) {
		names = slices.AppendSeq(names, classfile.Classes(member.Desc))
	}
	if code, err := class.Code(); err == nil {
		for _, symbol := range code.Symbols {
			names = append(names, classfile.Element(symbol.Class))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || strings.HasPrefix(name, "java/") })
}
