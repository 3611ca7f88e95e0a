package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestByteOrderMarkDecides(t *testing.T) {
	for data, want := range map[string]string{
		"aé": "aé", "\xEF\xBB\xBFaé": "aé", "\xFF\xFEa\x00\xE9\x00": "aé", "\xFE\xFF\x00a\x00\xE9": "aé",
		"": "", "a": "a", "\xD7\xF7\r\n": "\xD7\xF7\r\n",
	} {
		if got, err := Decode([]byte(data)); err != nil || got != want {
			t.Errorf("%q: got %q, %v", data, got, err)
		}
	}
}

func TestLimit(t *testing.T) {
	const limit = 1 << 20
	path := filepath.Join(t.TempDir(), "big")
	if err := os.WriteFile(path, make([]byte, limit+1), 0o644); err != nil {
		t.Fatal(err)
	}
	if text, err := Read(path, limit+1); err != nil || len(text) != limit+1 {
		t.Errorf("at the limit: %d bytes, %v", len(text), err)
	}
	if _, err := Read(path, limit); err == nil || err.Error() != path+": larger than the limit of 1 MiB" {
		t.Errorf("past the limit: %v", err)
	}
}

func TestErrorsNameTheFileOnce(t *testing.T) {
	folder := t.TempDir()
	for path, missing := range map[string]bool{filepath.Join(folder, "absent"): true, folder: false} {
		if _, err := Read(path, 10); err == nil || strings.Count(err.Error(), path) != 1 || errors.Is(err, fs.ErrNotExist) != missing {
			t.Errorf("got %v", err)
		}
	}
}
