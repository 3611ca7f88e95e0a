package jarscan

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"flinkvet/internal/textfile"
	"flinkvet/jarscan/classfile"
)

// directory is a folder on a class path.
type directory struct {
	Index
	root  string
	cache ClassCache
}

func openDirectory(root string) (Source, error) {
	var entries []Entry
	files := os.DirFS(root)
	err := fs.WalkDir(files, ".", func(name string, item fs.DirEntry, err error) error {
		if err != nil || item.IsDir() {
			return err
		}
		info, err := fs.Stat(files, name)
		if err != nil || !info.Mode().IsRegular() {
			return nil //nolint:nilerr // A dangling link is no resource to the JVM either.
		}
		if len(entries) == MaxEntries {
			return fmt.Errorf("it has more than the limit of %d entries", MaxEntries)
		}
		entry := Entry{Name: name, Size: uint32(min(info.Size(), math.MaxUint32)), Slot: uint32(len(entries))}
		// Only classes are compared. Other files here are configuration, whose content is nobody's business.
		if strings.HasSuffix(name, ".class") {
			data, err := textfile.ReadBytes(filepath.Join(root, name), MaxClassSize)
			if err != nil {
				return err
			}
			entry.CRC = crc32.ChecksumIEEE(data)
		}
		entries = append(entries, entry)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &directory{Index: NewIndex(entries), root: root}, nil
}

func (d *directory) Read(entry Entry) ([]byte, error) {
	return textfile.ReadBytes(filepath.Join(d.root, filepath.FromSlash(d.entries[entry.Slot].Name)), sizeLimit(entry.Name))
}

func (d *directory) Class(entry Entry) (*classfile.Class, error) { return d.cache.parse(d, entry) }
