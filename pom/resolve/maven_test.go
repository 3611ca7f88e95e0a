//go:build e2e

package resolve_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"flinkvet/pom"
	. "flinkvet/pom/internal/pomtest" //nolint:revive // A vocabulary for writing POMs.
	"flinkvet/pom/resolve"
	"flinkvet/pom/tree"
)

const dependencyPlugin = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"

func agreesWithMaven(t *testing.T, dir string, options pom.Options, arguments ...string) {
	t.Helper()
	Maven(t, dir, append(arguments, dependencyPlugin+":tree", "-DoutputFile=tree.txt")...)
	r, err := resolve.Open(dir, options)
	Check(t, err)
	modules, err := r.Modules()
	Check(t, err)
	for _, module := range modules {
		t.Run(module.Artifact, func(t *testing.T) {
			want, err := tree.ReadFile(filepath.Join(module.Dir, "tree.txt"))
			Check(t, err)
			got, err := r.Resolve(module.Dir)
			Check(t, err)
			Equal(t, got.Graph, want[0])
			Equal(t, got.Graph.Problems, want[0].Problems)
		})
	}
}

func TestFlinkReactorAgreesWithMaven(t *testing.T) {
	dir := t.TempDir()
	Check(t, os.CopyFS(dir, os.DirFS("testdata/orders")))
	agreesWithMaven(t, dir, pom.Options{})
}

func TestGeneratedProjectsAgreeWithMaven(t *testing.T) {
	// The user's repository serves the plugin, so that the generated artifacts stay out of it.
	Maven(t, t.TempDir(), dependencyPlugin+":help")
	user, err := resolve.Open(t.TempDir(), pom.Options{})
	Check(t, err)
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			w := New(t)
			g := generate(w, seed, 25+7*int(seed))
			var modules string
			for i := range 150 {
				g.module(fmt.Sprint("m", i), 2+i%8)
				modules += Tag("module", fmt.Sprint("m", i))
			}
			w.Write("pom.xml", Project("gen.job:all:1", Tag("packaging", "pom"), Tag("modules", modules)))
			settings := w.Write("../settings.xml", Tag("settings/mirrors/mirror",
				Tag("id", "user"), Tag("mirrorOf", "central"), Tag("url", "file:///"+filepath.ToSlash(string(user.Repository())))))
			agreesWithMaven(t, w.Dir, w.Options, "-s", settings, "-Dmaven.repo.local="+w.Options.Repository)
		})
	}
}
