package analysis

import (
	"slices"

	"flinkvet/internal/flink/stock"
	"flinkvet/internal/link"
	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
)

// followCluster walks Flink's and Hadoop's own code where trust has ended, and keeps what a foreign copy breaks.
func (r *Run) followCluster() {
	r.followProofs()
	f := r.facts
	if f.Installation().Assumed || !slices.ContainsFunc(r.Overlaps, r.endsTrust) && !r.hasForeignParser() {
		return
	}
	plans := r.Main && f.Uses.Tables
	walk := r.VM.NewWalk(link.Policy{Context: r.System, Limit: configured + remote, EnterTrusted: true})
	roots := stock.Roots(stock.Situation{
		Target: f.Deployment.Target, Client: r.Client, Tasks: r.Tasks && (f.Job == nil || f.Uses.Executes || f.Deployment.Target.Shared() || r.Main),
		Job: f.Job == nil || f.Uses.Executes, Tables: f.Uses.Tables, Plans: plans,
	})
	r.addRoots(walk, r.System, roots)
	if plans && r.Planner != nil {
		if planner, err := r.Planner(); err != nil {
			r.unread = append(r.unread, link.Unread{Archive: f.Installation().Dist, Err: err})
		} else {
			r.addRoots(walk, planner, stock.PlannerRoots)
		}
	}
	if r.Walk != nil {
		for _, step := range r.Walk.Entered() {
			walk.Resume(step)
		}
	}
	walk.Run()
	for _, b := range walk.Breaks() {
		if involvesForeign(b) {
			r.breaks = append(r.breaks, b)
		}
	}
}

// endsTrust reports whether an overlap puts a foreign copy where trusted code on the class path would miss something.
func (r *Run) endsTrust(o Overlap) bool {
	if !o.Displaces() || !slices.Contains(r.System.Path, o.Loser) {
		return false
	}
	return slices.ContainsFunc(o.Different, func(name string) bool { return !r.VM.Substitutes(r.System, name, o.Loser) })
}

// hasForeignParser reports whether Hadoop would read its configuration with an XML parser that is not the JDK's or its own.
func (r *Run) hasForeignParser() bool {
	for file := range r.VM.Resources(r.System, jarscan.ServicesFolder+"javax.xml.parsers.DocumentBuilderFactory") {
		return !file.Archive.Trusted && r.facts.Deployment.Target.OnYarn()
	}
	return false
}

func (r *Run) addRoots(walk *link.Walk, loader *link.Loader, roots []stock.Root) {
	for _, root := range roots {
		class, start := r.VM.Load(loader, root.Class), link.Root("", 0)
		if class.Archive == nil || !walk.Use(class, start) {
			continue
		}
		if root.Method == "" {
			walk.Construct(class, start)
		}
		if root.Method != "main" && !class.Access.Has(classfile.Abstract) {
			walk.Instantiate(class, start)
		}
		for index, method := range class.Methods {
			if method.Name == root.Method {
				walk.Call(link.Method{Class: class, Index: index}, start)
			}
		}
	}
}

// involvesForeign reports whether anything but the distribution itself has a part in a break.
func involvesForeign(b link.Break) bool {
	if b.From != nil && !b.From.Trusted {
		return true
	}
	return b.Target.Archive != nil && slices.ContainsFunc(b.Target.Supertypes(), func(s *link.Class) bool { return !s.Trusted && !s.Unknown })
}
