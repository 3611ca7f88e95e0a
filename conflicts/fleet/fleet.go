// Package fleet audits many installations at once, and reports how they differ.
package fleet

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"flinkvet/conflicts"
	"flinkvet/conflicts/analysis"
	"flinkvet/conflicts/rules"
	"flinkvet/conflicts/verdict"
	"flinkvet/internal/parallel"
)

// node is one installation, by its name and kind.
type node struct {
	name string
	*kind
}

// kind is what equal installations have in common.
type kind struct {
	report *conflicts.Report
	inventory
	abilities abilities
}

// Audit reports each finding once with the nodes that have it, and how the nodes differ. open returns the scenario of
// the node at an index, and is called concurrently. Equal installations are analysed once.
func Audit(names []string, open func(index int) (analysis.Scenario, error)) (*conflicts.Report, error) {
	nodes, failures := make([]node, len(names)), make([]error, len(names))
	var kinds, digests sync.Map
	var group parallel.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() error {
			s, err := open(i)
			if failures[i] = err; err != nil {
				return nil //nolint:nilerr // The first failure is chosen below, by order rather than by time.
			}
			held := takeInventory(s.Deployment, &digests)
			shared, _ := kinds.LoadOrStore(held.identity, sync.OnceValue(func() *kind {
				facts := analysis.Analyse(s)
				return &kind{verdict.Report(facts, rules.Run(facts), verdict.Options{}), held, abilitiesOf(facts)}
			}))
			nodes[i] = node{name, shared.(func() *kind)()}
			return nil
		})
	}
	_ = group.Wait()
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	return merge(nodes), nil
}

func merge(nodes []node) *conflicts.Report {
	merged := &conflicts.Report{Schema: conflicts.Schema, Findings: findDrift(nodes), Assumptions: assume(nodes)}
	index, places := map[string]int{}, map[*kind][]int{}
	for _, n := range nodes {
		if _, seen := places[n.kind]; !seen {
			places[n.kind] = nil
			for _, f := range n.report.Findings {
				key := fmt.Sprint(f.Fingerprint(), f.Severity, f.Message)
				if _, seen := index[key]; !seen {
					index[key], merged.Findings = len(merged.Findings), append(merged.Findings, f)
				}
				places[n.kind] = append(places[n.kind], index[key])
			}
			draw(merged, n)
		}
		for _, at := range places[n.kind] {
			if f := &merged.Findings[at]; len(f.Nodes) == 0 || f.Nodes[len(f.Nodes)-1] != n.name {
				f.Nodes = append(f.Nodes, n.name)
			}
		}
	}
	conflicts.Sort(merged.Findings)
	return merged
}

// draw adds the picture of the first node of a kind.
func draw(merged *conflicts.Report, n node) {
	for _, process := range n.report.Processes {
		process.Name = n.name + ": " + process.Name
		merged.Processes = append(merged.Processes, process)
	}
	for _, overlap := range n.report.Overlaps {
		overlap.Process = n.name + ": " + overlap.Process
		merged.Overlaps = append(merged.Overlaps, overlap)
	}
}

// assume keeps what all nodes agree on, and names the nodes on which something was skipped.
func assume(nodes []node) conflicts.Assumptions {
	a := nodes[0].report.Assumptions
	a.Skipped = nil
	skippedOn := map[conflicts.Input][]string{}
	for _, n := range nodes {
		own := n.report.Assumptions
		a.Nodes = append(a.Nodes, n.name)
		a.Flink, a.Java = agreed(a.Flink, own.Flink), agreed(a.Java, own.Java)
		a.Target, a.ResolveOrder = agreed(a.Target, own.Target), agreed(a.ResolveOrder, own.ResolveOrder)
		for _, input := range own.Skipped {
			if skippedOn[input] = append(skippedOn[input], n.name); len(skippedOn[input]) == 1 {
				a.Skipped = append(a.Skipped, input)
			}
		}
	}
	for i, input := range a.Skipped {
		if on := skippedOn[input]; len(on) < len(nodes) {
			a.Skipped[i].Reason += " (on " + abridge(on) + ")"
		}
	}
	return a
}

func agreed[T comparable](a, b T) (none T) {
	if a == b {
		return a
	}
	return none
}

func abridge(names []string) string {
	const shown = 4
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown-1], ", "), len(names)-shown+1)
}
