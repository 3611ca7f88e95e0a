package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

func writeFile(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o644)
}

func copyFile(source, target string) error {
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	return writeFile(target, data)
}

func megabytes(files ...string) float64 {
	var total int64
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			total += info.Size()
		}
	}
	return float64(total) / megabyte
}

// readFolder returns the content of each file under dir, by slash-separated path.
func readFolder(dir string) (map[string][]byte, error) {
	content, folder := map[string][]byte{}, os.DirFS(dir)
	return content, fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content[file], err = fs.ReadFile(folder, file)
		}
		return err
	})
}

func writeZip(file string, content map[string][]byte) error {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, entry := range slices.Sorted(maps.Keys(content)) {
		w, err := archive.Create(entry)
		if err == nil {
			_, err = w.Write(content[entry])
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), writeFile(file, data.Bytes()))
}

func zipFolder(file, dir string) error {
	content, err := readFolder(dir)
	if err != nil {
		return err
	}
	return writeZip(file, content)
}

// writeTarball writes a gzipped archive that holds the files of dir under the prefix.
func writeTarball(file, prefix, dir string) error {
	content, err := readFolder(dir)
	if err != nil {
		return err
	}
	var data bytes.Buffer
	compressor := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressor)
	for _, entry := range slices.Sorted(maps.Keys(content)) {
		err := archive.WriteHeader(&tar.Header{Name: path.Join(prefix, entry), Mode: 0o644, Size: int64(len(content[entry]))})
		if err == nil {
			_, err = archive.Write(content[entry])
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressor.Close(), writeFile(file, data.Bytes()))
}

// writeImage saves a container image whose one layer has the installation where Flink's own images do.
func writeImage(file, home string) error {
	if err := writeTarball(file+".layer", "opt/flink", home); err != nil {
		return err
	}
	layer, err := tarball.LayerFromFile(file + ".layer")
	if err != nil {
		return err
	}
	image, err := mutate.AppendLayers(empty.Image, layer)
	if err != nil {
		return err
	}
	return tarball.WriteToFile(file, name.MustParseReference("flink:bench"), image)
}
