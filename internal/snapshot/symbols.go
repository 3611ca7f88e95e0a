package snapshot

import "flinkvet/jarscan/classfile"

// symbolKey is a symbol or a declared member, as indexes into a block's tables.
type symbolKey struct {
	class, name, desc uint32
	// ofLambda keeps a lambda's symbol apart from a call to the same method, which resolves differently.
	ofLambda bool
}

type member struct {
	name, desc uint32
	access     classfile.Flags
}

// symbolColumns hold a form for each symbol, and the indexes that the forms do not imply.
type symbolColumns[T any] struct{ forms, indexes T }

// A form has two bits each for how a symbol's name, descriptor and class are given, from the lowest bits up.
const (
	given     = iota // its index follows
	unused           // it is the first of its table that has not been used; for a class, that of the symbol before
	predicted        // it is what the name last went with; for a name, the one after that of the symbol before

	formBits = 2
	formMask = 1<<formBits - 1
)

// predictor guesses a symbol from those before it. Most of a name's uses go with the same class and descriptor.
type predictor struct {
	latest     []symbolKey // by name
	previous   symbolKey
	unusedDesc uint32
}

// guesses are the values that the forms unused and predicted stand for.
type guesses struct{ unused, predicted uint32 }

func (g guesses) write(e *encoder, value uint32) byte {
	switch value {
	case g.unused:
		return unused
	case g.predicted:
		return predicted
	}
	e.number(int(value))
	return given
}

func (g guesses) read(d *decoder, form byte) uint32 {
	switch form & formMask {
	case predicted:
		return g.predicted
	case unused:
		return g.unused
	}
	return uint32(d.number())
}

func (p *predictor) ofName() guesses { return guesses{uint32(len(p.latest)), p.previous.name + 1} }

func (p *predictor) givenName(name uint32) (desc, class guesses) {
	var latest symbolKey
	if int(name) < len(p.latest) {
		latest = p.latest[name]
	}
	return guesses{p.unusedDesc, latest.desc}, guesses{p.previous.class, latest.class}
}

func (p *predictor) learn(key symbolKey) {
	if int(key.name) < len(p.latest) {
		p.latest[key.name] = key
	} else {
		p.latest = append(p.latest, key)
	}
	p.previous, p.unusedDesc = key, max(p.unusedDesc, key.desc+1)
}

// write appends what the form, which it returns, does not imply.
func (p *predictor) write(e *encoder, key symbolKey) byte {
	desc, class := p.givenName(key.name)
	form := p.ofName().write(e, key.name) | desc.write(e, key.desc)<<formBits | class.write(e, key.class)<<(2*formBits)
	p.learn(key)
	return form
}

func (p *predictor) read(d *decoder, form byte) (key symbolKey) {
	key.name = p.ofName().read(d, form)
	desc, class := p.givenName(key.name)
	key.desc, key.class = desc.read(d, form>>formBits), class.read(d, form>>(2*formBits))
	p.learn(key)
	return key
}

// symbol returns a symbol's index in the block.
func (w *blockWriter) symbol(s classfile.Symbol, ofLambda bool) (index int, first bool) {
	key := symbolKey{uint32(w.class(s.Class)), uint32(w.name(s.Name)), uint32(w.descriptor(s.Desc)), ofLambda}
	if index, first = w.symbols.of(key); first {
		w.symbolTable.forms.byte(w.predictor.write(&w.symbolTable.indexes, key))
	}
	return index, first
}

func (p *predictor) readSymbols(columns symbolColumns[*decoder]) []symbolKey {
	symbols := make([]symbolKey, min(len(columns.forms.rest), maxItems))
	for i := range symbols {
		symbols[i] = p.read(columns.indexes, columns.forms.rest[i])
	}
	return symbols
}

// declareMembers stores members as symbols, each after its flags, so that the code's uses of them are predicted.
func (w *blockWriter) declareMembers(class *classfile.Class) {
	e, owner := &w.members, uint32(w.class(class.Name))
	e.number(int(owner))
	for _, members := range [][]classfile.Member{class.Fields, class.Methods} {
		writeList(e, members, func(m classfile.Member) {
			e.number(int(m.Access))
			at := len(*e)
			e.byte(0)
			w.previous.class = owner
			form := w.predictor.write(e, symbolKey{class: owner, name: uint32(w.name(m.Name)), desc: uint32(w.descriptor(m.Desc))})
			(*e)[at] = form
		})
	}
}

func (p *predictor) readMembers(d *decoder, s *slot) {
	s.class = d.number()
	read := func() member {
		access := classfile.Flags(d.number())
		p.previous.class = uint32(s.class)
		key := p.read(d, d.byte())
		return member{name: key.name, desc: key.desc, access: access}
	}
	s.fields, s.methods = readList(d, read), readList(d, read)
}
