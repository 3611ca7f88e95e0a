package edit

import (
	"strings"

	"flinkvet/pom"
)

// layout is how elements are set at one place of a file. The zero value writes them on one line.
type layout struct {
	margin string // The line end and the indentation before an element.
	step   string // What each level adds.
}

func (l layout) deeper() layout { return layout{l.margin + l.step, l.step} }

func (l layout) render(n node) string {
	inner := escape(n.text)
	for _, child := range n.children {
		inner += l.deeper().margin + l.deeper().render(child)
	}
	switch {
	case inner == "":
		return "<" + n.name + n.attrs + "/>"
	case len(n.children) > 0:
		inner += l.margin
	}
	return "<" + n.name + n.attrs + ">" + inner + "</" + n.name + ">"
}

// marginAt returns the line end and indentation before an offset, or "" if other text stands there.
func marginAt(text string, offset int) string {
	before := strings.TrimRight(text[:offset], " \t")
	for _, end := range []string{"\r\n", "\n", "\r"} {
		if strings.HasSuffix(before, end) {
			return text[len(before)-len(end) : offset]
		}
	}
	return ""
}

func marginOf(e *pom.Element) string {
	if e.Parent == nil { // The root may start the file.
		return marginAt(e.File.Text, e.InnerEnd)
	}
	return marginAt(e.File.Text, e.Start)
}

// layoutOf returns the layout of an element, with the step of its nearest indented ancestor.
func layoutOf(e *pom.Element) layout {
	l := layout{margin: marginOf(e)}
	for ; l.margin != "" && l.step == "" && e.Parent != nil; e = e.Parent {
		if outer := marginOf(e.Parent); outer != "" && strings.HasPrefix(marginOf(e), outer) {
			l.step = marginOf(e)[len(outer):]
		}
	}
	return l
}
