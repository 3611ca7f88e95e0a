package snapshot

import (
	"math"
	"sync"

	"flinkvet/jarscan/classfile"
)

// block is a run of a JAR's classes, decompressed. Only the classes that are asked for are spelled out.
type block struct {
	in             input
	classes, names []string
	descs          []string // still encoded
	slots          []slot
	symbols        func() ([]symbolKey, error)

	mutex    sync.Mutex
	expanded []string // parallel to descs
	spent    int      // the bytes in expanded
	buffer   []byte
}

// slot is what a block holds for one entry of the listing.
type slot struct {
	declaration, code string
	class             int
	fields, methods   []member
	unusedSymbol      int
}

func (a *archive) readBlock(c chunk, first, count int) (*block, error) {
	d, err := a.in.read(c)
	if err != nil {
		return nil, err
	}
	letters, tables, records, members := d.column(), d.column(), d.column(), d.column()
	symbols, codes := symbolColumns[*decoder]{forms: d.column(), indexes: d.column()}, d.column()
	names, classLetters, classes, descs := letters.column(), letters.column(), tables.column(), tables.column()
	declarations, codeSizes := records.column(), records.column()

	b := &block{in: a.in, names: readAll(names, names.text), descs: readAll(descs, descs.text), slots: make([]slot, count)}
	b.expanded = make([]string, len(b.descs))
	b.classes = readAll(classes, func() string {
		n := classes.number()
		switch n & 3 {
		case spelled:
			return classLetters.raw(n >> 2)
		case listedAfter:
			return classNameOf(pick(classes, a.Entries(), first+n>>2))
		}
		return classNameOf(pick(classes, a.Entries(), first-n>>2))
	})
	p, unusedSymbol := &predictor{latest: make([]symbolKey, 0, len(b.names))}, 0
	for i := range b.slots {
		s := &b.slots[i]
		s.declaration, s.code, s.unusedSymbol = declarations.text(), codes.raw(codeSizes.number()), unusedSymbol
		if unusedSymbol += codeSizes.number(); s.declaration != "" && s.declaration[0] == succeeded {
			p.readMembers(members, s)
		}
	}
	b.symbols = sync.OnceValues(func() ([]symbolKey, error) { return p.readSymbols(symbols), a.in.check(symbols.indexes) })
	return b, a.in.check(d, names, classLetters, classes, descs, declarations, codeSizes, members, codes)
}

// readAll reads items until a column ends.
func readAll[T any](d *decoder, read func() T) []T {
	const usualMost = 1024
	items := make([]T, 0, min(len(d.rest)/2, usualMost))
	for d.rest != "" {
		items = append(items, read())
		d.require(len(items) <= maxItems)
	}
	return items
}

// class decodes the declaration at a position in the block. stored is the error that the class itself gave.
func (b *block) class(position int) (class *classfile.Class, stored, err error) {
	s := &b.slots[position]
	d := &decoder{rest: s.declaration}
	if stored := d.failure(); stored != nil {
		return nil, stored, b.in.check(d)
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	readClass := func() string { return pick(d, b.classes, d.number()) }
	class = &classfile.Class{
		Name: pick(d, b.classes, s.class), Major: d.number(), Access: classfile.Flags(d.number()), Super: readClass(), NestHost: readClass(),
		Interfaces: readList(d, readClass), Permitted: readList(d, readClass), Exports: readList(d, readClass),
		Fields: b.members(d, s.fields), Methods: b.members(d, s.methods),
	}
	if s.code != "" {
		class.ReadCode = func() (*classfile.Code, error) { return b.code(s) }
	}
	return class, nil, b.in.check(d)
}

func (b *block) members(d *decoder, stored []member) []classfile.Member {
	members := make([]classfile.Member, len(stored))
	for i, m := range stored {
		members[i] = classfile.Member{Access: m.access, Name: pick(d, b.names, int(m.name)), Desc: b.descriptor(d, int(m.desc))}
	}
	return members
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
