package resolve

import (
	"slices"

	"flinkvet/pom"
	"flinkvet/pom/tree"
)

type mediation int

const (
	unmediated mediation = iota
	mediating
	mediated
)

// mediate marks the losers, and gives each winner its scope and optionality.
func mediate(requests []*request) {
	for _, r := range requests {
		r.contest.settle()
	}
	for _, r := range requests {
		winner := r.contest.winner
		if r == winner {
			continue
		}
		r.Scope, r.Omitted = r.derivedScope(), tree.Duplicate
		if r.Version != winner.Version {
			r.Omitted, r.Winner = tree.Conflict, winner.Version
		}
	}
}

// settle keeps what a direct dependency declares. Any other gets the widest scope
// that a request for it has, and is optional only if they all are.
func (c *contest) settle() {
	if c.state != unmediated || c.winner.parent == nil {
		return
	}
	c.state = mediating
	defer func() { c.state = mediated }()
	if i := slices.IndexFunc(c.requests, func(r *request) bool { return r.parent.parent == nil }); i >= 0 {
		c.winner.Scope, c.winner.Optional = c.requests[i].Scope, c.requests[i].Optional
		return
	}
	scope, optional := "", true
	for _, r := range c.requests {
		if r.descendsFrom(c.winner) {
			continue
		}
		r.parent.contest.settle()
		if derived := r.derivedScope(); scope == "" || width(derived) > width(scope) {
			scope = derived
		}
		optional = optional && r.derivedOptional()
	}
	if c.winner.Scope != pom.System {
		c.winner.Scope = scope
	}
	c.winner.Optional = optional
}

func (r *request) descendsFrom(ancestor *request) bool {
	return r.parent != nil && (r.parent == ancestor || r.parent.descendsFrom(ancestor))
}

func width(scope string) int {
	return slices.Index([]string{pom.System, pom.Test, pom.Provided, pom.Runtime, pom.Compile}, scope)
}

// derivedScope is the request's scope as seen through its parent. In a cycle, the parent's own is not settled yet.
func (r *request) derivedScope() string {
	if r.parent.parent == nil || r.fixedScope || r.Scope == pom.System || r.Scope == pom.Test {
		return r.Scope
	}
	above := r.parent.Scope
	if r.parent.contest.state != mediated {
		above = r.parent.derivedScope()
	}
	switch above {
	case pom.Compile:
		return r.Scope
	case pom.Test, pom.Provided:
		return above
	case pom.System:
		return pom.Provided
	}
	return pom.Runtime
}

func (r *request) derivedOptional() bool {
	if r.Optional || r.parent.parent == nil {
		return r.Optional
	}
	if r.parent.contest.state != mediated {
		return r.parent.derivedOptional()
	}
	return r.parent.Optional
}
