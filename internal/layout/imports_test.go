// Package layout_test holds the repository to the layout that docs/architecture.md describes.
package layout_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// order lists the product's packages. Each may import only those before it.
var order = strings.Fields(`
	internal/textfile internal/shellword internal/parallel internal/atomicfile
	jarscan/classfile jarscan pom pom/tree pom/resolve pom/edit internal/sqltext internal/logs
	internal/link internal/flink internal/flink/stock internal/snapshot internal/unpack internal/operator
	conflicts conflicts/build conflicts/analysis conflicts/remedy conflicts/rules conflicts/advice conflicts/verdict
	conflicts/diagnose conflicts/why conflicts/fleet
	internal/report internal/settings internal/progress conflicts/manual
	internal/inputs internal/cli cmd/flinkvet`)

// strangers holds, by prefix, the packages that must not know of each other even where the order would let them.
var strangers = map[string][]string{
	"pom":            {"jarscan"},
	"internal/link":  {"pom"},
	"internal/flink": {"pom"},
}

// support holds the prefixes of the packages that serve tests and benchmarks, and are no part of the product.
var support = []string{"bench", "e2e", "internal/javatest", "internal/scenarios", "conflicts/internal", "pom/internal"}

func hasPrefix(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// imports returns the module's own packages that each of its packages imports outside its tests.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	root := filepath.Join("..", "..")
	found := map[string][]string{}
	err := filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == root {
			return err
		}
		if name := entry.Name(); name == "testdata" || name == "bin" || name == "dist" || strings.HasPrefix(name, ".") {
			return filepath.SkipDir
		}
		if pkg, _ := build.ImportDir(dir, 0); len(pkg.GoFiles) > 0 {
			name := filepath.ToSlash(strings.TrimPrefix(dir, root+string(filepath.Separator)))
			found[name] = nil
			for _, imported := range pkg.Imports {
				if own, ok := strings.CutPrefix(imported, "flinkvet/"); ok {
					found[name] = append(found[name], own)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestImportsGoOneWay(t *testing.T) {
	packages := imports(t)
	for _, name := range order {
		if _, ok := packages[name]; !ok {
			t.Errorf("%s is listed but does not exist", name)
		}
	}
	for name, imported := range packages {
		place := slices.Index(order, name)
		if place < 0 {
			if !hasPrefix(name, support) {
				t.Errorf("%s has no place in the order", name)
			}
			continue
		}
		for _, other := range imported {
			if !slices.Contains(order[:place], other) {
				t.Errorf("%s imports %s, which does not come before it", name, other)
			}
			for prefix, unknown := range strangers {
				if strings.HasPrefix(name, prefix) && hasPrefix(other, unknown) {
					t.Errorf("%s must know nothing of %s", name, other)
				}
			}
		}
	}
}
