package jarscan

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"flinkvet/internal/javatest"
)

func TestAFolderIsListedThroughLinksButNotRoundACycle(t *testing.T) {
	base := javatest.Files{"classes/job/J.class": []byte("j"), "elsewhere/L.class": []byte("l")}.WriteFolder(t, t.TempDir())
	for link, target := range map[string]string{"classes/lib": "../elsewhere", "classes/job/up": "..", "classes/gone": "nowhere", "elsewhere/self": "."} {
		if err := os.Symlink(target, filepath.Join(base, link)); err != nil {
			t.Skip("no symbolic links:", err)
		}
	}
	folder, err := Open(filepath.Join(base, "classes"))
	must(t, err)
	var names []string
	for _, entry := range folder.Entries() {
		names = append(names, entry.Name)
	}
	if wantFile(t, folder, "lib/L.class", "l"); !slices.Equal(names, []string{"job/J.class", "lib/L.class"}) {
		t.Errorf("listed %v", names)
	}
}
