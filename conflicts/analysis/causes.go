package analysis

import (
	"cmp"
	"slices"
	"strings"

	"flinkvet/conflicts"
	"flinkvet/conflicts/build"
	"flinkvet/internal/flink"
	"flinkvet/internal/flink/stock"
	"flinkvet/internal/link"
	"flinkvet/jarscan/classfile"
	"flinkvet/pom"
	"flinkvet/pom/tree"
)

// Break is a broken reference, graded.
type Break struct {
	link.Break
	Run      *Run
	Absence  Absence
	Proven   bool // by a log
	Severity conflicts.Severity

	counts bool
	excess link.Doubt
}

// Blame says whose change would cure a break, and in what way it is at fault.
type Blame uint8

// The ways of being at fault.
const (
	// Unfit is a library that lacks what its user needs.
	Unfit Blame = iota
	// Absent is a library that is not there. The culprit is the dependency, if the build names it, and else its user.
	Absent
	// Hidden is a copy that would fit, but loses to one that does not.
	Hidden
	// Displacing is a foreign copy in the place of a trusted one.
	Displacing
	// Doubled is a second loader's copy.
	Doubled
	// OtherFlink, OtherScala and OtherJava are code that was built for another release.
	OtherFlink
	OtherScala
	OtherJava
)

// Cause is the breaks that one part is to blame for.
type Cause struct {
	Break // the worst of them
	Blame Blame
	// Culprit is at fault. User is the part whose reference fails, and Used the part that it gets.
	Culprit, User, Used Part
	Others              []Break
}

// Key identifies the cause across scenarios.
func (c *Cause) Key() string {
	switch {
	case c.Other != nil && c.Other.Archive == c.Target.Archive:
		return "twice " + c.Target.Archive.Name
	case c.Blame == Hidden && c.Run.ResolveOrder() == "parent-first":
		return "parent-first"
	case c.Blame == OtherScala:
		return ScalaKey
	case c.Blame == Displacing && c.Culprit.InJob() && strings.HasPrefix(c.Displaced().Name, stock.Package):
		return BundledFlink
	case c.Blame == Displacing && c.Culprit.InJob() && stock.IsHadoopCore(c.Displaced().Name):
		return BundledHadoop
	case c.Blame == Absent && c.Culprit.InJob():
		return "absent " + LibraryPackage(c.Symbol.Class)
	}
	return c.Culprit.Key()
}

// The keys of every problem that Flink's runtime in the job causes, that Hadoop in the job does, and that another Scala does.
const (
	BundledFlink  = "bundled flink"
	BundledHadoop = "bundled hadoop"
	ScalaKey      = "scala"
)

// Displaced returns the foreign class in a break that has taken a trusted one's place, or nil.
func (b Break) Displaced() *link.Class {
	for _, class := range append(b.Target.Supertypes(), b.From) {
		if class != nil && class.Displaces != nil {
			return class
		}
	}
	return nil
}

func (f *Facts) groupBreaks() []*Cause {
	var breaks []Break
	for _, r := range f.Runs {
		type identity struct {
			in     link.Method
			from   *link.Class
			symbol classfile.Symbol
			throws string
		}
		seen := map[identity]bool{}
		for _, b := range r.breaks {
			if id := (identity{b.At.Method, b.From, b.Symbol, b.Throws}); !seen[id] {
				seen[id] = true
				breaks = append(breaks, r.Grade(b))
			}
		}
	}
	slices.SortStableFunc(breaks, func(a, b Break) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), rankOf(a)-rankOf(b))
	})
	var causes []*Cause
	byKey := map[string]*Cause{}
	for _, b := range breaks {
		cause := f.CauseOf(b)
		known := byKey[cause.Key()]
		if at := slices.IndexFunc(causes, cause.mirrors); known == nil && at >= 0 {
			known = causes[at]
		}
		if known != nil {
			known.Others = append(known.Others, b)
		} else {
			byKey[cause.Key()] = cause
			causes = append(causes, cause)
		}
	}
	for _, cause := range causes {
		cause.Severity = together(append([]Break{cause.Break}, cause.Others...))
	}
	return causes
}

// mirrors reports whether two causes are one pair of libraries that do not fit each other, or modules of one release.
func (c *Cause) mirrors(other *Cause) bool {
	if c.Blame != Unfit || other.Blame != Unfit {
		return false
	}
	released := c.Culprit.Artifact != "" && c.Culprit.Group == other.Culprit.Group && c.Culprit.Version == other.Culprit.Version
	return released || !c.User.Own && !other.User.Own && (c.Culprit.Key() == other.User.Key() || c.User.Key() == other.Culprit.Key())
}

// rankOf puts first the break that a user would meet first: the proven one, or else the likeliest.
func rankOf(b Break) int {
	if b.Proven {
		return int(b.Doubt) - 1<<16
	}
	if !b.counts {
		return int(b.Doubt) + 1<<16
	}
	return int(b.Doubt)
}

// Grade judges one break.
func (r *Run) Grade(b link.Break) Break {
	graded := Break{Break: b, Run: r, Absence: r.absence(b)}
	graded.Proven = slices.ContainsFunc(r.facts.Proofs, func(p Proof) bool { return p.Proves(b) })
	allowance, counts := r.allowance(graded)
	graded.counts, graded.excess, graded.Severity = counts, b.Doubt-allowance, conflicts.Note
	if graded.Proven {
		graded.counts, graded.excess = true, 0
	}
	if graded.counts {
		graded.Severity = severityOf(graded.excess)
	}
	return graded
}

// CauseOf finds the part to blame for a break.
func (f *Facts) CauseOf(b Break) *Cause {
	c := &Cause{Break: b, User: f.ClassPart(b.From), Used: f.ClassPart(b.Target)}
	name := b.Target.Name
	if holder, ok := b.Run.NeighbourOf(b.Break); ok {
		c.Used = f.PartOf(holder.Archive, holder.Entry.Name)
	}
	if super := f.inheritedFrom(c); super != nil {
		c.Used, name = f.ClassPart(super), super.Name
	}
	if b.Absence != Present && c.Used.Archive == nil {
		c.Used = f.olderThanAsked(c)
	}
	trusted := c.Used.Archive == nil || c.Used.Archive.Trusted
	switch {
	case b.Kind == link.TwoLoaders:
		c.Blame, c.Culprit = Doubled, f.secondCopy(b)
	case b.Kind == link.TooNew:
		c.Blame, c.Culprit = OtherJava, c.Used
	case b.From != nil && !b.From.Trusted && b.From.Displaces == nil && !strings.HasPrefix(name, "scala/") && !strings.HasPrefix(name, stock.Package) && f.blameHidden(c):
	case b.Displaced() != nil:
		c.Blame, c.Culprit = Displacing, f.ClassPart(b.Displaced())
	case b.Target.InJDK() || link.HasPrefix(name, stock.JDKOnly) || b.Absence != Present && stock.LeftTheJDK(name) != nil:
		c.Blame, c.Culprit = OtherJava, c.User
	case strings.HasPrefix(name, "scala/") && f.otherScala != "":
		c.Blame, c.Culprit = OtherScala, c.User
	case b.Absence != Present && f.blameLeftOut(c):
	case strings.HasPrefix(name, stock.Package) && f.isOwn(name) && f.blameHidden(c): // the job's patch of a class of Flink's
	case strings.HasPrefix(name, stock.Package) && trusted && (c.Used.Archive != nil || strings.HasPrefix(name, stock.Shaded) || f.isBuiltForOtherFlink(c)):
		c.Blame, c.Culprit = OtherFlink, c.User
	case f.blameHidden(c):
	case c.Used.Archive == nil:
		c.Blame, c.Culprit = Absent, c.User
	case trusted:
		c.Blame, c.Culprit = Unfit, c.User
	default:
		c.Blame, c.Culprit = Unfit, c.Used
	}
	return c
}

// inheritedFrom returns the nearest supertype from another library, where a library misses a member of its own class.
func (f *Facts) inheritedFrom(c *Cause) *link.Class {
	if c.Kind != link.MissingMember || c.Symbol.Name == classfile.Constructor || c.User.Key() != c.Used.Key() {
		return nil
	}
	for _, super := range c.Target.Supertypes() {
		if super.Archive != nil && !super.InJDK() && f.ClassPart(super).Key() != c.User.Key() {
			return super
		}
	}
	return nil
}

// olderThanAsked returns the bundled library that would have a missing class in the version that was asked for,
// where the class's whole package is new. Without that version's JAR, it goes by the packages above.
func (f *Facts) olderThanAsked(c *Cause) Part {
	if node := f.Build.PassedOver(c.Target.Name + ".class"); node != nil {
		return f.DependencyPart(node)
	}
	root := LibraryPackage(c.Target.Name)
	for pkg := classfile.Package(c.Target.Name); c.User.Node != nil && !c.Maybe && len(pkg) >= len(root) && pkg != ""; pkg = classfile.Package(pkg) {
		if holder, ok := c.Run.PackageHolder(pkg); ok {
			part := f.PartOf(holder.Archive, holder.Entry.Name)
			if part.Node != nil && slices.ContainsFunc(f.Build.Graph.Paths(part.Group, part.Artifact), func(path []*tree.Node) bool {
				return pom.CompareVersions(path[len(path)-1].Version, part.Version) > 0
			}) {
				return part
			}
		}
	}
	return Part{}
}

// secondCopy returns, of two copies that meet, the one that is easier to do without: the job's, or else the foreign one.
func (f *Facts) secondCopy(b Break) Part {
	own, other := b.Target, b.Other
	if other == nil {
		other = b.From
	}
	if other.Archive.Role == flink.RoleJob && own.Archive.Role != flink.RoleJob || own.Trusted && !other.Trusted {
		own = other
	}
	return f.ClassPart(own)
}

// blameLeftOut blames a dependency that has the missing class, but that the build keeps out of the JAR.
func (f *Facts) blameLeftOut(c *Cause) bool {
	holders := f.Build.Holders(c.Target.Name + ".class")
	at := slices.IndexFunc(holders, func(h build.Holder) bool { return !h.Packed })
	if at < 0 {
		return false
	}
	node := holders[at].Node
	if node.Group == stock.Group && node.Scope == pom.Provided && !f.Installation().Assumed &&
		(strings.HasPrefix(node.Artifact, "flink-shaded") || stock.IsRuntimeArtifact(node.Group, node.Artifact) && !f.IsClusterRelease(node.Version)) {
		return false
	}
	if c.Used.Archive != nil && !c.Used.Archive.Trusted && !c.Used.InJob() {
		return false // the cluster has the library, in another version
	}
	c.Blame, c.Culprit = Absent, Part{Node: node, Coordinates: node.Coordinates}
	return true
}

// IsClusterRelease reports whether a Flink artifact's version is of the cluster's release line.
func (f *Facts) IsClusterRelease(version string) bool {
	parsed, ok := flink.ParseVersion(version)
	return !ok || !f.Installation().Version.Known() || parsed.Line() == f.Installation().Version.Line()
}

// isBuiltForOtherFlink reports whether a missing class of Flink's lies in a module that the cluster has.
func (f *Facts) isBuiltForOtherFlink(c *Cause) bool {
	if slices.ContainsFunc(f.Build.Holders(c.Target.Name+".class"), func(h build.Holder) bool { return stock.IsRuntimeArtifact(h.Node.Group, h.Node.Artifact) }) {
		return true
	}
	return stock.InRuntimePackage(c.Target.Name)
}

// blameHidden blames the loss of a copy that the user was meant to get.
func (f *Facts) blameHidden(c *Cause) bool {
	loader := c.Run.Context
	if c.From != nil && c.From.Loader != nil {
		loader = c.From.Loader
	}
	for copied := range c.Run.VM.Copies(loader, c.Target.Name) {
		if copied.Archive != c.Target.Archive && copied.Archive.Role == flink.RoleJob && !c.Used.InJob() {
			c.Blame, c.Culprit = Hidden, f.PartOf(copied.Archive, copied.Entry.Name)
			return true
		}
	}
	return false
}
