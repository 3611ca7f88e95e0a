package analysis

import (
	"math"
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

// How much doubt a path may carry for a break on it to be an error. docs/accuracy.md has the method.
const (
	// configured is for Flink's and Hadoop's own code, most of whose branches serve options that are off.
	configured = link.Halving + link.Halving/4
	// Expected is for a library that the build says should be there.
	Expected = 2 * link.Halving
	// likely is for a library that is there and does not fit. Nothing leaves such a reference in on purpose.
	// It stops just short of what one feature's switch, or one exception, adds.
	likely = 6*link.Halving - 1
	// remote is how much further a break is still worth a warning.
	remote = 2 * link.Halving
	// farthest is where a walk ends.
	farthest = 8 * link.Halving
	// anywhere is for code built for another Scala, whose every pattern match and closure can fail.
	anywhere = 24 * link.Halving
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
	_, visible := r.NeighbourOf(b)
	_, elsewhere := r.PackageHolder(classfile.Package(name))
	switch {
	case visible, r.facts.Build.PassedOver(name+".class") != nil:
		return Mismatch
	case elsewhere:
		return LeftOut
	case link.HasPrefix(name, stock.JDKOnly), strings.HasPrefix(name, stock.Shaded), strings.HasPrefix(name, "scala/"):
		return Mismatch
	case strings.HasPrefix(name, stock.Package), stock.LeftTheJDK(name) != nil:
		return LeftOut
	case stock.IsHadoopCore(name) && r.facts.isForFlink(b):
		return LeftOut // code for Flink expects Hadoop of the cluster
	case slices.ContainsFunc(r.facts.Build.Holders(name+".class"), isMeantToBeThere):
		return LeftOut
	case r.facts.isExcluded(name):
		return LeftOut
	}
	return Optional
}

// isForFlink reports whether a break lies in code that is written for Flink, or on a path through such a part of the same project.
func (f *Facts) isForFlink(b link.Break) bool {
	if b.From == nil {
		return false
	}
	if strings.Contains(b.From.Name, "/flink/") {
		return true
	}
	for step := b.At; step != nil; step = step.Caller {
		if class := step.Method.Class; class != nil && !f.IsOwn(class) {
			if project, _, ok := strings.Cut(class.Name, "/flink/"); ok && project != "org/apache" && strings.HasPrefix(b.From.Name, project+"/") {
				return true
			}
		}
	}
	return false
}

// NeighbourOf returns a class of a missing class's package that the loader which missed it can see.
func (r *Run) NeighbourOf(b link.Break) (link.Copy, bool) {
	holder, ok := r.PackageHolder(classfile.Package(b.Target.Name))
	if !ok || b.Target.Archive != nil {
		return link.Copy{}, false
	}
	// Hive and others put a few classes into Hadoop's packages, which does not make them a Hadoop.
	if stock.IsHadoopCore(b.Target.Name) {
		if _, hadoop := r.VM.Locate(b.Target.Loader, stock.HadoopConfiguration); !hadoop {
			return link.Copy{}, false
		}
	}
	name, _ := strings.CutSuffix(holder.Entry.Name, ".class")
	return r.VM.Locate(b.Target.Loader, name)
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
	for _, dependency := range f.Build.Model.Dependencies {
		for _, exclusion := range dependency.Exclusions {
			if Resembles(class, pom.Coordinates{Group: exclusion.Group, Artifact: exclusion.Artifact}) {
				return true
			}
		}
	}
	return false
}

// allowance returns how much doubt a break may carry and still be an error, and false if no path makes it more than a note.
func (r *Run) allowance(b Break) (link.Doubt, bool) {
	switch own := b.From != nil && r.facts.IsOwn(b.From); {
	case b.Guarded, r.facts.isAsOriginal(b.Break), r.facts.Installation().Assumed && !b.isWithinJob():
		return 0, false
	case own:
		return likely, true
	case b.Absence == Optional:
		return likely, !b.Maybe
	case b.ThroughCluster():
		return configured, true
	case b.Absence == LeftOut && b.Maybe && stock.IsHadoopCore(b.Symbol.Class):
		return Expected + link.Halving, true // code that uses Hadoop at all uses it on most of its branches
	case b.Absence == LeftOut && b.Maybe:
		return Expected, true
	case strings.HasPrefix(b.Target.Name, "scala/") && r.facts.OtherScala() != "":
		return anywhere, true
	}
	return likely, true
}

// ThroughCluster reports whether the path to a break leads through trusted code.
func (b Break) ThroughCluster() bool {
	for step := b.At; step != nil; step = step.Caller {
		class := step.Method.Class
		if class == nil {
			continue
		}
		// A library's abstract class only passes the job's call back to the job's subclass.
		if isFlink := strings.HasPrefix(class.Name, stock.Package); class.Trusted && (isFlink || !class.Access.Has(classfile.Abstract)) || class.Displaces != nil && isFlink {
			return true
		}
	}
	return false
}

// leaps reports whether one step of the path is by itself a long shot, such as a feature's switch or an exception.
func (b Break) leaps() bool {
	const leap = 5 * link.Halving
	for after, step := b.Doubt, b.At; step != nil; after, step = step.Doubt, step.Caller {
		if after-step.Doubt > leap {
			return true
		}
	}
	return false
}

// severityOf grades by how far a path's doubt exceeds its allowance.
func severityOf(excess link.Doubt) conflicts.Severity {
	switch {
	case excess <= 0:
		return conflicts.Error
	case excess <= remote:
		return conflicts.Warning
	}
	return conflicts.Note
}

// together grades breaks with one cause as one: it takes only one of their paths to fail. Several references
// in one method are one chance, since they mostly lie on one path.
func together(breaks []Break) conflicts.Severity {
	best, sum, counted := 0.0, 0.0, map[link.Method]bool{}
	for _, b := range breaks {
		if !b.counts || counted[b.At.Method] {
			continue
		}
		counted[b.At.Method] = true
		chance := math.Exp2(-float64(b.excess) / float64(link.Halving))
		// Options that are off, and features that are not used, do not add up.
		if best = max(best, chance); !b.ThroughCluster() && b.Absence != LeftOut && !b.leaps() {
			sum += chance
		}
	}
	chance := max(best, sum)
	if chance == 0 {
		return conflicts.Note
	}
	return severityOf(link.Doubt(math.Round(-math.Log2(chance) * float64(link.Halving))))
}

// isWithinJob reports whether a break would be the same on any cluster: nothing is merely absent.
func (b Break) isWithinJob() bool {
	return b.Absence == Present || b.Absence == Mismatch && !strings.HasPrefix(b.Symbol.Class, stock.Package) && !strings.HasPrefix(b.Symbol.Class, "scala/")
}

// isAsOriginal reports whether a copy that displaces a trusted class misses only what that class misses too.
func (f *Facts) isAsOriginal(b link.Break) bool {
	if b.Kind != link.MissingClass || b.From == nil || b.From.Displaces == nil || strings.HasPrefix(b.Symbol.Class, stock.Package) {
		return false
	}
	entry, _ := b.From.Displaces.Source.Find(jarscan.ClassKey(b.From.Name))
	original, err := b.From.Displaces.Source.Class(entry)
	_, shipped := f.packagesOf(b.From.Displaces)[classfile.Package(b.Symbol.Class)]
	return err == nil && !shipped && link.Mentions(original, b.Symbol.Class)
}
