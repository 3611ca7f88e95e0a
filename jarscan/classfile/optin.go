package classfile

// writes says how a class sets one of its boolean fields.
type writes struct {
	bySetter  bool // to a value that a method was given
	otherwise bool // to anything else but false
}

// isOptIn reports whether a boolean field of the class being read is false until someone calls its setter.
func (r *reader) isOptIn(field Symbol) bool {
	if field.Class != r.class.Name || field.Desc != "Z" {
		return false
	}
	if r.flags == nil {
		r.flags = r.findWrites()
	}
	w := r.flags[field.Name]
	return w.bySetter && !w.otherwise
}

// findWrites covers the private boolean fields, which no other class sets directly.
func (r *reader) findWrites() map[string]writes {
	flags := map[string]writes{}
	for _, field := range r.class.Fields {
		if field.Desc == "Z" && field.Access.Has(Private) {
			flags[field.Name] = writes{}
		}
	}
	for _, method := range r.class.Methods {
		if method.code == 0 || len(flags) == 0 {
			continue
		}
		g, before := flow{file: r.file, code: r.codeAttribute(int(method.code))}, 0
		for pc := 0; pc < g.code.length && g.err == nil; before, pc = pc, pc+g.size(pc) {
			if g.opcode(pc) != opPutfield {
				continue
			}
			_, at := r.constant(r.u2(g.code.start + pc + 1))
			name, _ := r.nameAndType(r.u2(at + 2))
			w, known := flags[name]
			switch value := g.opcode(before); {
			case !known, value == opIconst0 && g.opcode(max(before-3, 0)) != opGoto: // after a goto, it is one arm of a test
				continue
			case value == opIload0+1 && method.Name != "<init>" && method.Access.Has(Public):
				w.bySetter = true
			default:
				w.otherwise = true
			}
			flags[name] = w
		}
	}
	return flags
}
