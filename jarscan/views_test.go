package jarscan

import (
	"reflect"
	"strings"
	"testing"

	"flinkvet/internal/javatest"
	"flinkvet/jarscan/classfile"
)

func sourceOf(t *testing.T, pairs ...string) Source {
	archive, err := fromBytes(zipOf(t, "", pairs...))
	must(t, err)
	return archive
}

func classOf(t testing.TB, source Source, name string) *classfile.Class {
	t.Helper()
	entry, ok := source.Find(ClassKey(name))
	if !ok {
		t.Fatalf("%s is absent", name)
	}
	class, err := source.Class(entry)
	must(t, err)
	return class
}

func TestMultiRelease(t *testing.T) {
	jar := func(manifest string) Source {
		return sourceOf(t, ManifestName, manifest, "A.class", "base", "META-INF/versions/11/A.class", "11", "META-INF/versions/9/A.class", "9",
			"META-INF/versions/21/A.class", "21", "META-INF/versions/9/META-INF/services/S", "x")
	}
	for release, want := range map[int]string{8: "base", 9: "9", 10: "9", 17: "11", 25: "21"} {
		wantFile(t, ForJava(jar("Multi-Release: TRUE\r\n"), release), "A.class", want)
	}
	wantFile(t, ForJava(jar("Multi-Release: true\n"), 17), ServicesFolder+"S", absent)
	wantFile(t, ForJava(jar("Manifest-Version: 1.0\n"), 17), "A.class", "base")
}

func TestFolderAndJarAgree(t *testing.T) {
	files := javatest.Compile(t, `package a; public class A {}`).With("a/notes.txt", "text")
	var entries []Entry
	for _, path := range []string{files.WriteFolder(t, t.TempDir()), files.Jar(t, "a.jar")} {
		source, err := Open(path)
		must(t, err)
		wantFile(t, source, "a/notes.txt", "text")
		if first, second := classOf(t, source, "a/A"), classOf(t, source, "a/A"); first.Name != "a/A" || first != second {
			t.Errorf("%s: got %p and %p", path, first, second)
		}
		entry, _ := source.Find(ClassKey("a/A"))
		entries = append(entries, entry)
	}
	if !entries[0].SameContent(entries[1]) {
		t.Errorf("got %+v", entries)
	}
}

func TestFilterAndAssemble(t *testing.T) {
	source := sourceOf(t, "a", "1", "b", "2")
	filtered := Filter(source, func(e Entry) bool { return e.Name == "b" })
	wantFile(t, filtered, "a", absent)
	wantFile(t, filtered, "b", "2")
	var renamed Assembly
	renamed.AddAll(source, func(string) string { return "c" })
	wantFile(t, renamed.Source(), "c", "2")
}

func TestRelocate(t *testing.T) {
	source := FromFiles(javatest.Compile(t, `package lib; public class L {}`, `package job; public class J extends lib.L {}`).With("lib/data", "d"))
	moved := Relocate(source, func(path string) string { return strings.Replace(path, "lib/", "shaded/lib/", 1) })
	wantFile(t, moved, "lib/L.class", absent)
	wantFile(t, moved, "shaded/lib/data", "d")
	if name, super := classOf(t, moved, "shaded/lib/L").Name, classOf(t, moved, "job/J").Super; name != "shaded/lib/L" || super != name {
		t.Errorf("got %s and %s", name, super)
	}
	if super := classOf(t, source, "job/J").Super; super != "lib/L" {
		t.Errorf("the original now extends %s", super)
	}
}

func TestOverlapsPairEachCopyWithTheFirst(t *testing.T) {
	notClasses := []string{"module-info.class", "", "p/package-info.class", "", "META-INF/versions/9/A.class", "", "LICENSE", ""}
	got := Overlaps([]Source{
		sourceOf(t, append(notClasses, "A.class", "1", "B.class", "1")...),
		sourceOf(t, append(notClasses, "A.class", "1", "B.class", "2", "C.class", "1")...),
		sourceOf(t, "A.class", "3", "C.class", "1", "D.class", "1"),
	})
	want := []Overlap{{0, 1, []string{"A"}, []string{"B"}}, {0, 2, nil, []string{"A"}}, {1, 2, []string{"C"}, nil}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
