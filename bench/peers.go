package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"flinkvet/pom"
	"flinkvet/pom/tree"
)

const (
	uikaCheck    = "uika check"
	uikaAlone    = "uika check, JAR alone"
	uikaScan     = "uika, bare scan"
	unzipAll     = "unzip -tq"
	unzipCluster = "unzip -tq, cluster alone"
)

// findPeer returns the program that the variable names, or else the one on PATH, or else nothing.
func findPeer(variable, name string) (string, error) {
	given := os.Getenv(variable)
	program, err := exec.LookPath(cmp.Or(given, name))
	switch {
	case err == nil:
		return filepath.Abs(program)
	case given != "":
		return "", fmt.Errorf("%s: %w", variable, err)
	}
	fmt.Fprintf(os.Stderr, "bench: skipping %s, which is neither on PATH nor in %s\n", name, variable)
	return "", nil
}

// uika compares an old and a new set of libraries. Here the old is what the job was built with, and the new is what it runs with.
// Given one tiny JAR as both it can find nothing, and only scans the class path.
func (s subject) uika() ([]command, error) {
	program, err := findPeer("FLINKVET_BENCH_UIKA", "uika")
	if program == "" {
		return nil, err
	}
	own, tiny := filepath.Join(s.dir, "own-classes.jar"), filepath.Join(s.dir, "tiny.jar")
	libraries, err := s.job.libraries()
	if err := errors.Join(err, zipFolder(own, filepath.Join(s.job.project(), "target", "classes")), writeJAR(tiny, "tiny", 1)); err != nil {
		return nil, err
	}
	all := append(slices.Clone(s.classPath), s.job.jar)
	scan := slices.Concat(words(program, "check", "--app", own, "--jdk-release", strconv.Itoa(s.job.java), "--classpath", own), each("--classpath", all))
	compare := slices.Concat(words("--fail-on", "reachable", "--old", s.alone), each("--new", all))
	return []command{
		{name: uikaCheck, words: slices.Concat(scan, each("--old", libraries), compare)},
		{name: uikaAlone, words: slices.Concat(scan, compare)},
		{name: uikaScan, words: slices.Concat(scan, words("--old", tiny, "--new", tiny))},
	}, nil
}

func each(flag string, values []string) []string {
	var flags []string
	for _, value := range values {
		flags = append(flags, flag, value)
	}
	return flags
}

// libraries lists the JARs of the job's tree that the local repository holds, less those for tests.
func (j job) libraries() ([]string, error) {
	graphs, err := tree.ReadFile(j.tree())
	if err != nil {
		return nil, err
	}
	loader, err := pom.Open(j.pom, pom.Options{})
	if err != nil {
		return nil, err
	}
	var jars []string
	for _, node := range graphs[0].Artifacts() {
		jar := loader.Repository().Path(node.Coordinates)
		if node.Scope != "test" && filepath.Ext(jar) == ".jar" && loader.Repository().Has(node.Coordinates) {
			jars = append(jars, jar)
		}
	}
	return jars, nil
}

// unzip inflates each JAR once. It takes several archives only as a pattern, so they are linked into one folder.
func (s subject) unzip() ([]command, error) {
	program, err := findPeer("FLINKVET_BENCH_UNZIP", "unzip")
	if program == "" {
		return nil, err
	}
	links := filepath.Join(s.dir, "links")
	err = errors.Join(os.Mkdir(links, 0o755), os.Symlink(s.job.jar, filepath.Join(links, "job.jar")))
	for i, jar := range s.classPath {
		err = errors.Join(err, os.Symlink(jar, filepath.Join(links, fmt.Sprintf("cluster-%d.jar", i))))
	}
	return []command{
		{unzipAll, links, words(program, "-tq", "*.jar")},
		{unzipCluster, links, words(program, "-tq", "cluster-*.jar")},
	}, err
}
