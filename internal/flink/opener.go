package flink

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"flinkvet/internal/parallel"
	"flinkvet/jarscan"
)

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
	parallel.Each(len(paths), func(i int) { _, _ = o.source(paths[i]) })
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
