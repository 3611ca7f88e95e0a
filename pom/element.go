package pom

import (
	"encoding/xml"
	"strconv"
	"strings"
)

// Element is an XML element of a POM. Its methods accept nil, which stands for an absent element.
type Element struct {
	Name     string
	Text     string // Trimmed, with entities decoded and properties left as written.
	Attrs    []xml.Attr
	Children []*Element
	Parent   *Element
	File     *File

	// Offsets in File.Text, which File.Splice maps to bytes: <a>…</a> is [Start, End) and
	// its content is [InnerStart, InnerEnd). In <a/> the last three are equal.
	Start, InnerStart, InnerEnd, End int
}

// Position is a line of a file. The zero value means unknown.
type Position struct {
	File string
	Line int
}

func (p Position) String() string { return p.File + ":" + strconv.Itoa(p.Line) }

// Position returns where the element starts.
func (e *Element) Position() Position {
	if e == nil {
		return Position{}
	}
	return e.File.position(e.Start)
}

// Child follows a path of names, taking the first match at each step.
func (e *Element) Child(path ...string) *Element {
	if e == nil || len(path) == 0 {
		return e
	}
	for _, child := range e.Children {
		if child.Name == path[0] {
			return child.Child(path[1:]...)
		}
	}
	return nil
}

// List returns the children of the element at path.
func (e *Element) List(path ...string) []*Element {
	if e = e.Child(path...); e == nil {
		return nil
	}
	return e.Children
}

// Value returns the text of the element at path.
func (e *Element) Value(path ...string) string {
	if e = e.Child(path...); e == nil {
		return ""
	}
	return e.Text
}

// Attr returns an attribute's value.
func (e *Element) Attr(name string) string {
	if e != nil {
		for _, attr := range e.Attrs {
			if attr.Name.Local == name {
				return attr.Value
			}
		}
	}
	return ""
}

// Property returns the name in an element whose whole text is one "${name}".
func (e *Element) Property() (string, bool) {
	rest, opens := strings.CutPrefix(e.Value(), "${")
	name, after, closes := strings.Cut(rest, "}")
	return name, opens && closes && after == ""
}

// withReferences appends the elements below e whose text names a property. Profiles are sections of their own.
func (e *Element) withReferences(found []*Element) []*Element {
	for _, child := range e.Children {
		if strings.Contains(child.Text, "${") {
			found = append(found, child)
		} else if child.Name != "profiles" {
			found = child.withReferences(found)
		}
	}
	return found
}

// optional is Value in the form that gopom's types use.
func (e *Element) optional(path ...string) *string {
	if e = e.Child(path...); e == nil {
		return nil
	}
	return &e.Text
}

func deref(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
