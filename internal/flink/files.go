package flink

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"flinkvet/internal/parallel"
	"flinkvet/internal/textfile"
	"flinkvet/jarscan"
)

// MaxFiles limits the files under a folder of JARs.
const MaxFiles = 100_000

func isJar(name string) bool { return strings.HasSuffix(name, ".jar") }

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// jarsUnder lists the JARs at any depth, relative to dir and with slashes. Like find, it enters no linked subfolder.
func jarsUnder(dir string) ([]string, error) {
	if !isDir(dir) {
		return nil, nil
	}
	var names []string
	seen := 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Join(dir, name), textfile.Cause(err))
		}
		if seen++; seen > MaxFiles {
			return fmt.Errorf("%s: more than %d files", dir, MaxFiles)
		}
		if !entry.IsDir() && isJar(name) {
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// LocalPath returns the file that a path or a URL names, and false if it is on another file system.
func LocalPath(location string) (string, bool) {
	scheme, rest, found := strings.Cut(location, ":")
	if !found || len(scheme) < 2 || strings.ContainsAny(scheme, `/\`) {
		return location, true
	}
	if scheme != "file" && scheme != "local" {
		return "", false
	}
	if decoded, err := url.PathUnescape(rest); err == nil {
		rest = decoded
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "//localhost"), "//")
	if drive := strings.TrimPrefix(rest, "/"); filepath.VolumeName(drive) != "" {
		rest = drive
	}
	return filepath.FromSlash(rest), true
}

// opener opens each file once, as the cluster's Java sees it.
type opener struct {
	open    func(path string) (jarscan.Source, error)
	release int
	// confinedTo is the folder, if any, that the manifests inside it may not lead out of.
	confinedTo string
	files      memo[string, func() (jarscan.Source, error)]
}

func newOpener(open func(string) (jarscan.Source, error), release int) *opener {
	if open == nil {
		open = jarscan.Open
	}
	return &opener{open: open, release: release}
}

func (o *opener) later(path string) func() (jarscan.Source, error) {
	return o.files.get(path, func() func() (jarscan.Source, error) {
		return sync.OnceValues(func() (jarscan.Source, error) {
			source, err := o.open(path)
			if err != nil {
				return nil, err
			}
			return forJava(source, o.release), nil
		})
	})
}

func (o *opener) source(path string) (jarscan.Source, error) { return o.later(path)() }

// prefetch opens files in parallel. A failure is met again by whoever asks for that file.
func (o *opener) prefetch(paths []string) {
	var group parallel.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, path := range paths {
		group.Go(func() error {
			_, _ = o.source(path)
			return nil
		})
	}
	_ = group.Wait()
}

// withManifestTargets returns a class path as the JVM searches it: each element once, and straight after it the
// existing files that its manifest's Class-Path names.
func (o *opener) withManifestTargets(paths []string) []string {
	o.prefetch(paths)
	var order []string
	seen := map[string]bool{}
	var visit func(path string)
	visit = func(path string) {
		identity, err := filepath.EvalSymlinks(path)
		if err != nil {
			identity = path
		}
		if seen[identity] {
			return
		}
		seen[identity] = true
		order = append(order, path)
		for _, target := range o.manifestTargets(path, filepath.Dir(identity)) {
			visit(target)
		}
	}
	for _, path := range paths {
		visit(path)
	}
	return order
}

func (o *opener) manifestTargets(path, base string) []string {
	source, err := o.source(path)
	if err != nil || isDir(path) {
		return nil
	}
	manifest, _ := jarscan.ReadManifest(source)
	var targets []string
	for reference := range strings.FieldsSeq(manifest.Get("Class-Path")) {
		if !strings.Contains(reference, ":") {
			reference = "file:" + reference
		}
		target, local := LocalPath(reference)
		if !filepath.IsAbs(target) {
			target = filepath.Join(base, target)
		}
		if o.confinedTo != "" && holds(o.confinedTo, path) && !holds(o.confinedTo, target) {
			continue
		}
		// Many libraries name ".", which would have whatever folder they lie in listed.
		if info, err := os.Stat(target); local && err == nil && info.IsDir() == strings.HasSuffix(reference, "/") && !holds(target, base) {
			targets = append(targets, target)
		}
	}
	return targets
}

// relativeTo returns the slashed path of a file inside dir.
func relativeTo(dir, path string) (string, bool) {
	dir, err := filepath.Abs(dir)
	path, err2 := filepath.Abs(path)
	name, err3 := filepath.Rel(dir, path)
	return filepath.ToSlash(name), errors.Join(err, err2, err3) == nil && filepath.IsLocal(name)
}

func holds(dir, path string) bool {
	_, inside := relativeTo(dir, path)
	return inside
}
