package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"flinkvet/internal/javatest"
)

// executable is the real command, built once for the tests that need a process of their own.
var executable string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "flinkvet-test-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	_ = os.Chmod(folder, 0o755) // One test runs it as another user.
	executable = filepath.Join(folder, "flinkvet")
	if output, err := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-o", executable, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	m.Run()
}

// site is a working directory with a tiny Flink, a job that runs, and a project whose job lacks a library.
type site struct {
	*testing.T
	dir string
	job javatest.Files
}

func newSite(t *testing.T) *site {
	t.Helper()
	classes := javatest.Compile(t, `package org.text; public class Words { public static void split() {} }`,
		`package com.acme; public class Job { public static void main(String[] a) {
			org.text.Words.split(); for (Runnable r : java.util.ServiceLoader.load(Runnable.class)) r.run(); } }`)
	s := &site{t, t.TempDir(), classes.With("META-INF/MANIFEST.MF", "Main-Class: com.acme.Job\n")}
	thin := javatest.Merge(s.job)
	delete(thin, libraryClass)
	javatest.Files{
		dist:                                    javatest.Files{}.With("LICENSE", "").Zip(t),
		"job.jar":                               s.job.Zip(t),
		"app/target/app-1.jar":                  thin.Zip(t),
		"app/target/classes/com/acme/Job.class": thin["com/acme/Job.class"],
		".m2/repository/org/text/words/1/words-1.jar": javatest.Files{libraryClass: classes[libraryClass]}.Zip(t),
	}.With(".m2/repository/org/text/words/1/words-1.pom", project("words", "")).With("app/pom.xml", project("app", `
  <dependencies>
    <dependency><groupId>org.text</groupId><artifactId>words</artifactId><version>1</version><scope>provided</scope></dependency>
  </dependencies>
  <build><plugins><plugin>
    <artifactId>maven-shade-plugin</artifactId>
    <executions><execution><phase>package</phase><goals><goal>shade</goal></goals></execution></executions>
  </plugin></plugins></build>
`)).WriteFolder(t, s.dir)
	s.must(os.Chtimes(filepath.Join(s.dir, "app/pom.xml"), time.Time{}, time.Now().Add(-time.Hour))) // The JAR is not stale.
	return s
}

func project(artifact, body string) string {
	return "<project><groupId>org.text</groupId><artifactId>" + artifact + "</artifactId><version>1</version>" + body + "</project>"
}

// shell prepares a shell line in which flinkvet is the real command.
func (s *site) shell(line string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), "sh", "-c", line)
	cmd.Dir = s.dir
	cmd.Env = []string{
		"PATH=" + filepath.Dir(executable) + ":" + os.Getenv("PATH"), "HOME=" + s.dir, "TMPDIR=" + s.dir,
		"FLINK_HOME=flink", "JAVA_HOME=" + javatest.Home(s), "TERM=xterm",
	}
	return cmd
}

// ends runs a command, and demands its exit status and a text in its output. Trouble must take one line.
func (s *site) ends(cmd *exec.Cmd, status int, text string) {
	s.Helper()
	var stdout, stderr bytes.Buffer
	if cmd.Stderr = &stderr; cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	_ = cmd.Run()
	output := stdout.String() + stderr.String()
	if got := cmd.ProcessState.ExitCode(); got != status || !strings.Contains(output, text) || status == 2 && strings.Count(stderr.String(), "\n") != 1 {
		s.Errorf("%s: want exit status %d and %q, got %d and:\n%.2000s", cmd.Args[2], status, text, got, output)
	}
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}
