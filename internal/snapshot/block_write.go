package snapshot

import (
	"errors"
	"strings"
	"sync"

	"flinkvet/internal/textfile"
	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
)

// How reading a class, its code or a resource turned out.
const (
	succeeded = iota
	failed
	malformed
)

// failure writes the outcome of reading an entry. The entry's name is left out, since a multi-release entry has two.
func (e *encoder) failure(err error, entry jarscan.Entry) bool {
	switch {
	case err == nil:
		e.byte(succeeded)
		return false
	case classfile.IsMalformed(err):
		e.byte(malformed)
	default:
		e.byte(failed)
	}
	e.text(strings.TrimPrefix(textfile.Cause(err).Error(), entry.Name+": "))
	return true
}

func (d *decoder) failure() error {
	switch d.byte() {
	case succeeded:
		return nil
	case malformed:
		return classfile.Malformed(errors.New(d.text()))
	}
	return errors.New(d.text())
}

// firstClassPiece is the lowest number that stands for a class in a descriptor. Those below are its other characters.
const firstClassPiece = 0x80

// blockWriter encodes a run of a JAR's classes, which share their tables of names.
type blockWriter struct {
	*capture
	first int // the position in the listing of the block's first entry

	classes, names, descs numbering[string]
	symbols               numbering[symbolKey]

	letters, classLetters, classTable, nameTable, descTable encoder
	symbolTable, declarations, codes, record, desc          encoder
}

var blockWriters = sync.Pool{New: func() any {
	return &blockWriter{classes: numbering[string]{}, names: numbering[string]{}, descs: numbering[string]{}, symbols: numbering[symbolKey]{}}
}}

// packBlock encodes the classes among the entries from first until end. A failure to read one is stored in its place,
// unless it is that of another snapshot, whose damage must not pass for the installation's.
func (c *capture) packBlock(first, end int) (packed, error) {
	w, _ := blockWriters.Get().(*blockWriter)
	defer blockWriters.Put(w)
	w.reset(c, first)
	classes := make([]*classfile.Class, end-first)
	for i, entry := range c.entries[first:end] {
		if w.record = w.record[:0]; isClass(entry) {
			class, err := jarscan.ParseClass(c.source, entry)
			if errors.Is(err, errDamaged) {
				return packed{}, err
			}
			if !w.record.failure(err, entry) {
				classes[i] = class
				w.declare(class)
			}
		}
		w.declarations.text(asString(w.record))
	}
	w.symbolTable.number(len(w.names))
	w.symbolTable.number(len(w.descs))
	for i, class := range classes {
		if w.record = w.record[:0]; class != nil && !c.isJDK {
			if code, err := class.Code(); !w.record.failure(err, jarscan.Entry{}) {
				w.code(class, code)
			}
		}
		w.codes.text(asString(w.record))
		classes[i] = nil
	}
	var tables encoder
	for _, table := range []encoder{w.classTable, w.nameTable, w.descTable} {
		tables.text(asString(table))
	}
	w.letters = append(w.letters, w.classLetters...)
	return pack(w.letters, tables, w.declarations, w.symbolTable, w.codes), nil
}

func (w *blockWriter) reset(c *capture, first int) {
	w.capture, w.first = c, first
	clear(w.classes)
	clear(w.names)
	clear(w.descs)
	clear(w.symbols)
	for _, e := range []*encoder{&w.letters, &w.classLetters, &w.classTable, &w.nameTable, &w.descTable, &w.symbolTable, &w.declarations, &w.codes} {
		*e = (*e)[:0]
	}
}

func (w *blockWriter) declare(class *classfile.Class) {
	e := &w.record
	e.number(len(w.names))
	e.number(len(w.descs))
	e.number(class.Major)
	e.number(int(class.Access))
	writeClass := func(name string) { e.number(w.class(name)) }
	writeClass(class.Name)
	writeClass(class.Super)
	writeClass(class.NestHost)
	writeList(e, class.Interfaces, writeClass)
	writeList(e, class.Permitted, writeClass)
	writeList(e, class.Exports, writeClass)
	writeMember := func(member classfile.Member) {
		e.number(int(member.Access))
		e.use(w.name(member.Name))
		e.use(w.descriptor(member.Desc))
	}
	writeList(e, class.Fields, writeMember)
	writeList(e, class.Methods, writeMember)
}

// class returns the index of a class's name. One of this JAR is stored as its distance in the listing.
func (w *blockWriter) class(name string) int {
	index, first := w.classes.of(name)
	if !first {
		return index
	}
	switch position, listed := w.positions[name]; {
	case !listed:
		w.classTable.number(len(name)<<2 | spelled)
		w.classLetters.raw(name)
	case position >= w.first:
		w.classTable.number((position-w.first)<<2 | listedAfter)
	default:
		w.classTable.number((w.first-position)<<2 | listedBefore)
	}
	return index
}

// The forms of an item in the table of classes.
const (
	spelled = iota
	listedAfter
	listedBefore
)

func (w *blockWriter) name(name string) (index int, first bool) {
	if index, first = w.names.of(name); first {
		w.nameTable.number(len(name))
		w.letters.raw(name)
	}
	return index, first
}

func (w *blockWriter) descriptor(desc string) (index int, first bool) {
	if index, first = w.descs.of(desc); !first {
		return index, first
	}
	for w.desc = w.desc[:0]; desc != ""; {
		end := -1
		if desc[0] == 'L' {
			end = strings.IndexByte(desc, ';')
		}
		switch {
		case end > 0:
			w.desc.number(firstClassPiece + w.class(desc[1:end]))
			desc = desc[end:]
		case desc[0] == 0 || desc[0] >= firstClassPiece: // in no valid descriptor
			w.desc = append(w.desc, 0, desc[0])
		default:
			w.desc.byte(desc[0])
		}
		desc = desc[1:]
	}
	w.descTable.text(asString(w.desc))
	return index, first
}
