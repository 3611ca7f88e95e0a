package snapshot

import (
	"io"
	"slices"

	"flinkvet/internal/flink"
	"flinkvet/jarscan"
)

// Write stores an installation. Equal installations give equal bytes, wherever they lie.
func Write(w io.Writer, inst *flink.Installation) error {
	captures, indexes := distinctCaptures(inst)
	var sources []jarscan.Source
	for _, c := range captures {
		sources = append(sources, c.source)
		for _, nested := range c.nested {
			if nested.err == nil {
				sources = append(sources, nested.source)
			}
		}
	}
	identifiers := providerIdentifiers(sources)
	if inst.JDK.Classes != nil {
		indexes[inst.JDK.Classes], captures = len(captures), append(captures, captureJDK(inst.JDK))
	}

	out := &output{w: w}
	out.header()
	sections := make([]section, len(captures))
	for i := range captures {
		var err error
		if sections[i], err = captures[i].write(out, identifiers); err != nil {
			return err
		}
		captures[i] = nil // The hidden planner is held in memory.
	}
	var e encoder
	writeList(&e, sections, func(s section) { e.section(s, out.at) })
	e.installation(inst, indexes)
	out.trailer(out.chunk(pack(e)))
	return out.err
}

// distinctCaptures returns each distinct JAR once, and the index among them of every JAR's source.
func distinctCaptures(inst *flink.Installation) ([]*capture, map[jarscan.Source]int) {
	var captures []*capture
	indexes, identities := map[jarscan.Source]int{}, numbering[Identity]{}
	for jar := range inst.Jars() {
		index, first := identities.of(Digest(jar.Source))
		if indexes[jar.Source] = index; first {
			captures = append(captures, captureJar(jar.Source))
		}
	}
	return captures, indexes
}

func (e *encoder) installation(inst *flink.Installation, sections map[jarscan.Source]int) {
	e.text(inst.Version.String())
	e.text(inst.Scala)
	e.text(inst.Locale)
	e.flag(inst.Assumed)
	e.number(inst.JDK.Release)
	e.flag(inst.JDK.APIOnly)
	if e.flag(inst.JDK.Classes != nil); inst.JDK.Classes != nil {
		e.number(sections[inst.JDK.Classes])
	}
	writeJar := func(jar *flink.Jar) {
		e.text(jar.Name)
		e.byte(byte(jar.Role))
		e.flag(jar.Trusted)
		failure, failed := flink.SpareFailure(jar)
		if e.flag(failed); failed {
			e.text(failure.Cause)
			e.flag(failure.Damaged)
		} else {
			e.number(sections[jar.Source])
		}
	}
	for _, jars := range [][]*flink.Jar{inst.Lib, inst.Loose, inst.Usrlib, inst.Opt, inst.Hadoop} {
		writeList(e, jars, writeJar)
	}
	e.flag(inst.Hadoop != nil)
	e.number(slices.Index(inst.Lib, inst.Dist) + 1)
	writeList(e, inst.Plugins, func(plugin flink.Plugin) {
		e.text(plugin.Name)
		writeList(e, plugin.Jars, writeJar)
		writeList(e, plugin.Deeper, writeJar)
	})
	writeList(e, inst.Unreadable, func(u flink.Unreadable) {
		e.text(u.Name)
		e.byte(byte(u.Role))
		e.text(u.Cause)
		e.flag(u.Damaged)
	})
	settings, standard := keptSettings(inst.Config)
	writeList(e, settings, func(s flink.Setting) {
		e.text(s.Key)
		e.text(s.Value)
		e.text(s.File)
		e.number(s.Line)
	})
	e.flag(standard)
}
