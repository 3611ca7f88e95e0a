// Package textfile turns files as users save them into UTF-8.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader decodes r as its byte order mark says, and passes it through when it has none.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode is NewReader for bytes that are already in memory.
func Decode(data []byte) (string, error) {
	text, err := io.ReadAll(NewReader(bytes.NewReader(data)))
	return string(text), err
}

// ReadAll returns r's bytes undecoded, and refuses more than limit of them.
func ReadAll(r io.Reader, name string, limit int64) ([]byte, error) {
	var buffer bytes.Buffer
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			buffer.Grow(int(min(info.Size(), limit)) + bytes.MinRead)
		}
	}
	_, err := buffer.ReadFrom(io.LimitReader(r, limit+1))
	data := buffer.Bytes()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, Cause(err))
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, limit>>20)
	}
	return data, nil
}

// ReadBytes is ReadAll for a file.
func ReadBytes(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, Cause(err))
	}
	defer func() { _ = file.Close() }()
	return ReadAll(file, path, limit)
}

// Read returns a file's text, and refuses a file of more than limit bytes.
func Read(path string, limit int64) (string, error) {
	data, err := ReadBytes(path, limit)
	if err != nil {
		return "", err
	}
	return Decode(data)
}

// Cause strips the operation and path from an os error, for messages that name the file themselves.
func Cause(err error) error {
	if failure, ok := err.(*os.PathError); ok { //nolint:errorlint // A wrapped one has context worth keeping.
		return failure.Err
	}
	return err
}
