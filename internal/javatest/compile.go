// Package javatest gives tests real class files and JARs, made from Java source text.
package javatest

import (
	"bufio"
	_ "embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// Unit is what one run of javac compiles.
type Unit struct {
	// Sources each hold one package's code, with any number of public classes.
	Sources   []string
	ClassPath []Files
	Release   int // 8 if zero
}

// Compile returns the class files of sources that need nothing but Java 8.
func Compile(t testing.TB, sources ...string) Files {
	t.Helper()
	return Unit{Sources: sources}.Compile(t)
}

// Compile returns the unit's class files. All calls in a test binary share one JVM, so only the first is slow.
func (u Unit) Compile(t testing.TB) Files {
	t.Helper()
	folder := t.TempDir()
	output := filepath.Join(folder, "classes")
	must(t, os.Mkdir(output, 0o755))
	for i, source := range u.Sources {
		must(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("Source%d.java", i)), []byte(source), 0o644))
	}
	classPath := []string{output}
	for i, files := range u.ClassPath {
		classPath = append(classPath, files.WriteJar(t, filepath.Join(folder, fmt.Sprintf("library%d.jar", i))))
	}
	request := []string{
		folder, "-d", output, "-proc:none", "-Xlint:-options", "--release", strconv.Itoa(max(u.Release, 8)),
		"-cp", strings.Join(classPath, string(os.PathListSeparator)),
	}
	if !shared.compile(t, request) {
		log, _ := os.ReadFile(filepath.Join(folder, "log"))
		t.Fatalf("javac failed:\n%s", log)
	}
	files, classes := Files{}, os.DirFS(output)
	must(t, fs.WalkDir(classes, ".", func(name string, item fs.DirEntry, err error) error {
		if err == nil && !item.IsDir() {
			files[name], err = fs.ReadFile(classes, name)
		}
		return err
	}))
	return files
}

//go:embed Compiler.java
var compilerSource []byte

// compiler is a JVM that ends when its input does, that is, with the test binary.
type compiler struct {
	mutex    sync.Mutex
	requests io.Writer
	answers  *bufio.Scanner
}

var shared compiler

func (c *compiler) compile(t testing.TB, request []string) bool {
	t.Helper()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.answers == nil {
		c.start(t)
	}
	_, err := fmt.Fprintln(c.requests, strings.Join(request, "\t"))
	must(t, err)
	for c.answers.Scan() {
		if answer := c.answers.Text(); answer == "ok" || answer == "failed" {
			return answer == "ok"
		}
		t.Log(c.answers.Text())
	}
	t.Fatal("the compiler's JVM ended; the tests need a JDK of release 11 or later")
	return false
}

func (c *compiler) start(t testing.TB) {
	t.Helper()
	source := filepath.Join(t.TempDir(), "Compiler.java")
	must(t, os.WriteFile(source, compilerSource, 0o644))
	java := exec.Command(Tool(t, "java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto", source)
	requests, err := java.StdinPipe()
	must(t, err)
	answers, err := java.StdoutPipe()
	must(t, err)
	java.Stderr = java.Stdout
	must(t, java.Start())
	c.requests, c.answers = requests, bufio.NewScanner(answers)
}

// Home returns the folder of the JDK: $JAVA_HOME, or else the one whose javac is on PATH.
func Home(t testing.TB) string {
	t.Helper()
	if home := os.Getenv("JAVA_HOME"); home != "" {
		return home
	}
	javac, err := exec.LookPath("javac")
	if err == nil {
		javac, err = filepath.EvalSymlinks(javac)
	}
	if err != nil {
		t.Fatalf("the tests need a JDK; set JAVA_HOME: %v", err)
	}
	return filepath.Dir(filepath.Dir(javac))
}

// Tool returns the path of one of the JDK's commands.
func Tool(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(Home(t), "bin", name)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
