package remedy

import (
	"path"
	"slices"
	"strings"

	"flinkvet/conflicts"
	"flinkvet/conflicts/analysis"
	"flinkvet/conflicts/build"
	"flinkvet/internal/flink"
	"flinkvet/internal/flink/stock"
	"flinkvet/internal/link"
	"flinkvet/internal/shellword"
	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
	"flinkvet/pom"
	"flinkvet/pom/edit"
	"flinkvet/pom/tree"
)

// The options that decide which copy a job gets.
const (
	resolveOrderKey = "classloader.resolve-order"
	parentFirstKey  = "classloader.parent-first-patterns.additional"
	userJarKey      = "yarn.classpath.include-user-jar"
)

// forHidden is for a library of the job's that loses to the cluster's.
func (p Proposer) forHidden(c *analysis.Cause) []Remedy {
	var remedies []Remedy
	if c.Run.ResolveOrder() == "parent-first" {
		remedies = append(remedies, p.Set(resolveOrderKey, "child-first"))
	}
	if p.jobOnSystemPath() {
		remedies = append(remedies, p.Set(userJarKey, "FIRST"), p.Set(userJarKey, "DISABLED"))
	}
	if c.From != nil && !c.User.InJob() {
		// The user is the cluster's too, and cannot see the job's copy under any name.
		return slices.Concat(guesses(remedies), p.forClusterLibrary(&analysis.Cause{Break: c.Break, Culprit: c.Used, User: c.User, Used: c.Used}))
	}
	relocate := p.Relocate(c.Culprit.Package, "")
	older := slices.Concat(p.Nearby(c.User), p.Align(c.User, c.Used))
	if link.HasPrefix(c.Target.Name, stock.LoggingPackages) || strings.HasPrefix(c.Target.Name, stock.Package) {
		remedies = slices.Concat(remedies, guesses(older), []Remedy{relocate})
	} else {
		remedies = append(remedies, relocate)
	}
	if Installed(c.Used.Archive) && !c.Used.Archive.Trusted {
		remedies = append(remedies, p.RemoveJar(c.Used.Archive))
	}
	return append(guesses(remedies), Say(conflicts.Version, "build "+subject(c.User)+" against the cluster's version of "+subject(c.Culprit)))
}

func (p Proposer) jobOnSystemPath() bool {
	return slices.ContainsFunc(p.Runs, func(r *analysis.Run) bool {
		return slices.ContainsFunc(r.System.Path, func(jar *flink.Jar) bool { return jar.Role == flink.RoleJob })
	}) && p.Deployment.Target.OnYarn()
}

// forDisplacing is for a foreign copy that takes the place of one that the cluster's own code needs.
func (p Proposer) forDisplacing(c *analysis.Cause) []Remedy {
	displaced := c.Displaced()
	if c.Culprit.InJob() {
		var remedies []Remedy
		if strings.HasPrefix(displaced.Name, stock.Package) && !c.Culprit.Own {
			remedies = p.ForBundledFlink()
		} else if stock.IsHadoopCore(displaced.Name) && !c.Culprit.Own {
			return p.ForBundledHadoop()
		} else {
			remedies = p.Unbundle(c.Culprit)
		}
		if p.jobOnSystemPath() {
			remedies = append(remedies, p.Set(userJarKey, "DISABLED"))
		}
		if !strings.HasPrefix(displaced.Name, stock.Package) {
			remedies = append(remedies, p.Relocate(c.Culprit.Package, ""))
		}
		return remedies
	}
	jar := c.Culprit.Archive
	if !Installed(jar) {
		return []Remedy{Say(conflicts.Configure, "stop shipping "+jar.Name+" with the job, or pass it with -C so that only the job sees it")}
	}
	remedies := []Remedy{p.RemoveJar(jar)}
	if trusted := displaced.Displaces; trusted.Role == flink.RoleHadoop {
		// lib/ is sorted by name, and a digit sorts before every letter in any locale.
		remedies = slices.Insert(remedies, 0, p.Copy(trusted, "lib/0-"+path.Base(trusted.Name)))
	}
	if pkg := analysis.LibraryPackage(displaced.Name); !strings.HasPrefix(pkg, stock.Package) {
		remedies = append(remedies, p.OnCluster(conflicts.ClusterReplace, "replace "+jar.Name+" with a build that lacks "+classfile.Dotted(pkg),
			func(i *flink.Installation) *flink.Installation {
				return i.With(&flink.Jar{Name: jar.Name, Role: jar.Role, Source: Without(pkg)(jar.Source)})
			}, "zip -d "+InHome(jar.Name)+" "+shellword.Quote(pkg+"/*")))
		// Taking out only the foreign classes keeps what the JAR was put there for.
		if shareOf(jar.Source, pkg) < 0.5 {
			remedies[0], remedies[len(remedies)-1] = remedies[len(remedies)-1], remedies[0]
		}
	}
	return remedies
}

// BundledFlink returns the modules of Flink's runtime that the build puts into the job.
func (p Proposer) BundledFlink() []*tree.Node {
	return slices.DeleteFunc(slices.Clone(p.Build.Artifacts()), func(node *tree.Node) bool {
		return !p.Build.Bundles(node) || !stock.IsRuntimeArtifact(node.Group, node.Artifact)
	})
}

// ForBundledFlink lists the ways to get Flink's runtime out of the job.
func (p Proposer) ForBundledFlink() []Remedy {
	nodes := p.BundledFlink()
	provided := p.ProvideFlink(nodes)
	if aligned, ok := p.AtClusterVersion(provided, nodes); ok {
		return []Remedy{aligned, provided}
	}
	return []Remedy{provided}
}

// ForBundledHadoop lists the ways to keep the job's Hadoop off the cluster's class path.
func (p Proposer) ForBundledHadoop() []Remedy {
	r := Remedy{Kind: conflicts.Provided, Summary: "declare the Hadoop modules as provided", Job: func(jar jarscan.Source) jarscan.Source { return build.Without(jar, stock.IsHadoopCore) }}
	for _, node := range p.Build.Artifacts() {
		if stock.IsHadoopModule(node.Group, node.Artifact) && p.Build.Bundles(node) && !stock.IsHadoopModule(node.Parent.Group, node.Parent.Artifact) {
			r.Edits = append(r.Edits, edit.SetScope{Artifact: node.Coordinates, Scope: pom.Provided})
		}
	}
	return []Remedy{r, p.Set(userJarKey, "DISABLED")}
}

// forDoubled is for a class that two loaders define.
func (p Proposer) forDoubled(c *analysis.Cause) []Remedy {
	part := c.Culprit
	if !part.InJob() {
		if !Installed(part.Archive) {
			return []Remedy{Say(conflicts.Configure, "give the job only one of "+c.Target.Archive.Name+" and "+c.Other.Archive.Name)}
		}
		return []Remedy{p.Move(part.Archive, PluginFolder(part.Archive)), p.RemoveJar(part.Archive)}
	}
	if c.Other == nil {
		return p.forSplitPackage(c)
	}
	remedies := p.Unbundle(part)
	if p.jobOnSystemPath() && c.Target.Archive == c.Other.Archive {
		return slices.Concat([]Remedy{p.Set(userJarKey, "DISABLED")}, []Remedy{p.parentFirst(c.Run, part.Package)})
	}
	remedies = append(remedies, p.parentFirst(c.Run, part.Package))
	if node := part.Node; node != nil && len(node.Path()) > 1 {
		remedies = append(remedies, guesses(p.Unbundle(p.DependencyPart(node.Path()[0])))...)
	}
	remedies = append(remedies, guesses([]Remedy{p.Relocate(part.Package, "")})...)
	for _, class := range []*link.Class{c.Target, c.Other} {
		if Installed(class.Archive) && !class.Archive.Trusted {
			remedies = append(remedies, guesses([]Remedy{p.RemoveJar(class.Archive)})...)
		}
	}
	return remedies
}

func (p Proposer) parentFirst(r *analysis.Run, pkg string) Remedy {
	return p.Set(parentFirstKey, strings.Join(append(r.Config.List(parentFirstKey), classfile.Dotted(pkg)+"."), ";"))
}

// forSplitPackage is for classes of one package that use each other's non-public parts from two loaders.
func (p Proposer) forSplitPackage(c *analysis.Cause) []Remedy {
	pkg := classfile.Package(c.Target.Name)
	var remedies []Remedy
	if !c.Culprit.Own {
		if strings.HasPrefix(pkg, stock.Package) && c.Culprit.Node != nil {
			remedies = p.ForThisFlink(c.Culprit)
		}
		remedies = guesses(slices.Concat(remedies, p.Unbundle(c.Culprit)))
		if !strings.HasPrefix(pkg, stock.Package) {
			remedies = append(remedies, guesses([]Remedy{p.Relocate(c.Culprit.Package, "")})...)
		}
	}
	helpers := &flink.Jar{Name: "helpers.jar", Source: Only(pkg)(c.Culprit.Archive.Source)}
	install := p.Copy(helpers, "lib/"+helpers.Name)
	install.Summary = "put the job's classes of " + classfile.Dotted(pkg) + " in a JAR of their own in lib/, where the rest of that package is"
	install.Commands = nil
	return append(remedies, install, Say(conflicts.Packaging, "or change the source to use only public members of "+classfile.Dotted(c.Target.Name)))
}
