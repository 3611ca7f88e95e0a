package main

import (
	"fmt"
	"io"
	"runtime"
)

const megabyte = 1e6

// A metric is one of the things that a sample measures.
type metric struct {
	name, unit string
	of         func(sample) float64
}

var (
	wallTime   = metric{"wall time", "ms", func(s sample) float64 { return s.Wall.Seconds() * 1000 }}
	cpuTime    = metric{"CPU time", "ms", func(s sample) float64 { return s.CPU.Seconds() * 1000 }}
	peakMemory = metric{"peak memory", "MB", func(s sample) float64 { return float64(s.PeakBytes) / megabyte }}
)

// A goal limits a command's metric: to a multiple of the reference command's, or with no reference, in the metric's unit.
type goal struct {
	subject   string
	metric    metric
	limit     float64
	reference string
}

// row is empty where one of the figures was not measured.
func (g goal) row(medians map[string]sample) string {
	value, unit, against := g.metric.of(medians[g.subject]), " "+g.metric.unit, "-"
	if g.reference != "" {
		reference := g.metric.of(medians[g.reference])
		if reference == 0 {
			return ""
		}
		value, unit, against = value/reference, "x", g.reference
	}
	if value == 0 {
		return ""
	}
	verdict := "met"
	if value > g.limit {
		verdict = "**missed**"
	}
	return fmt.Sprintf("| %s | %s | %s | %.2f%s | %g%s | %s |\n", g.subject, g.metric.name, against, value, unit, g.limit, unit, verdict)
}

func printMethod(out io.Writer, runs int) {
	fmt.Fprintf(out, "Whole processes taking turns on %s/%s with %d cores. Medians; timed runs of each: %d.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runs)
	fmt.Fprintln(out, "No tool keeps anything between runs, but the system's file cache is warm.")
}

func printSuite(out io.Writer, name string, p plan, medians map[string]sample) {
	fmt.Fprintf(out, "\n### %s\n\n%s\n\n| Command | Wall ms | CPU ms | Peak MB | Exit |\n|---|--:|--:|--:|--:|\n", name, p.inputs)
	for _, c := range p.commands {
		if s, timed := medians[c.name]; timed {
			fmt.Fprintf(out, "| %s | %.0f | %.0f | %.0f | %d |\n", c.name, wallTime.of(s), cpuTime.of(s), peakMemory.of(s), s.Status)
		} else {
			fmt.Fprintf(out, "| %s | - | - | - | **failed** |\n", c.name)
		}
	}
	var rows string
	for _, g := range p.goals {
		rows += g.row(medians)
	}
	if rows != "" {
		fmt.Fprint(out, "\n| Goal for | Measure | Against | Is | At most | |\n|---|---|---|--:|--:|---|\n", rows)
	}
}
