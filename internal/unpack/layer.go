package unpack

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// layer is a tar stream, perhaps compressed, that can be read more than once.
type layer struct {
	open func() (io.ReadCloser, error)
}

func decompress(r io.Reader) (stream io.ReadCloser, compressed bool, err error) {
	buffered := bufio.NewReaderSize(r, 256<<10)
	magic, _ := buffered.Peek(4)
	switch {
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		stream, err = gzip.NewReader(buffered)
		return stream, true, err
	case bytes.Equal(magic, []byte{0x28, 0xb5, 0x2f, 0xfd}):
		decoder, err := zstd.NewReader(buffered)
		if err != nil {
			return nil, true, err
		}
		return decoder.IOReadCloser(), true, nil
	}
	return io.NopCloser(buffered), false, nil
}

// visitor is called for each entry of a layer, with its number and content.
type visitor func(index int, header *tar.Header, content io.Reader) error

// each reads the layer to its very end, where checksums are compared.
func (l *layer) each(ctx context.Context, visit visitor) error {
	raw, err := l.open()
	if err != nil {
		return err
	}
	defer func() { _ = raw.Close() }()
	stream, _, err := decompress(raw)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	if err := eachEntry(ctx, stream, visit); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, io.LimitReader(stream, MaxMetadataSize))
	return err
}

func eachEntry(ctx context.Context, stream io.Reader, visit visitor) error {
	archive := tar.NewReader(stream)
	for index := 0; ctx.Err() == nil; index++ {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, tar.ErrHeader):
			return errors.New("not a tar archive, or a damaged one")
		case err != nil && !errors.Is(err, tar.ErrInsecurePath): // No name is ever used as a path of this machine.
			return err
		}
		if err := visit(index, header, archive); err != nil {
			return err
		}
	}
	return ctx.Err()
}

const whiteout, opaqueWhiteout = ".wh.", ".wh..wh..opq"

// builder lays layers over each other.
type builder struct {
	*store
	root  *node
	level int
}

// add enters one entry in the tree, and returns the blob of a regular file.
func (b *builder) add(header *tar.Header) (*blob, error) {
	if len(header.Name) > MaxNameLength || len(header.Linkname) > MaxNameLength {
		return nil, fmt.Errorf("it holds a name of more than %d bytes", MaxNameLength)
	}
	if b.scanned += min(header.Size, MaxUnpackedSize+1); b.scanned > MaxUnpackedSize {
		return nil, fmt.Errorf("it unpacks to more than the limit of %d GiB", MaxUnpackedSize>>30)
	}
	folder, name := path.Split(path.Clean("/" + header.Name))
	dir := b.folder(folder)
	if b.entries++; b.entries > MaxEntries || b.folders > MaxFolders {
		return nil, fmt.Errorf("it holds more than the limit of %d entries or %d folders", MaxEntries, MaxFolders)
	}
	name = strings.Clone(name) // The tree need not keep the whole path.
	entry := &node{parent: dir, layer: b.level}
	switch hidden, isWhiteout := strings.CutPrefix(name, whiteout); {
	case name == "":
		return nil, nil
	case name == opaqueWhiteout:
		dir.hideLower(b.level)
		return nil, nil
	case isWhiteout:
		if old := dir.children[hidden]; old != nil && old.layer < b.level {
			delete(dir.children, hidden)
		}
		return nil, nil
	case header.Typeflag == tar.TypeDir && dir.children[name].isDir():
		dir.children[name].layer = b.level
		return nil, nil
	case header.Typeflag == tar.TypeDir:
		entry.children = map[string]*node{}
		b.folders++
	case header.Typeflag == tar.TypeSymlink:
		entry.link = header.Linkname
	case header.Typeflag == tar.TypeLink:
		if target := b.root.entry("/" + header.Linkname); target != nil {
			entry.data, entry.link = target.data, target.link
		}
	case header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeGNUSparse:
		entry.data = &blob{size: header.Size}
		dir.children[name] = entry
		return entry.data, nil
	}
	dir.children[name] = entry
	return nil, nil
}

// folder returns the folder at a path, and makes those that the archive only implies.
func (b *builder) folder(name string) *node {
	dir := b.root
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' }) {
		next := dir.find(part)
		if !next.isDir() {
			next = &node{parent: dir, children: map[string]*node{}}
			dir.children[strings.Clone(part)] = next
			b.folders++
		}
		dir, next.layer = next, b.level
	}
	return dir
}

// apply lays a layer over the tree, and saves at once the files that wanted picks.
func (b *builder) apply(l *layer, wanted func(name string) bool) error {
	b.level++
	return l.each(b.ctx, func(index int, header *tar.Header, content io.Reader) error {
		data, err := b.add(header)
		if data == nil {
			return err
		}
		if data.layer, data.index = l, index; wanted(path.Clean("/" + header.Name)) {
			return b.save(data, content)
		}
		return nil
	})
}

// likelyRead guesses from its name whether a file will be needed. A wrong no costs a second reading of its layer.
func likelyRead(name string) bool {
	if strings.HasSuffix(name, ".jar") {
		for _, folder := range []string{"/examples/", "/site-packages/", "/dist-packages/", "/.m2/", "/.gradle/"} {
			if strings.Contains(name, folder) {
				return false
			}
		}
		return !strings.HasSuffix(path.Dir(name), "/bin") && !strings.HasSuffix(name, "/jrt-fs.jar")
	}
	return strings.HasSuffix(name, "/lib/modules") || isConfigFile(path.Base(name)) || isSiteFile(name)
}

func isConfigFile(name string) bool { return name == "flink-conf.yaml" || name == "config.yaml" }
func isSiteFile(name string) bool   { return strings.HasSuffix(name, "-site.xml") }
func isJar(name string) bool        { return strings.HasSuffix(name, ".jar") }
