package jarscan

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"unsafe"

	"flinkvet/internal/textfile"
)

// The central directory is read here rather than by archive/zip, which spends four allocations and 400 bytes on
// each of an installation's 80,000 entries, and keeps the first of two equal names where the JVM keeps the last.

// Signatures and sizes from the ZIP specification (APPNOTE 4.3).
const (
	localSignature     = "PK\x03\x04"
	recordSignature    = "PK\x01\x02"
	endSignature       = "PK\x05\x06"
	end64Signature     = "PK\x06\x06"
	locator64Signature = "PK\x06\x07"

	localHeaderSize = 30
	recordSize      = 46
	endSize         = 22
	end64Size       = 56
	locator64Size   = 20

	methodStored   = 0
	methodDeflated = 8
)

// ErrDamaged marks a file that the JVM could not open as a JAR either.
var ErrDamaged = errors.New("not a readable JAR")

func damaged(cause string) error { return fmt.Errorf("%w: %s", ErrDamaged, cause) }

func u16[T string | []byte](b T, at int) int64 { return int64(b[at]) | int64(b[at+1])<<8 }
func u32[T string | []byte](b T, at int) int64 { return u16(b, at) | u16(b, at+2)<<16 }
func u64[T string | []byte](b T, at int) int64 {
	return (u32(b, at) | u32(b, at+4)<<32) & math.MaxInt64
}

func (a *Archive) bytesAt(at, count int64) ([]byte, error) {
	if at < 0 || at > a.size-count {
		return nil, damaged("its directory points outside the file")
	}
	data := make([]byte, count)
	if _, err := a.file.ReadAt(data, at); err != nil && count > 0 {
		return nil, textfile.Cause(err)
	}
	return data, nil
}

func (a *Archive) startsWith(at int64, signature string) bool {
	data, err := a.bytesAt(at, int64(len(signature)))
	return err == nil && string(data) == signature
}

// locate finds the central directory as java.util.zip.ZipFile does: it ends where the end record begins.
func (a *Archive) locate() (start, length, recordedStart int64, err error) {
	for _, window := range []int64{1 << 10, endSize + math.MaxUint16} {
		from := max(a.size-window, 0)
		tail, err := a.bytesAt(from, a.size-from)
		if err != nil {
			return 0, 0, 0, err
		}
		for limit := len(tail) - endSize + len(endSignature); limit > 0; limit-- {
			at := bytes.LastIndex(tail[:limit], []byte(endSignature))
			if at < 0 {
				break
			}
			end, length, offset := a.widen(from+int64(at), u32(tail, at+12), u32(tail, at+16))
			if at+endSize+int(u16(tail, at+20)) == len(tail) || a.startsWith(end-length, recordSignature) {
				return end - length, length, offset, nil
			}
			limit = at + len(endSignature)
		}
	}
	switch {
	case a.size == 0:
		return 0, 0, 0, damaged("the file is empty")
	case a.startsWith(0, localSignature):
		return 0, 0, 0, damaged("it is truncated (the ZIP directory at its end is missing)")
	}
	return 0, 0, 0, damaged("it is not a ZIP file")
}

// widen replaces the end record's values with those of the zip64 end record, if there is one.
func (a *Archive) widen(end, length, offset int64) (int64, int64, int64) {
	locator, err := a.bytesAt(end-locator64Size, locator64Size)
	if err != nil || !bytes.HasPrefix(locator, []byte(locator64Signature)) {
		return end, length, offset
	}
	record, err := a.bytesAt(u64(locator, 8), end64Size)
	if err != nil || !bytes.HasPrefix(record, []byte(end64Signature)) {
		return end, length, offset
	}
	return u64(locator, 8), u64(record, 40), u64(record, 48)
}

func (a *Archive) list() error {
	start, length, recordedStart, err := a.locate()
	if err != nil {
		return err
	}
	if a.base = start - recordedStart; a.base < 0 {
		return damaged("its directory points outside the file")
	}
	if length > MaxDirectorySize {
		return fmt.Errorf("its directory is larger than the limit of %d MiB", MaxDirectorySize>>20)
	}
	data, err := a.bytesAt(start, length)
	if err != nil {
		return err
	}
	a.directory = unsafe.String(unsafe.SliceData(data), len(data)) // names are slices of it, not copies
	count, err := a.countRecords()
	if err != nil {
		return err
	}
	entries := make([]Entry, 0, count)
	for at := 0; at < len(a.directory); at += recordLength(a.directory[at:]) {
		if r := a.record(uint32(at)); !strings.HasSuffix(r.name, "/") {
			entries = append(entries, Entry{Name: r.name, CRC: r.crc, Size: uint32(min(r.size, math.MaxUint32)), Slot: uint32(at)})
		}
	}
	a.Index = NewIndex(entries)
	return nil
}

func recordLength(r string) int { return recordSize + int(u16(r, 28)+u16(r, 30)+u16(r, 32)) }

// countRecords also makes the checks by which the JVM refuses a whole archive.
func (a *Archive) countRecords() (int, error) {
	const flagEncrypted = 1
	count := 0
	for rest := a.directory; rest != ""; rest = rest[recordLength(rest):] {
		switch {
		case len(rest) < recordSize || !strings.HasPrefix(rest, recordSignature) || recordLength(rest) > len(rest):
			return 0, damaged("its directory is corrupt")
		case u16(rest, 8)&flagEncrypted != 0:
			return 0, damaged("it has an encrypted entry")
		case u16(rest, 10) != methodStored && u16(rest, 10) != methodDeflated:
			return 0, damaged("it uses a compression method that Java lacks")
		}
		if count++; count > MaxEntries {
			return 0, fmt.Errorf("it has more than the limit of %d entries", MaxEntries)
		}
	}
	return count, nil
}

type record struct {
	name                             string
	crc                              uint32
	method, size, packedSize, offset int64
}

func (a *Archive) record(at uint32) record {
	const zip64Field = 1
	d := a.directory[at:]
	extraStart := recordSize + u16(d, 28)
	r := record{
		name: d[recordSize:extraStart], method: u16(d, 10), crc: uint32(u32(d, 16)),
		packedSize: u32(d, 20), size: u32(d, 24), offset: u32(d, 42),
	}
	if r.size != math.MaxUint32 && r.packedSize != math.MaxUint32 && r.offset != math.MaxUint32 {
		return r
	}
	for extra := d[extraStart : extraStart+u16(d, 30)]; len(extra) >= 4; {
		end := min(4+int(u16(extra, 2)), len(extra))
		field := extra[4:end]
		for _, number := range []*int64{&r.size, &r.packedSize, &r.offset} {
			if u16(extra, 0) == zip64Field && *number == math.MaxUint32 && len(field) >= 8 {
				*number, field = u64(field, 0), field[8:]
			}
		}
		extra = extra[end:]
	}
	return r
}
