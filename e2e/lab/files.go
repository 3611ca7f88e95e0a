package lab

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func emptyDir(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o755)
}

// writeFiles writes each text at its slash-separated path under dir.
func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func writeStream(path string, mode fs.FileMode, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// share puts a file at a second path. JARs are large and never edited in place, so they are hard-linked where that works.
func share(source, target string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	// Writing over an earlier link would change every copy of that JAR.
	if err := os.RemoveAll(target); err != nil {
		return err
	}
	if filepath.Ext(source) == ".jar" && os.Link(source, target) == nil {
		return nil
	}
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return writeStream(target, info.Mode().Perm(), file)
}

func shareTree(source, target string) error {
	return fs.WalkDir(os.DirFS(source), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(filepath.Join(target, name), 0o755)
		}
		return share(filepath.Join(source, name), filepath.Join(target, name))
	})
}

// findFiles lists the files under dir that have one of the extensions, in lexical order.
func findFiles(dir string, extensions ...string) ([]string, error) {
	var found []string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && slices.Contains(extensions, filepath.Ext(path)) {
			found = append(found, path)
		}
		return err
	})
	return found, err
}

// stamped reports whether dir was finished from inputs with this digest.
func stamped(dir, digest string) bool {
	stamp, err := os.ReadFile(filepath.Join(dir, "stamp"))
	return err == nil && string(stamp) == digest
}

func stamp(dir, digest string) error {
	return writeFiles(dir, map[string]string{"stamp": digest})
}
