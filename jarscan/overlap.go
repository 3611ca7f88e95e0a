package jarscan

import (
	"cmp"
	"slices"
)

// Overlap is the classes that two sources both hold.
type Overlap struct {
	First, Second int      // indexes of the sources; First is the earliest that holds these classes
	Equal         []string // internal names
	Different     []string
}

// Overlaps compares sources by their listings alone, and pairs each later copy of a class with the first.
func Overlaps(sources []Source) []Overlap {
	type place struct{ source, entry uint32 }
	listings, total := make([][]Entry, len(sources)), 0
	for i, source := range sources {
		listings[i] = source.Entries()
		total += len(listings[i])
	}
	table, firsts := newTable(total), make([]place, 0, total)
	mask, pairs := uint32(len(table)-1), map[[2]int]*Overlap{}
	for s, listing := range listings {
		for e, entry := range listing {
			at := entry.hash & mask
			var first *Entry
			for ; table[at] != 0; at = (at + 1) & mask {
				p := firsts[table[at]-1]
				if other := &listings[p.source][p.entry]; other.hash == entry.hash && other.Name == entry.Name {
					first = other
					break
				}
			}
			if first == nil {
				firsts = append(firsts, place{uint32(s), uint32(e)})
				table[at] = uint32(len(firsts))
			} else if name, ok := entry.ClassName(); ok {
				pair := [2]int{int(firsts[table[at]-1].source), s}
				if pairs[pair] == nil {
					pairs[pair] = &Overlap{First: pair[0], Second: s}
				}
				pairs[pair].add(name, first.SameContent(entry))
			}
		}
	}
	overlaps := make([]Overlap, 0, len(pairs))
	for _, overlap := range pairs {
		overlaps = append(overlaps, *overlap)
	}
	slices.SortFunc(overlaps, func(a, b Overlap) int { return cmp.Or(a.First-b.First, a.Second-b.Second) })
	return overlaps
}

func (o *Overlap) add(class string, equal bool) {
	if equal {
		o.Equal = append(o.Equal, class)
	} else {
		o.Different = append(o.Different, class)
	}
}
