package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// stopwatchFlag makes this program time the command that follows it.
const stopwatchFlag = "-stopwatch"

// A command is a process to time. It runs in dir, or else in the suite's scratch folder.
type command struct {
	name  string
	dir   string
	words []string
}

func (c command) in(dir string) command {
	c.dir = dir
	return c
}

// A sample is what one run cost, or the medians of several.
type sample struct {
	Wall, CPU time.Duration
	PeakBytes int64
	Status    int
}

// measure returns each command's medians, by name. The commands take turns, so that a change in the machine's load falls on all alike.
// One that fails is left out, and named in the error.
func measure(ctx context.Context, scratch string, commands []command, runs int) (map[string]sample, error) {
	samples := map[string][]sample{}
	var failures []error
	for round := range 1 + runs {
		var working []command
		for _, c := range commands {
			if c.dir == "" {
				c.dir = scratch
			}
			s, err := c.time(ctx)
			if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
				delete(samples, c.name)
				continue
			}
			working = append(working, c)
			// The first round only warms the file cache.
			if round > 0 {
				samples[c.name] = append(samples[c.name], s)
			}
		}
		commands = working
	}
	medians := map[string]sample{}
	for name, all := range samples {
		medians[name] = sample{
			Wall:      median(all, func(s sample) time.Duration { return s.Wall }),
			CPU:       median(all, func(s sample) time.Duration { return s.CPU }),
			PeakBytes: median(all, func(s sample) int64 { return s.PeakBytes }),
			Status:    all[0].Status,
		}
	}
	return medians, errors.Join(failures...)
}

func median[T ~int64](samples []sample, field func(sample) T) T {
	var values []T
	for _, s := range samples {
		values = append(values, field(s))
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// time runs the command under a fresh copy of this program. Linux counts a parent's peak memory toward its child's,
// and this process has grown while making inputs.
func (c command) time(ctx context.Context) (s sample, err error) {
	self, err := os.Executable()
	if err != nil {
		return s, err
	}
	var complaint bytes.Buffer
	stopwatch := exec.CommandContext(ctx, self, append(words(stopwatchFlag), c.words...)...)
	stopwatch.Dir, stopwatch.Stderr = c.dir, &complaint
	stopwatch.Env = slices.DeleteFunc(stopwatch.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "FLINK_") || strings.HasPrefix(setting, "HADOOP_")
	})
	output, err := stopwatch.Output()
	if err == nil {
		err = json.Unmarshal(output, &s)
	}
	// Status 1 reports findings. With any other failure the work was not done, and its time means nothing.
	if err == nil && s.Status != 0 && s.Status != 1 {
		err = fmt.Errorf("exit status %d", s.Status)
	}
	if err != nil {
		return s, fmt.Errorf("%w: %.500s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return s, nil
}

// serveStopwatch returns at once unless this process was started to time another.
func serveStopwatch() {
	if len(os.Args) < 3 || os.Args[1] != stopwatchFlag {
		return
	}
	process := exec.Command(os.Args[2], os.Args[3:]...)
	process.Stderr = os.Stderr
	start := time.Now()
	err := process.Run()
	wall := time.Since(start)
	if state := process.ProcessState; state != nil {
		err = json.NewEncoder(os.Stdout).Encode(sample{wall, state.UserTime() + state.SystemTime(), peakBytes(state), state.ExitCode()})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}
