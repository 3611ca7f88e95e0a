package build

import (
	"slices"
	"strings"
	"sync"

	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
	"flinkvet/pom"
)

// repack returns the job JAR as the build after would pack it. What no dependency accounts for is kept
// from the real JAR, so that a build step which is not modelled here loses nothing.
func (b *Build) repack(after *Build, jar jarscan.Source) jarscan.Source {
	jar = Flatten(jar, false)
	before, own := b.packed(), b.ownSource()

	picks := after.dependencyPicks(b)
	for i, pick := range picks {
		// Where the same copy wins as before, the real JAR's is exact, and its classes are parsed already.
		if was, ok := before.Find(pick.Entry.Key()); ok && was.SameContent(pick.Entry) && after != b {
			if actual, ok := jar.Find(pick.Entry.Key()); ok && (actual.SameContent(was) || len(b.moves) > 0) {
				picks[i] = jarscan.Pick{Name: pick.Name, Source: jar, Entry: actual}
			}
		}
	}
	for _, entry := range jar.Entries() {
		_, explained := before.Find(entry.Key())
		if explained && own != nil {
			_, overridden := own.Find(entry.Key())
			explained = !overridden
		}
		if !explained && (own == nil || !strings.HasPrefix(entry.Name, jarscan.ServicesFolder)) {
			picks = append(picks, jarscan.Pick{Name: entry.Name, Source: jar, Entry: entry})
		}
	}
	generated := after.serviceFiles(b, own)
	if after.packaging.MainClass != "" {
		generated[jarscan.ManifestName] = manifestFor(jar, after.packaging.MainClass)
	}
	release, _ := after.Model.CompilerRelease()
	if old, _ := b.Model.CompilerRelease(); own != nil && release != 0 && (old != release || after == b) {
		picks = jarscan.AppendAll(picks, recompiled{b.relocate(own), release}.classes())
	}
	packed := jarscan.Assemble(jarscan.AppendAll(picks, jarscan.FromFiles(generated)))
	if after.shade != nil && (b.shade == nil || len(after.shade.Relocations) != len(b.shade.Relocations)) {
		added := slices.DeleteFunc(slices.Clone(after.shade.Relocations), func(r pom.Relocation) bool {
			return b.shade != nil && slices.ContainsFunc(b.shade.Relocations, func(old pom.Relocation) bool { return old.Pattern == r.Pattern })
		})
		packed = Relocated(packed, added)
	}
	return packed
}

// dependencyPicks returns what the build takes from its dependencies, losers before winners, under the
// names that the relocations of naming give. Service files are left to serviceFiles.
func (b *Build) dependencyPicks(naming *Build) []jarscan.Pick {
	c := b.contents()
	total := 0
	for i, source := range c.sources {
		if source != nil && b.Bundles(c.nodes[i]) {
			total += len(source.Entries())
		}
	}
	const ownEntries = 1000 // room for the caller's
	picks := make([]jarscan.Pick, 0, total+ownEntries)
	for i, node := range slices.Backward(c.nodes) {
		if c.sources[i] == nil || !b.Bundles(node) {
			continue
		}
		source, moved := c.sources[i], naming.relocate(c.sources[i])
		for _, entry := range moved.Entries() {
			original := entry.Name
			if moved != source {
				original = source.Entries()[entry.Slot].Name
			}
			if original != jarscan.ManifestName && (b.shade == nil && !jarscan.IsSignature(original) || b.shade != nil && b.shade.Keeps(node.Coordinates, original)) {
				picks = append(picks, jarscan.Pick{Name: entry.Name, Source: moved, Entry: entry})
			}
		}
	}
	return picks
}

func (b *Build) relocate(source jarscan.Source) jarscan.Source {
	if b.shade == nil || len(b.shade.Relocations) == 0 {
		return source
	}
	view, _ := b.relocated.LoadOrStore(source, sync.OnceValue(func() jarscan.Source { return jarscan.Relocate(source, b.shade.RelocatePath) }))
	relocate, _ := view.(func() jarscan.Source)
	return relocate()
}

// serviceFiles merges the service files of the project and its dependencies, or keeps the first of each name.
func (b *Build) serviceFiles(naming *Build, own jarscan.Source) map[string][]byte {
	files := map[string][]byte{}
	take := func(source jarscan.Source, keeps func(string) bool) {
		for _, entry := range source.Entries() {
			if !strings.HasPrefix(entry.Name, jarscan.ServicesFolder) || !keeps(entry.Name) {
				continue
			}
			name := entry.Name
			data, _ := source.Read(entry)
			if b.shade != nil && b.shade.MergesServices() && naming.shade != nil {
				name, data = relocateService(name, data, naming.shade.RelocatePath)
			}
			if files[name] == nil || b.shade != nil && (b.shade.MergesServices() || b.shade.Appends(name)) {
				files[name] = append(append(files[name], data...), '\n')
			}
		}
	}
	if own != nil {
		take(own, func(string) bool { return true })
	}
	for i, node := range b.contents().nodes {
		if source := b.contents().sources[i]; source != nil && b.Bundles(node) {
			take(source, func(name string) bool { return b.packs(node, name) })
		}
	}
	return files
}

func relocateService(name string, data []byte, rename func(string) string) (string, []byte) {
	move := func(class string) string { return classfile.Dotted(rename(classfile.Internal(class))) }
	providers := jarscan.ParseServices(data)
	for i, provider := range providers {
		providers[i] = move(provider)
	}
	return jarscan.ServicesFolder + move(strings.TrimPrefix(name, jarscan.ServicesFolder)), []byte(strings.Join(providers, "\n"))
}

// Relocated returns a JAR as shade would write it with these relocations and the services transformer.
func Relocated(jar jarscan.Source, relocations []pom.Relocation) jarscan.Source {
	if len(relocations) == 0 {
		return jar
	}
	rename := func(path string) string {
		for _, r := range relocations {
			if moved, ok := r.Apply(path); ok {
				return moved
			}
		}
		return path
	}
	services := map[string][]byte{}
	rest := jarscan.Filter(jar, func(entry jarscan.Entry) bool {
		if !strings.HasPrefix(entry.Name, jarscan.ServicesFolder) {
			return true
		}
		data, _ := jar.Read(entry)
		name, data := relocateService(entry.Name, data, rename)
		services[name] = append(append(services[name], data...), '\n')
		return false
	})
	return jarscan.Overlay(jarscan.Relocate(rest, rename), services)
}

// recompiled is classes as if compiled for another Java release.
type recompiled struct {
	jarscan.Source
	release int
}

func (r recompiled) classes() jarscan.Source {
	return jarscan.Filter(r, func(entry jarscan.Entry) bool {
		_, isClass := entry.ClassName()
		return isClass
	})
}

func (r recompiled) Class(entry jarscan.Entry) (*classfile.Class, error) {
	class, err := r.Source.Class(entry)
	if err != nil {
		return nil, err
	}
	class = classfile.Rename(class, func(name string) string { return name })
	class.Major = r.release + classfile.MajorOffset
	return class, nil
}
