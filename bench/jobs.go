package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"flinkvet/e2e/lab"
)

const defaultJobs = "bench/jobs.toml"

// A job is a built Maven project, with the releases of the cluster that it is meant for.
type job struct {
	jar, pom string
	flink    string
	java     int
	entry    []string // the flags that name its main class, if its JAR does not
}

func (j job) project() string { return filepath.Dir(j.pom) }

func (j job) tree() string { return filepath.Join(j.project(), "tree.txt") }

// findJob returns the job of that size that the environment names, or else builds the default one.
func (b *bench) findJob(ctx context.Context, size string) (job, error) {
	variable := "FLINKVET_BENCH_" + strings.ToUpper(size)
	if text := os.Getenv(variable); text != "" {
		j, err := parseJob(text)
		if err != nil {
			return j, fmt.Errorf("%s: %w", variable, err)
		}
		return j, nil
	}
	variants, err := lab.Load(defaultJobs + "@" + size)
	if err != nil {
		return job{}, err
	}
	built, err := b.lab.Build(ctx, variants[0])
	return job{jar: built.JAR(), pom: built.POM(), flink: built.Flink, java: built.Java}, err
}

func parseJob(text string) (j job, err error) {
	fields := strings.Split(text, ",")
	switch len(fields) {
	case 4:
	case 5:
		j.entry = words("-c", fields[4])
	default:
		return j, fmt.Errorf("%q is not JAR,POM,FLINK,JAVA[,MAIN]", text)
	}
	j.flink = fields[2]
	if j.java, err = strconv.Atoi(fields[3]); err != nil {
		return j, fmt.Errorf("%q is not a Java release such as 17", fields[3])
	}
	if j.jar, err = existing(fields[0]); err != nil {
		return j, err
	}
	if j.pom, err = existing(fields[1]); err != nil {
		return j, err
	}
	if _, err := existing(j.tree()); err != nil {
		return j, fmt.Errorf("%w; run `mvn dependency:tree -DoutputFile=tree.txt` there", err)
	}
	return j, nil
}

func existing(path string) (string, error) {
	if _, err := os.Stat(path); err != nil {
		return "", err
	}
	return filepath.Abs(path)
}
