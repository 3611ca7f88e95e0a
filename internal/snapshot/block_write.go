package snapshot

import (
	"errors"
	"strings"
	"sync"

	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
)

// firstClassPiece is the lowest number that stands for a class in a descriptor. Those below are its other characters.
const firstClassPiece = 0x80

// blockWriter encodes a run of a JAR's classes, which share their tables of names.
type blockWriter struct {
	*capture
	first int // the position in the listing of the block's first entry

	classes, names, descs numbering[string]
	symbols               numbering[symbolKey]
	predictor

	nameTable, classLetters, classTable, descTable encoder
	declarations, members, codes, codeSizes        encoder
	symbolTable                                    symbolColumns[encoder]
	record, desc                                   encoder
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
	defer func() { w.capture = nil }()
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
	for _, class := range classes {
		known := len(w.symbols)
		if w.record = w.record[:0]; class != nil && !c.isJDK {
			if code, err := class.Code(); !w.record.failure(err, jarscan.Entry{}) {
				w.code(class, code)
			}
		}
		w.codes = append(w.codes, w.record...)
		w.codeSizes.number(len(w.record))
		w.codeSizes.number(len(w.symbols) - known)
	}
	return pack(
		joined(w.nameTable, w.classLetters), joined(w.classTable, w.descTable), joined(w.declarations, w.codeSizes), w.members,
		w.symbolTable.forms, w.symbolTable.indexes, w.codes,
	), nil
}

func (w *blockWriter) reset(c *capture, first int) {
	w.capture, w.first, w.predictor = c, first, predictor{latest: w.latest[:0]}
	clear(w.classes)
	clear(w.names)
	clear(w.descs)
	clear(w.symbols)
	for _, e := range []*encoder{
		&w.nameTable, &w.classLetters, &w.classTable, &w.descTable, &w.declarations, &w.members, &w.codes, &w.codeSizes,
		&w.symbolTable.forms, &w.symbolTable.indexes,
	} {
		*e = (*e)[:0]
	}
}

func (w *blockWriter) declare(class *classfile.Class) {
	e := &w.record
	e.number(class.Major)
	e.number(int(class.Access))
	writeClass := func(name string) { e.number(w.class(name)) }
	writeClass(class.Super)
	writeClass(class.NestHost)
	writeList(e, class.Interfaces, writeClass)
	writeList(e, class.Permitted, writeClass)
	writeList(e, class.Exports, writeClass)
	w.declareMembers(class)
}

// class returns the index of a class's name. One of this JAR is stored as its distance in the listing.
func (w *blockWriter) class(name string) int {
	index, first := w.classes.of(name)
	if !first {
		return index
	}
	switch position, listed := w.positions[name]; {
	case !listed:
		w.classTable.number(len(name)<<2 + spelled)
		w.classLetters.raw(name)
	case position >= w.first:
		w.classTable.number((position-w.first)<<2 + listedAfter)
	default:
		w.classTable.number((w.first-position)<<2 + listedBefore)
	}
	return index
}

// The forms of an item in the table of classes.
const (
	spelled = iota
	listedAfter
	listedBefore
)

func (w *blockWriter) name(name string) int {
	index, first := w.names.of(name)
	if first {
		w.nameTable.text(name)
	}
	return index
}

func (w *blockWriter) descriptor(desc string) int {
	index, first := w.descs.of(desc)
	if !first {
		return index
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
	return index
}
