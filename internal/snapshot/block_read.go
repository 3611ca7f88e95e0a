package snapshot

import (
	"math"
	"sync"

	"flinkvet/jarscan/classfile"
)

// block is a run of a JAR's classes, decompressed. Only the classes that are asked for are decoded.
type block struct {
	in                  input
	classes, names      []string
	descs               []string // still encoded
	declarations, codes []string // by position in the block
	symbols             func() ([]symbolKey, error)

	mutex    sync.Mutex
	expanded []string // parallel to descs
	spent    int      // the bytes in expanded
	buffer   []byte
}

func (a *archive) readBlock(c chunk, first, count int) (*block, error) {
	d, err := a.in.read(c)
	if err != nil {
		return nil, err
	}
	letters, tables, declarations, symbols, codes := d.column(), d.column(), d.column(), d.column(), d.column()
	classes, names, descs := tables.column(), tables.column(), tables.column()
	b := &block{in: a.in, descs: readAll(descs, descs.text), declarations: readAll(declarations, declarations.text), codes: readAll(codes, codes.text)}
	b.names = readAll(names, func() string { return letters.raw(names.number()) })
	b.classes = readAll(classes, func() string {
		n := classes.number()
		switch n & 3 {
		case spelled:
			return letters.raw(n >> 2)
		case listedAfter:
			return classNameOf(pick(classes, a.Entries(), first+n>>2))
		}
		return classNameOf(pick(classes, a.Entries(), first-n>>2))
	})
	b.expanded = make([]string, len(b.descs))
	b.symbols = sync.OnceValues(func() ([]symbolKey, error) { return readSymbols(symbols), a.in.check(symbols) })
	d.require(len(b.declarations) == count && len(b.codes) == count)
	return b, a.in.check(d, letters, classes, names, descs, declarations, codes)
}

// readAll reads items until a column ends.
func readAll[T any](d *decoder, read func() T) []T {
	const usualMost = 1024
	items := make([]T, 0, min(len(d.rest), usualMost)/2)
	for d.rest != "" {
		items = append(items, read())
		d.require(len(items) <= maxItems)
	}
	return items
}

// class decodes the declaration at a position in the block. stored is the error that the class itself gave.
func (b *block) class(position int) (class *classfile.Class, stored, err error) {
	d := &decoder{rest: b.declarations[position]}
	if stored := d.failure(); stored != nil {
		return nil, stored, b.in.check(d)
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	unusedName, unusedDesc := d.number(), d.number()
	readClass := func() string { return pick(d, b.classes, d.number()) }
	readMember := func() classfile.Member {
		return classfile.Member{
			Access: classfile.Flags(d.number()), Name: pick(d, b.names, d.use(&unusedName)), Desc: b.descriptor(d, d.use(&unusedDesc)),
		}
	}
	class = &classfile.Class{
		Major: d.number(), Access: classfile.Flags(d.number()), Name: readClass(), Super: readClass(), NestHost: readClass(),
		Interfaces: readList(d, readClass), Permitted: readList(d, readClass), Exports: readList(d, readClass),
		Fields: readList(d, readMember), Methods: readList(d, readMember),
	}
	if record := b.codes[position]; record != "" {
		class.ReadCode = func() (*classfile.Code, error) { return b.code(&decoder{rest: record}, len(class.Methods)) }
	}
	return class, nil, b.in.check(d)
}

// descriptor spells out a descriptor, whose index was read from d. The caller holds the mutex.
func (b *block) descriptor(d *decoder, index int) string {
	pieces := decoder{rest: pick(d, b.descs, index)}
	if pieces.rest == "" {
		return ""
	}
	if b.expanded[index] != "" {
		return b.expanded[index]
	}
	for b.buffer = b.buffer[:0]; pieces.rest != ""; pieces.require(len(b.buffer) <= math.MaxUint16) {
		switch piece := pieces.number(); {
		case piece >= firstClassPiece:
			b.buffer = append(append(append(b.buffer, 'L'), pick(&pieces, b.classes, piece-firstClassPiece)...), ';')
		case piece == 0:
			b.buffer = append(b.buffer, pieces.byte())
		default:
			b.buffer = append(b.buffer, byte(piece))
		}
	}
	if b.spent += len(b.buffer); pieces.failed || b.spent > MaxChunkSize {
		d.fail()
		return ""
	}
	b.expanded[index] = string(b.buffer)
	return b.expanded[index]
}
