package lab

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// serveIndex points the lab at a Python index whose packages of release 1.20.1 hold these empty files.
func serveIndex(t *testing.T, members ...string) Lab {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/files/p-1.20.1.tar.gz" {
			_, _ = fmt.Fprint(w, `<a href="../../files/p-1.20.10.tar.gz">p</a> <a href="../../files/p-1.20.1.tar.gz#sha256=0">p</a>`)
		} else if err := writeArchive(w, members); err != nil {
			t.Log(err)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("PIP_INDEX_URL", server.URL+"/simple")
	t.Setenv("FLINKVET_LAB", t.TempDir())
	l, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func writeArchive(w io.Writer, members []string) error {
	deflated := gzip.NewWriter(w)
	archive := tar.NewWriter(deflated)
	for _, name := range members {
		if err := archive.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeReg}); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), deflated.Close())
}

func TestFlinkComesFromThePythonIndex(t *testing.T) {
	l := serveIndex(t, "p/deps/lib/flink-dist.jar", "p/deps/examples/count.jar", "p/pyflink/stray.jar")
	home, err := l.FlinkHome(t.Context(), "1.20.1")
	if err != nil {
		t.Fatal(err)
	}
	if jars, err := findFiles(home, ".jar"); !slices.Equal(jars, []string{filepath.Join(home, "lib", "flink-dist.jar")}) {
		t.Errorf("got %v, %v", jars, err)
	}
}

func TestAFailedDownloadLeavesNoInstallation(t *testing.T) {
	l := serveIndex(t, "p/deps/lib/flink-dist.jar", "p/deps/lib/../../escaped.jar")
	for version, complaint := range map[string]string{"1.20.1": "outside the installation", "1.20.2": "no such release", "latest": "not a Flink release"} {
		_, err := l.FlinkHome(t.Context(), version)
		if err == nil || !strings.Contains(err.Error(), complaint) || exists(l.path("flink", version)) {
			t.Errorf("%s: got %v, want %q and no folder", version, err, complaint)
		}
	}
}
