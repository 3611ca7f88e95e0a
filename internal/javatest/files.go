package javatest

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Files is the content of a JAR by entry name. It can be passed to jarscan.FromFiles.
type Files map[string][]byte

// Merge joins sets of files. Of two files with one name the later stays.
func Merge(sets ...Files) Files {
	merged := Files{}
	for _, files := range sets {
		maps.Copy(merged, files)
	}
	return merged
}

// With returns a copy that also holds a text file.
func (f Files) With(name, text string) Files { return Merge(f, Files{name: []byte(text)}) }

// Zip returns the files as an archive. Equal files give equal bytes.
func (f Files) Zip(t testing.TB) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		entry, err := archive.Create(name)
		must(t, err)
		_, err = entry.Write(f[name])
		must(t, err)
	}
	must(t, archive.Close())
	return data.Bytes()
}

// WriteJar writes the files as a JAR at path, making its folder, and returns path.
func (f Files) WriteJar(t testing.TB, path string) string {
	t.Helper()
	Files{filepath.Base(path): f.Zip(t)}.WriteFolder(t, filepath.Dir(path))
	return path
}

// Jar writes the files as a JAR in a temporary folder, and returns its path.
func (f Files) Jar(t testing.TB, name string) string {
	t.Helper()
	return f.WriteJar(t, filepath.Join(t.TempDir(), name))
}

// WriteFolder writes the files below folder, and returns folder.
func (f Files) WriteFolder(t testing.TB, folder string) string {
	t.Helper()
	for name, data := range f {
		path := filepath.Join(folder, filepath.FromSlash(name))
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, data, 0o644))
	}
	return folder
}
