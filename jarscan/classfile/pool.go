package classfile

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unsafe"
)

// Constant pool tags (JVMS 4.4).
const (
	tagUtf8            = 1
	tagInteger         = 3
	tagFloat           = 4
	tagLong            = 5
	tagDouble          = 6
	tagClass           = 7
	tagString          = 8
	tagField           = 9
	tagMethod          = 10
	tagInterfaceMethod = 11
	tagNameAndType     = 12
	tagMethodHandle    = 15
	tagMethodType      = 16
	tagDynamic         = 17
	tagInvokeDynamic   = 18
	tagModule          = 19
	tagPackage         = 20
)

var constantSizes = [...]uint8{
	tagInteger: 5, tagFloat: 5, tagLong: 9, tagDouble: 9, tagClass: 3, tagString: 3, tagField: 5, tagMethod: 5,
	tagInterfaceMethod: 5, tagNameAndType: 5, tagMethodHandle: 4, tagMethodType: 3, tagDynamic: 5,
	tagInvokeDynamic: 5, tagModule: 3, tagPackage: 3,
}

var errTruncated = errors.New("truncated class file")

// file is a class file with its constant pool indexed. A bad read records the first fault and gives a zero
// value, so callers check err once rather than at each step.
type file struct {
	data       string
	pool       []uint32 // the offset of each constant's tag
	bootstraps int      // the offset of the BootstrapMethods attribute's content
	err        error
}

// newFile takes over data. Every name is a slice of it, so parsing copies no text.
func newFile(data []byte) *file { return &file{data: unsafe.String(unsafe.SliceData(data), len(data))} }

func (f *file) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *file) u1(at int) int {
	if uint(at) >= uint(len(f.data)) {
		f.fail(errTruncated)
		return 0
	}
	return int(f.data[at])
}

func (f *file) u2(at int) int {
	if at < 0 || at+1 >= len(f.data) {
		f.fail(errTruncated)
		return 0
	}
	return int(f.data[at])<<8 | int(f.data[at+1])
}

func (f *file) u4(at int) int { return f.u2(at)<<16 | f.u2(at+2) }
func (f *file) s2(at int) int { return int(int16(f.u2(at))) }
func (f *file) s4(at int) int { return int(int32(f.u4(at))) }

// indexPool returns the offset after the constant pool.
func (f *file) indexPool() int {
	count, at := f.u2(8), 10
	f.pool = make([]uint32, count)
	for i := 1; i < count && f.err == nil; i++ {
		f.pool[i] = uint32(at)
		switch tag := f.u1(at); {
		case tag == tagUtf8:
			at += 3 + f.u2(at+1)
		case tag < len(constantSizes) && constantSizes[tag] > 0:
			at += int(constantSizes[tag])
			if tag == tagLong || tag == tagDouble {
				i++
			}
		default:
			f.fail(fmt.Errorf("unknown constant tag %d", tag))
		}
	}
	if at > len(f.data) {
		f.fail(errTruncated)
	}
	return at
}

// constant returns a constant's tag and the offset of its content.
func (f *file) constant(index int) (tag, at int) {
	if index >= len(f.pool) || f.pool[index] == 0 {
		f.fail(fmt.Errorf("invalid constant pool index %d", index))
		return 0, 0
	}
	at = int(f.pool[index])
	return int(f.data[at]), at + 1
}

func (f *file) utf8(index int) string {
	tag, at := f.constant(index)
	if tag != tagUtf8 {
		f.fail(fmt.Errorf("constant %d is not text", index))
		return ""
	}
	return f.data[at+2 : at+2+f.u2(at)]
}

// text returns the text that a Class, String, MethodType or Package constant points at.
func (f *file) text(index int) string {
	_, at := f.constant(index)
	return fromModifiedUTF8(f.utf8(f.u2(at)))
}

func (f *file) nameAndType(index int) (name, desc string) {
	_, at := f.constant(index)
	return f.utf8(f.u2(at)), f.utf8(f.u2(at + 2))
}

// fromModifiedUTF8 joins the surrogate pairs that class files write as two three-byte sequences (JVMS 4.4.7).
func fromModifiedUTF8(text string) string {
	const lead, pair = 0xED, 6
	if strings.IndexByte(text, lead) < 0 {
		return text
	}
	unit := func(s string) rune { return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F) }
	var out strings.Builder
	for at := 0; at < len(text); at++ {
		if rest := text[at:]; len(rest) >= pair && rest[0] == lead && rest[3] == lead && utf16.IsSurrogate(unit(rest)) {
			out.WriteRune(utf16.DecodeRune(unit(rest), unit(rest[3:])))
			at += pair - 1
		} else {
			out.WriteByte(text[at])
		}
	}
	return out.String()
}
