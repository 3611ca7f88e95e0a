package resolve

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"

	"flinkvet/internal/parallel"
	"flinkvet/pom"
	"flinkvet/pom/tree"
)

// maxRelocations ends a cycle of artifacts that have moved to each other.
const maxRelocations = 16

// request is a dependency as one parent asks for it.
type request struct {
	tree.Node
	parent       *request
	exclusions   []pom.Exclusion // Its own; those of its ancestors apply too.
	versionRange string
	fixedScope   bool // dependencyManagement set the scope, so it is not derived from the parent's.
	model        *pom.Model
	failure      error
	movedFrom    []pom.Key
	contest      *contest
}

// contest is the requests for one artifact.
type contest struct {
	winner   *request
	requests []*request
	state    mediation
}

// collector walks breadth first and expands only winners. That gives Maven's "nearest wins"
// without reading the POMs below the versions that lose.
type collector struct {
	loader   *pom.Loader
	result   *Result
	ranges   *ranges
	managed  map[pom.Coordinates]*pom.Dependency
	contests map[pom.Key]*contest
	all      []*request
	missing  map[pom.Coordinates]bool
}

func collect(loader *pom.Loader, model *pom.Model) (*Result, error) {
	ranges := newRanges(loader.Repository())
	for {
		c := &collector{
			loader: loader, result: &Result{Model: model}, ranges: ranges,
			managed: map[pom.Coordinates]*pom.Dependency{}, contests: map[pom.Key]*contest{}, missing: map[pom.Coordinates]bool{},
		}
		if err := c.walk(); err != nil {
			return nil, err
		}
		// A range deep in the graph can rule out a version that has already won.
		if !ranges.revise(c.all) {
			c.result.Graph.Problems = append(c.result.Graph.Problems, ranges.problems...)
			mediate(c.all)
			return c.result, nil
		}
	}
}

func (c *collector) walk() error {
	root := &request{Node: tree.Node{Coordinates: c.result.Model.Coordinates}, model: c.result.Model}
	root.contest = &contest{winner: root}
	c.contests[root.Key()] = root.contest
	c.result.Graph = &tree.Graph{Root: &root.Node}
	for depth, parents := 0, []*request{root}; len(parents) > 0; depth++ {
		var level []*request
		for _, parent := range parents {
			level = append(level, c.expand(parent)...)
		}
		if len(c.all)+len(level) > tree.MaxNodes || depth > tree.MaxDepth {
			return fmt.Errorf("%s: the dependencies are past the limit of %d nodes or %d levels", root.model.File.Path, tree.MaxNodes, tree.MaxDepth)
		}
		c.describeAll(level)
		level = slices.DeleteFunc(level, func(r *request) bool { return len(r.movedFrom) > 0 && r.parent.excludes(r.Coordinates) })
		for _, r := range level {
			c.enter(r)
		}
		parents = slices.DeleteFunc(level, func(r *request) bool { return r.contest.winner != r })
	}
	return nil
}

// expand returns what a winner asks for.
func (c *collector) expand(parent *request) []*request {
	if parent.model == nil && parent.failure == nil && parent.Scope != pom.System {
		parent.model, parent.failure = c.loader.Find(parent.Coordinates)
	}
	c.report(parent)
	direct := parent.parent == nil
	if parent.model == nil || !direct && slices.Contains([]string{"war", "ear", "rar", "par"}, parent.Type) {
		return nil
	}
	var requests []*request
	for _, d := range parent.model.Dependencies {
		if !direct && (d.Optional || d.Scope == pom.Test || d.Scope == pom.Provided || parent.excludes(d.Coordinates)) {
			continue
		}
		r := &request{Node: tree.Node{Coordinates: d.Coordinates, Scope: d.Scope, Optional: d.Optional}, parent: parent, exclusions: d.Exclusions}
		c.manage(r, true)
		if pom.IsRange(r.Version) {
			r.versionRange, r.Version = r.Version, c.ranges.pick(r.Coordinates)
		}
		requests = append(requests, r)
	}
	return requests
}

func (r *request) excludes(c pom.Coordinates) bool {
	for ; r != nil; r = r.parent {
		for _, exclusion := range r.exclusions {
			if exclusion.Matches(c) {
				return true
			}
		}
	}
	return false
}

// manage applies the project's dependencyManagement. A library's own applies only to its direct dependencies.
func (c *collector) manage(r *request, version bool) {
	key := r.Coordinates
	key.Version = ""
	entry, known := c.managed[key]
	if !known {
		entry = c.result.Model.Managed(key)
		c.managed[key] = entry
	}
	if entry == nil {
		return
	}
	r.exclusions = slices.Concat(r.exclusions, entry.Exclusions)
	if r.parent.parent == nil { // A direct dependency keeps what it declares.
		return
	}
	if version && entry.Version != "" && entry.Version != r.Version {
		r.ManagedFrom, r.Version = r.Version, entry.Version
	}
	r.Scope, r.fixedScope = cmp.Or(entry.Scope, r.Scope), entry.Scope != ""
	r.Optional = r.Optional || entry.Optional
}

// describeAll reads in parallel the POMs of the requests that can still win, then follows relocations.
func (c *collector) describeAll(level []*request) {
	queue := make(chan *request, len(level))
	first := map[pom.Key]*request{}
	for _, r := range level {
		if key := r.Key(); c.contests[key] == nil && first[key] == nil && r.Scope != pom.System {
			first[key] = r
			queue <- r
		}
	}
	close(queue)
	var workers parallel.Group
	for range min(runtime.GOMAXPROCS(0), len(queue)) {
		workers.Go(func() error {
			for r := range queue {
				r.model, r.failure = c.loader.Find(r.Coordinates)
			}
			return nil
		})
	}
	_ = workers.Wait()
	for _, r := range level {
		if same := first[r.Key()]; same != nil && same.Version == r.Version && r.Scope != pom.System {
			r.model, r.failure = same.model, same.failure
		}
	}
	for _, r := range level {
		c.followRelocations(r)
	}
}

func (c *collector) followRelocations(r *request) {
	for r.model != nil && len(r.movedFrom) < maxRelocations {
		moved, ok := r.model.Relocated(r.Coordinates)
		if !ok {
			return
		}
		renamed := moved.Name() != r.Name()
		r.movedFrom, r.Coordinates = append(r.movedFrom, r.Key()), moved
		c.manage(r, renamed)
		r.model, r.failure = c.loader.Find(r.Coordinates)
	}
}

// enter puts a request into the graph and into its artifact's contest. An artifact that has moved competes under all its names.
func (c *collector) enter(r *request) {
	keys := append(slices.Clip(r.movedFrom), r.Key())
	for _, key := range keys {
		r.contest = cmp.Or(c.contests[key], r.contest)
	}
	if r.contest == nil {
		r.contest = &contest{}
	}
	for _, key := range keys {
		c.contests[key] = r.contest
	}
	r.Classifier = r.Key().Classifier
	r.parent.Add(&r.Node)
	c.all, r.contest.requests = append(c.all, r), append(r.contest.requests, r)
	winner := r.contest.winner
	if c.ranges.allow(r.Coordinates) && (winner == nil || winner.parent == r.parent && pom.CompareVersions(r.Version, winner.Version) > 0) {
		r.contest.winner = r
	}
}

// report notes what keeps a winner's dependencies from being known.
func (c *collector) report(r *request) {
	var missing []pom.Coordinates
	problems := &c.result.Graph.Problems
	switch {
	case r.model != nil:
		missing = r.model.Missing
	case r.failure == nil:
	case !r.Complete():
		*problems = append(*problems, fmt.Sprintf("%s, a dependency of %s, has no version or uses an undefined property", r, r.parent))
	case errors.Is(r.failure, fs.ErrNotExist):
		missing = []pom.Coordinates{r.POM()}
	default:
		*problems = append(*problems, fmt.Sprintf("the dependencies of %s are unknown: %v", r, r.failure))
	}
	for _, absent := range missing {
		if !c.missing[absent] {
			c.missing[absent], c.result.Missing = true, append(c.result.Missing, absent)
		}
	}
}
