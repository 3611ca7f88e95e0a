package snapshot

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"flinkvet/internal/flink"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func take(t testing.TB, inst *flink.Installation) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, Write(&file, inst))
	return file.Bytes()
}

func save(t testing.TB, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "prod.flinkvet")
	must(t, os.WriteFile(path, data, 0o600))
	return path
}
