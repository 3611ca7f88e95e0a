// Package pomtest writes Maven projects and local repositories for tests.
package pomtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"flinkvet/pom"
)

// Tag wraps XML in the elements of a path such as "build/plugins".
func Tag(path string, body ...string) string {
	name, rest, nested := strings.Cut(path, "/")
	if nested {
		body = []string{Tag(rest, body...)}
	}
	return "<" + name + ">" + strings.Join(body, "") + "</" + name + ">"
}

// ID writes "group:artifact[:version[:scope]]" as elements, leaving out empty parts.
func ID(id string) string {
	var xml string
	for i, part := range strings.Split(id, ":") {
		if part != "" {
			xml += Tag([]string{"groupId", "artifactId", "version", "scope"}[i], part)
		}
	}
	return xml
}

// Artifact reads "group:artifact[:version]".
func Artifact(id string) pom.Coordinates {
	parts := strings.Split(id+":", ":")
	return pom.Coordinates{Group: parts[0], Artifact: parts[1], Version: parts[2]}
}

// Project is a whole POM.
func Project(id string, body ...string) string {
	return Tag("project", Tag("modelVersion", "4.0.0"), ID(id), strings.Join(body, ""))
}

// Parent is a <parent>.
func Parent(id string) string { return Tag("parent", ID(id)) }

// Dep is a <dependency>.
func Dep(id string, more ...string) string { return Tag("dependency", ID(id), strings.Join(more, "")) }

// Deps is a <dependencies>. Each item is XML, or an ID.
func Deps(items ...string) string {
	var xml string
	for _, item := range items {
		if !strings.HasPrefix(item, "<") {
			item = Dep(item)
		}
		xml += item
	}
	return Tag("dependencies", xml)
}

// Managed is a <dependencyManagement>.
func Managed(items ...string) string { return Tag("dependencyManagement", Deps(items...)) }

// Import is the managed entry that imports a BOM.
func Import(id string) string { return Dep(id+":import", Tag("type", "pom")) }

// Excluding is an <exclusions> with one item.
func Excluding(id string) string { return Tag("exclusions/exclusion", ID(id)) }

// Shade is the shade <plugin>, with one execution.
func Shade(configuration ...string) string {
	return Tag("plugin", ID(":"+pom.ShadePlugin), Tag("executions/execution", Tag("goals/goal", "shade"), Tag("configuration", configuration...)))
}

// Plugins is a <build> with plugins.
func Plugins(plugins ...string) string { return Tag("build/plugins", plugins...) }

// Workspace is a project's folder and a local repository of its own.
type Workspace struct {
	Dir     string
	Options pom.Options
	t       testing.TB
}

// New returns an empty workspace.
func New(t testing.TB) *Workspace {
	t.Helper()
	root := t.TempDir()
	w := &Workspace{Dir: filepath.Join(root, "my job"), t: t}
	w.Options = pom.Options{Repository: filepath.Join(root, "repository"), Settings: w.Write("../settings.xml", "<settings/>")}
	return w
}

// Path returns the path of a file of the project.
func (w *Workspace) Path(name string) string { return filepath.Join(w.Dir, filepath.FromSlash(name)) }

// Write writes a file of the project, and returns its path.
func (w *Workspace) Write(name, content string) string { return w.write(w.Path(name), content) }

func (w *Workspace) write(path, content string) string {
	w.t.Helper()
	Check(w.t, os.MkdirAll(filepath.Dir(path), 0o750))
	Check(w.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Install puts an artifact's POM and an empty JAR into the repository.
func (w *Workspace) Install(id string, body ...string) {
	c, repository := Artifact(id), pom.Repository(w.Options.Repository)
	w.write(repository.Path(c.POM()), Project(id, body...))
	folder := filepath.Dir(filepath.Dir(w.write(repository.Path(c), "")))
	versions := "<version>" + strings.Join(repository.Versions(c), "</version><version>") + "</version>"
	w.write(filepath.Join(folder, "maven-metadata-local.xml"), Tag("metadata", ID(c.Name()), Tag("versioning/versions", versions)))
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless two values print alike.
func Equal(t testing.TB, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}

// Mentions fails the test unless a value, such as an error, prints with these words in it.
func Mentions(t testing.TB, got any, words string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), words) {
		t.Errorf("got:\n%v\nwant it to mention: %s", got, words)
	}
}

// Maven runs mvn in a folder.
func Maven(t testing.TB, dir string, arguments ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "mvn", append([]string{"-B", "-q"}, arguments...)...)
	command.Dir, command.Env = dir, append(os.Environ(), "MAVEN_OPTS="+os.Getenv("MAVEN_OPTS")+" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("mvn %v: %v\n%s", arguments, err, output)
	}
}
