package scenarios

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"flinkvet/internal/javatest"
	"flinkvet/jarscan"
	"flinkvet/pom"
)

// imports are given to every source outside the stand-in for Flink, on the line of its package.
const imports = ` import java.util.*; import org.apache.flink.api.common.functions.*; import org.apache.flink.core.fs.*;` +
	` import org.apache.flink.streaming.api.environment.*; import org.apache.flink.connector.file.sink.*;` +
	` import org.apache.flink.table.api.*; import org.apache.flink.table.factories.*;`

// artifact is a section with Java source, and the JAR and POM that come of it.
type artifact struct {
	pom.Coordinates
	source  string
	options options
	standIn bool
}

// shelf holds what the cases of one scenario can use.
type shelf struct {
	artifacts []*artifact
	// files are put into each case's folder, and distribution is the script that lays out Flink.
	files        javatest.Files
	distribution string
}

func newShelf(t *testing.T, s scenario, standIn []scenario) *shelf {
	t.Helper()
	shelf := &shelf{files: javatest.Files{}}
	for _, from := range append([]scenario{s}, standIn...) {
		for _, section := range from.Files {
			words, options := splitOptions(strings.Fields(section.Name))
			switch id := strings.Split(words[0], ":"); {
			case caseHeader.MatchString(section.Name):
			case section.Name == "distribution":
				shelf.distribution = string(section.Data)
			case len(words) == 1 && len(id) == 3:
				c := pom.Coordinates{Group: id[0], Artifact: id[1], Version: id[2]}
				shelf.artifacts = append(shelf.artifacts, &artifact{c, string(section.Data), options, from.name != s.name})
			case len(words) == 1:
				shelf.files[section.Name] = section.Data
			default:
				t.Fatalf("%q is no artifact, file or case", section.Name)
			}
		}
	}
	return shelf
}

// find returns the first artifact that is named by "artifact" or "artifact:version".
func (s *shelf) find(t *testing.T, name string) *artifact {
	t.Helper()
	for _, a := range s.artifacts {
		if name == a.Artifact || name == a.Artifact+":"+a.Version {
			return a
		}
	}
	t.Fatalf("no section defines %s", name)
	return nil
}

// content returns the files of an artifact's JAR.
func (s *shelf) content(t *testing.T, a *artifact) javatest.Files {
	t.Helper()
	var classPath []string
	for _, spec := range slices.Concat(a.options["against"], a.options["needs"], a.options["embeds"]) {
		classPath = append(classPath, parseDependency(spec).name)
	}
	release, _ := strconv.Atoi(a.options.one("java"))
	parts := []javatest.Files{s.compile(t, a, release, s.contents(t, classPath))}
	return pack(append(parts, s.contents(t, a.options["embeds"])...), true)
}

func (s *shelf) contents(t *testing.T, names []string) []javatest.Files {
	t.Helper()
	var contents []javatest.Files
	for _, name := range names {
		contents = append(contents, s.content(t, s.find(t, name)))
	}
	return contents
}

var (
	packageLine = regexp.MustCompile(`(?m)^package [\w.]+;`)
	directive   = regexp.MustCompile(`(?m)^//(service|resource) (\S+) ?(.*)$`)
	// compiled saves javac the sources that several cases or scenarios share.
	compiled = map[string]javatest.Files{}
	flinkAPI javatest.Files
)

// compile returns an artifact's own classes and resources.
func (s *shelf) compile(t *testing.T, a *artifact, release int, classPath []javatest.Files) javatest.Files {
	t.Helper()
	unit, visible := javatest.Unit{Release: max(release, 8)}, pack(classPath, false)
	starts := packageLine.FindAllStringIndex(a.source, -1)
	for i, start := range starts {
		end := len(a.source)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		source := a.source[start[0]:end]
		if !a.standIn {
			source = strings.Replace(source, ";", ";"+imports, 1)
		}
		unit.Sources = append(unit.Sources, source)
	}
	key := fmt.Sprintf("%q %d %s", unit.Sources, unit.Release, visible)
	if compiled[key] == nil && len(starts) > 0 {
		if !a.standIn {
			visible = javatest.Merge(s.flinkAPI(t), visible)
		}
		unit.ClassPath = []javatest.Files{visible}
		compiled[key] = unit.Compile(t)
	}
	files := compiled[key].With(path.Join("META-INF/maven", a.Group, a.Artifact, "pom.properties"),
		fmt.Sprintf("groupId=%s\nartifactId=%s\nversion=%s\n", a.Group, a.Artifact, a.Version))
	for _, line := range directive.FindAllStringSubmatch(a.source, -1) {
		name := line[2]
		if line[1] == "service" {
			name = jarscan.ServicesFolder + name
		}
		files[name] = append(files[name], line[3]+"\n"...)
	}
	return files
}

func (s *shelf) flinkAPI(t *testing.T) javatest.Files {
	t.Helper()
	if flinkAPI == nil {
		var all javatest.Files
		for _, a := range s.artifacts {
			if a.standIn {
				all = javatest.Merge(all, s.content(t, a))
			}
		}
		flinkAPI = all
	}
	return flinkAPI
}

// pack joins JARs as shade does: the first of each name stays, unless it is a service file and those are merged.
func pack(parts []javatest.Files, mergeServices bool) javatest.Files {
	packed := javatest.Files{}
	for _, part := range parts {
		for name, data := range part {
			if _, taken := packed[name]; !taken || mergeServices && strings.HasPrefix(name, jarscan.ServicesFolder) {
				packed[name] = slices.Concat(packed[name], data)
			}
		}
	}
	return packed
}

// options are the words of the form key=value,value.
type options map[string][]string

func splitOptions(words []string) ([]string, options) {
	var plain []string
	found := options{}
	for _, word := range words {
		if key, values, ok := strings.Cut(word, "="); ok {
			found[key] = strings.Split(values, ",")
		} else {
			plain = append(plain, word)
		}
	}
	return plain, found
}

func (o options) one(key string) string { return cmp.Or(o[key]...) }
