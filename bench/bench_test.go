package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"flinkvet/internal/javatest"
	"flinkvet/pom/tree"
)

func TestMain(m *testing.M) {
	serveStopwatch()
	m.Run()
}

func TestGeneratedClassesRunOnAJVM(t *testing.T) {
	jar := filepath.Join(t.TempDir(), "job.jar")
	if err := writeJAR(jar, "job", 20); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command(javatest.Tool(t, "java"), "-verbose:class", "-jar", jar).CombinedOutput()
	if loaded := strings.Count(string(output), " generated.job.Step"); err != nil || loaded != 20 {
		t.Errorf("loaded %d of 20 classes: %v", loaded, err)
	}
}

func TestGeneratedTreeHoldsEveryDependency(t *testing.T) {
	dir := t.TempDir()
	saved := filepath.Join(dir, "tree.txt")
	if err := writeProject(filepath.Join(dir, "project"), filepath.Join(dir, "repository"), saved, 11); err != nil {
		t.Fatal(err)
	}
	graphs, err := tree.ReadFile(saved)
	if err != nil {
		t.Fatal(err)
	}
	if found := len(graphs[0].Artifacts()); found != 11 || len(graphs[0].Problems) > 0 {
		t.Errorf("found %d of 11 dependencies, with the problems %q", found, graphs[0].Problems)
	}
}

func TestOnlyWorkThatWasDoneIsTimed(t *testing.T) {
	java := javatest.Tool(t, "java")
	quitter := javatest.Compile(t, `public class Quit { public static void main(String[] a) { System.exit(Integer.parseInt(a[0])); } }`).Jar(t, "quit.jar")
	medians, err := measure(t.Context(), t.TempDir(), []command{
		{name: "findings", words: words(java, "-cp", quitter, "Quit", "1")},
		{name: "refusal", words: words(java, "-cp", quitter, "Quit", "2")},
		{name: "absent", words: words(filepath.Join(t.TempDir(), "absent"))},
	}, 1)
	if s := medians["findings"]; len(medians) != 1 || s.Status != 1 || s.Wall == 0 || s.CPU == 0 || runtime.GOOS == "linux" && s.PeakBytes < megabyte {
		t.Errorf("measured %+v", medians)
	}
	if err == nil || !strings.Contains(err.Error(), "refusal: exit status 2") || !strings.Contains(err.Error(), "absent: ") {
		t.Errorf("the error is %v", err)
	}
}

func TestMedian(t *testing.T) {
	wall := func(s sample) time.Duration { return s.Wall }
	samples := []sample{{Wall: 900}, {Wall: 10}, {Wall: 30}, {Wall: 20}}
	if odd, even := median(samples[:3], wall), median(samples, wall); odd != 30 || even != 25 {
		t.Errorf("the medians are %d and %d, not 30 and 25", odd, even)
	}
}

func TestGoals(t *testing.T) {
	medians := map[string]sample{"ours": {Wall: time.Second, PeakBytes: 130e6}, "peer": {Wall: 4 * time.Second}}
	for _, c := range []struct {
		goal goal
		want string
	}{
		{goal{"ours", wallTime, 0.25, "peer"}, "| ours | wall time | peer | 0.25x | 0.25x | met |\n"},
		{goal{"ours", wallTime, 0.2, "peer"}, "| ours | wall time | peer | 0.25x | 0.2x | **missed** |\n"},
		{goal{"ours", peakMemory, 125, ""}, "| ours | peak memory | - | 130.00 MB | 125 MB | **missed** |\n"},
		{goal{"ours", wallTime, 1, "absent"}, ""},
		{goal{"failed", wallTime, 1, "peer"}, ""},
	} {
		if got := c.goal.row(medians); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestJobFromTheEnvironment(t *testing.T) {
	t.Chdir(t.TempDir())
	refused := func(text, want string) {
		t.Helper()
		if _, err := parseJob(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, not about %s", text, err, want)
		}
	}
	create := func(file string) {
		t.Helper()
		if err := os.WriteFile(file, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	const whole = "job.jar,pom.xml,1.20.1,17"
	refused("job.jar", "JAR,POM,FLINK,JAVA")
	refused("job.jar,pom.xml,1.20.1,new", "Java release")
	refused(whole, "job.jar")
	create("job.jar")
	create("pom.xml")
	refused(whole, "mvn dependency:tree")
	create("tree.txt")
	if j, err := parseJob(whole); err != nil || !filepath.IsAbs(j.jar) || j.flink != "1.20.1" || j.java != 17 {
		t.Errorf("read %+v, %v", j, err)
	}
}
