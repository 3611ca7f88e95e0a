package analysis

import (
	"slices"
	"strings"

	"flinkvet/conflicts"
	"flinkvet/conflicts/build"
	"flinkvet/internal/flink/stock"
	"flinkvet/internal/link"
	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
	"flinkvet/pom"
)

// How much doubt a path may carry for a break on it to count. docs/accuracy.md has the method.
const (
	// unavoidable is less than one even branch: straight-line code, supertypes and static initializers.
	unavoidable = link.Halving - 1
	// expected is for a library that the build says should be there.
	expected = 2 * link.Halving
	// likely is for a library that is there and does not fit. Nothing guards such a reference on purpose.
	likely = 4 * link.Halving
	// possible is where a mismatch stops being worth a warning.
	possible = 6 * link.Halving
	// farthest is where a walk ends.
	farthest = 7 * link.Halving
)

// Absence says why a class is missing.
type Absence uint8

// The reasons, from the most innocent.
const (
	// Present is for a fault other than a missing class.
	Present Absence = iota
	// Optional is a library of which there is no sign.
	Optional
	// LeftOut is a library that the build has but does not put into the JAR, or that the JDK used to have.
	LeftOut
	// Mismatch is a class that its own library lacks, or has under another name.
	Mismatch
)

func (r *Run) absence(b link.Break) Absence {
	name := b.Symbol.Class
	if b.Kind != link.MissingClass {
		return Present
	}
	if _, ok := r.PackageHolder(classfile.Package(name)); ok {
		return Mismatch
	}
	switch {
	case link.HasPrefix(name, stock.JDKOnly), strings.HasPrefix(name, stock.Shaded), strings.HasPrefix(name, "scala/"):
		return Mismatch
	case strings.HasPrefix(name, stock.Package), stock.LeftTheJDK(name) != nil:
		return LeftOut
	case slices.ContainsFunc(r.facts.Build.Holders(name+".class"), isMeantToBeThere):
		return LeftOut
	case r.facts.isExcluded(name):
		return LeftOut
	}
	return Optional
}

// isMeantToBeThere reports whether the POM itself asks for a dependency, rather than inheriting it from a provided one.
func isMeantToBeThere(h build.Holder) bool {
	return h.Node.Scope != pom.Test && (h.Node.Packaged() || len(h.Node.Path()) == 1)
}

// isExcluded reports whether an exclusion in the POM names the library that a class looks to be from.
func (f *Facts) isExcluded(class string) bool {
	if !f.Build.Editable() {
		return false
	}
	segments := strings.Split(classfile.Package(class), "/")
	for _, dependency := range f.Build.Model.Dependencies {
		for _, exclusion := range dependency.Exclusions {
			if likeness(segments, pom.Coordinates{Group: exclusion.Group, Artifact: exclusion.Artifact}) > 0 {
				return true
			}
		}
	}
	return false
}

func (r *Run) grade(b Break) conflicts.Severity {
	limit := likely
	switch own := b.From != nil && r.facts.IsOwn(b.From); {
	case b.Proven:
		return conflicts.Error
	case b.Guarded, isAsOriginal(b.Break), r.facts.Installation().Assumed && !b.isWithinJob():
		return conflicts.Note
	case b.Absence == Optional && !own && b.Doubt > unavoidable:
		return conflicts.Note
	case b.Absence == LeftOut && !own:
		limit = expected
	}
	switch {
	case b.Doubt <= limit:
		return conflicts.Error
	case b.Doubt <= limit+possible-likely:
		return conflicts.Warning
	}
	return conflicts.Note
}

// isWithinJob reports whether a break would be the same on any cluster: nothing is merely absent.
func (b Break) isWithinJob() bool {
	return b.Absence == Present || b.Absence == Mismatch && !strings.HasPrefix(b.Symbol.Class, stock.Package) && !strings.HasPrefix(b.Symbol.Class, "scala/")
}

// isAsOriginal reports whether a copy that displaces a trusted class misses only what that class misses too.
func isAsOriginal(b link.Break) bool {
	if b.Kind != link.MissingClass || b.From == nil || b.From.Displaces == nil || strings.HasPrefix(b.Symbol.Class, stock.Package) {
		return false
	}
	entry, _ := b.From.Displaces.Source.Find(jarscan.ClassKey(b.From.Name))
	original, err := b.From.Displaces.Source.Class(entry)
	return err == nil && link.Mentions(original, b.Symbol.Class) && !hasPackage(b.From.Displaces, classfile.Package(b.Symbol.Class))
}

func hasPackage(archive *link.Archive, pkg string) bool {
	return slices.ContainsFunc(archive.Source.Entries(), func(e jarscan.Entry) bool { return classfile.Package(e.Name) == pkg })
}
