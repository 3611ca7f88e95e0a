package resolve

import (
	"slices"

	"flinkvet/pom"
)

// artifact is what has been learnt of one key. It outlives a walk, so that the next need read and compare nothing again.
type artifact struct {
	contest      *contest // Of the current walk, or nil.
	first        *request // Of the level that is being described, or nil.
	descriptions []*description
	versions     []string // Those on this machine, oldest first; nil until a range needs them.
	ranges       []string // They bind every request, unlike a plain version.
	forgotten    []string // Ranges that have been dropped once.
	waived       bool     // No version satisfies all the ranges.
}

// description is the POM of one version, or why it could not be read.
type description struct {
	of      pom.Coordinates
	model   *pom.Model
	failure error
}

// describe returns the description of one version, and whether that is still to be read.
func (a *artifact) describe(c pom.Coordinates) (d *description, unread bool) {
	if i := slices.IndexFunc(a.descriptions, func(d *description) bool { return d.of.Version == c.Version }); i >= 0 {
		return a.descriptions[i], false
	}
	d = &description{of: c}
	a.descriptions = append(a.descriptions, d)
	return d, true
}

func (d *description) read(loader *pom.Loader) { d.model, d.failure = loader.Find(d.of) }
