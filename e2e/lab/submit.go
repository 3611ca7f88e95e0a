package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"flinkvet/e2e/lab/sandbox"
)

const causesShown = 10

// Run is what a real cluster did with a job.
type Run struct {
	// Succeeded is whether the job ran to its end.
	Succeeded bool
	// LogFile holds everything that the client and the cluster logged, and Log is its text.
	LogFile, Log string
}

// Submit boots a cluster for the variant, submits the job and ends the cluster.
// The program must have called sandbox.Serve on starting.
func (l Lab) Submit(ctx context.Context, y Layout) (Run, error) {
	run := Run{LogFile: l.logFile(y)}
	if !exists(filepath.Join(y.FlinkHome(), "bin", "flink")) {
		return run, fmt.Errorf("%s has no scripts to start a cluster: install pip or set PIP_INDEX_URL", y.FlinkHome())
	}
	logs := filepath.Dir(run.LogFile)
	plan, err := l.plan(ctx, y, logs)
	if err != nil {
		return run, err
	}
	err = l.locked("run-"+y.Name, func() error {
		if err := errors.Join(emptyDir(logs), emptyDir(scratchIn(logs))); err != nil {
			return err
		}
		var err error
		run.Succeeded, err = sandbox.Run(ctx, plan, filepath.Join(logs, "client.out"))
		if err := errors.Join(err, os.RemoveAll(scratchIn(logs))); err != nil {
			return fmt.Errorf("%s: %w (logs in %s)", y.Name, err, logs)
		}
		if run.Log, err = joinLogs(logs); err != nil {
			return err
		}
		if err := os.WriteFile(run.LogFile, []byte(run.Log), 0o644); err != nil {
			return err
		}
		return stamp(logs, y.digest)
	})
	return run, err
}

// LogFile returns the logs of the variant's last run, and submits it if that was of another setup.
func (l Lab) LogFile(ctx context.Context, y Layout) (string, error) {
	if file := l.logFile(y); stamped(filepath.Dir(file), y.digest) {
		return file, nil
	}
	run, err := l.Submit(ctx, y)
	return run.LogFile, err
}

func (l Lab) logFile(y Layout) string { return l.path("runs", y.Name, "all.txt") }

func scratchIn(logs string) string { return filepath.Join(logs, "tmp") }

func joinLogs(dir string) (string, error) {
	files, err := findFiles(dir, ".out", ".log", ".err")
	if err != nil {
		return "", err
	}
	texts := make([]string, len(files))
	for i, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		texts[i] = string(text)
	}
	return strings.Join(texts, "\n"), nil
}

// Confirms reports whether the run ended as recorded, and if it failed, for the recorded reason.
func (r Run) Confirms(record Record) bool {
	if record.Runs() {
		return r.Succeeded
	}
	found, _ := regexp.MatchString(record.Error, r.Log) // Load has checked the pattern.
	return !r.Succeeded && record.Error != "" && found
}

// String gives the outcome and, under a failure, the first distinct exceptions in the logs.
func (r Run) String() string {
	if r.Succeeded {
		return "ran, logs in " + r.LogFile
	}
	lines := []string{"failed, logs in " + r.LogFile}
	exception := regexp.MustCompile(`(?m)^(?:Caused by: |Exception in thread \S+ )?([\w.$]+(?:Error|Exception)\b.{0,300})`)
	for _, match := range exception.FindAllStringSubmatch(r.Log, -1) {
		if len(lines) <= causesShown && !slices.Contains(lines, match[1]) {
			lines = append(lines, match[1])
		}
	}
	return strings.Join(lines, "\n    ")
}
