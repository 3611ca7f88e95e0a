package resolve

import (
	"fmt"
	"slices"
	"strings"

	"flinkvet/pom"
)

// ranges remembers the version ranges met so far. Unlike a plain version, a range binds every request for its artifact.
type ranges struct {
	repository pom.Repository
	versions   map[string][]string // Those on this machine, by group and artifact.
	known      map[pom.Key][]string
	waived     map[pom.Key]bool // No version satisfies them all.
	forgotten  map[constraint]bool
	problems   []string
}

type constraint struct {
	key    pom.Key
	bounds string
}

func newRanges(repository pom.Repository) *ranges {
	return &ranges{
		repository: repository, versions: map[string][]string{},
		known: map[pom.Key][]string{}, waived: map[pom.Key]bool{}, forgotten: map[constraint]bool{},
	}
}

func (rs *ranges) allow(c pom.Coordinates) bool {
	return rs.waived[c.Key()] || !slices.ContainsFunc(rs.known[c.Key()], func(bounds string) bool { return !pom.InRange(c.Version, bounds) })
}

// pick returns the newest local version in c's range that the other ranges allow, or else the range itself.
func (rs *ranges) pick(c pom.Coordinates) string {
	bounds := c.Version
	if _, listed := rs.versions[c.Name()]; !listed {
		rs.versions[c.Name()] = rs.repository.Versions(c.POM())
	}
	for _, c.Version = range slices.Backward(rs.versions[c.Name()]) {
		if pom.InRange(c.Version, bounds) && rs.allow(c) {
			return c.Version
		}
	}
	return bounds
}

// revise learns from a walk, and reports whether it must be done again.
func (rs *ranges) revise(requests []*request) (again bool) {
	for _, r := range requests {
		if key := r.Key(); r.versionRange != "" && !slices.Contains(rs.known[key], r.versionRange) {
			rs.known[key] = append(rs.known[key], r.versionRange)
			again = again || r.contest.winner == nil || !rs.allow(r.contest.winner.Coordinates)
		}
	}
	if again || rs.forgetStale(requests) {
		return true
	}
	for _, r := range requests {
		if key := r.Key(); r.contest.winner == nil && !rs.waived[key] {
			rs.waived[key], again = true, true
			rs.problems = append(rs.problems, fmt.Sprintf("no version of %s on this machine lies in %s", r.Name(), strings.Join(rs.known[key], " and ")))
		}
	}
	return again
}

// forgetStale drops the ranges that only a version which has since lost asked for. Each is dropped once, so the walks end.
func (rs *ranges) forgetStale(requests []*request) (forgot bool) {
	live := map[constraint]bool{}
	for _, r := range requests {
		if r.versionRange != "" {
			live[constraint{r.Key(), r.versionRange}] = true
		}
	}
	for key, known := range rs.known {
		rs.known[key] = slices.DeleteFunc(known, func(bounds string) bool {
			c := constraint{key, bounds}
			if live[c] || rs.forgotten[c] {
				return false
			}
			rs.forgotten[c], forgot = true, true
			return true
		})
	}
	return forgot
}
