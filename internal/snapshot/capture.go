package snapshot

import (
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"

	"flinkvet/internal/flink"
	"flinkvet/internal/parallel"
	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
)

// blockBytes is how many bytes of class files make a block. Larger blocks compress better, and cost more to look into.
const blockBytes = 384 << 10

// capture is a JAR or JDK that is being written.
type capture struct {
	source  jarscan.Source
	entries []jarscan.Entry
	isJDK   bool
	exports []string
	nested  []nestedCapture

	identifiers map[constant]bool
	positions   map[string]int // of the classes in entries, by name
}

type nestedCapture struct {
	position int
	*capture
	err error
}

func captureJar(source jarscan.Source) *capture {
	c := &capture{source: source, entries: source.Entries()}
	for position, entry := range c.entries {
		if flink.OpensNested(entry.Name) {
			nested := nestedCapture{position: position}
			var inner jarscan.Source
			if inner, nested.err = jarscan.OpenNested(source, entry); nested.err == nil {
				nested.capture = &capture{source: inner, entries: inner.Entries()}
			}
			c.nested = append(c.nested, nested)
		}
	}
	return c
}

// captureJDK sorts the classes, which a JDK image lists by their hashes, so that a package's lie together.
func captureJDK(jdk jarscan.JDK) *capture {
	c := &capture{source: jdk.Classes, isJDK: true}
	c.entries = slices.SortedFunc(slices.Values(jdk.Classes.Entries()), func(a, b jarscan.Entry) int { return strings.Compare(a.Name, b.Name) })
	packages := map[string]bool{}
	for _, entry := range c.entries {
		packages[classfile.Package(entry.Name)] = true
	}
	c.exports = slices.DeleteFunc(slices.Sorted(maps.Keys(packages)), func(pkg string) bool { return !jdk.Exports(pkg) })
	return c
}

func classNameOf(entry jarscan.Entry) string { return strings.TrimSuffix(entry.Name, classSuffix) }

// section is where a JAR or JDK is stored.
type section struct {
	identity Identity
	listing  chunk
}

func (e *encoder) section(s section, from int) {
	e.raw(string(s.identity[:]))
	e.chunk(s.listing, from)
}

func (d *decoder) section(from int) (s section) {
	copy(s.identity[:], d.raw(len(s.identity)))
	s.listing = d.chunk(from)
	return s
}

// write stores the nested JARs, the blocks of classes, and then the listing that leads to them all.
func (c *capture) write(out *output, identifiers map[constant]bool) (section, error) {
	inner := make([]section, len(c.nested))
	for i, nested := range c.nested {
		err := nested.err
		if err == nil {
			if inner[i], err = nested.write(out, identifiers); err != nil {
				return section{}, err
			}
		} else if errors.Is(err, errDamaged) {
			return section{}, err
		}
	}
	c.identifiers = identifiers
	bounds := c.blockBounds()
	blocks, err := c.packBlocks(bounds)
	if err != nil {
		return section{}, err
	}
	chunks := make([]chunk, len(blocks))
	for i, block := range blocks {
		chunks[i] = out.chunk(block)
	}

	var contents encoder
	contents.number(len(chunks))
	for i, block := range chunks {
		contents.number(bounds[i+1] - bounds[i])
		contents.chunk(block, out.at)
	}
	contents.number(len(c.nested))
	for i, nested := range c.nested {
		if contents.number(nested.position); !contents.failure(nested.err, c.entries[nested.position]) {
			contents.section(inner[i], out.at)
		}
	}
	writeList(&contents, c.exports, contents.text)
	c.writeResources(&contents)
	listing := out.chunk(pack(append(entryColumns(c.entries), contents)...))
	return section{Digest(c.source), listing}, out.err
}

// blockBounds returns the position at which each block begins, and that at which the last ends.
func (c *capture) blockBounds() []int {
	bounds, filled := []int{0}, 0
	for position, entry := range c.entries {
		if isClass(entry) {
			filled += int(entry.Size)
		}
		if filled >= blockBytes || position == len(c.entries)-1 {
			bounds, filled = append(bounds, position+1), 0
		}
	}
	return bounds
}

func (c *capture) packBlocks(bounds []int) ([]packed, error) {
	c.positions = make(map[string]int, len(c.entries))
	defer func() { c.positions = nil }()
	for position, entry := range c.entries {
		if isClass(entry) {
			c.positions[classNameOf(entry)] = position
		}
	}
	blocks := make([]packed, len(bounds)-1)
	var group parallel.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range blocks {
		group.Go(func() (err error) {
			blocks[i], err = c.packBlock(bounds[i], bounds[i+1])
			return err
		})
	}
	return blocks, group.Wait()
}

func (c *capture) writeResources(e *encoder) {
	for position, entry := range c.entries {
		if reduce := reducerOf(entry.Name); reduce != nil {
			e.number(position)
			if data, err := c.source.Read(entry); !e.failure(err, entry) {
				e.text(reduce(data))
			}
		}
	}
}
