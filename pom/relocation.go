package pom

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const servicesDir = "META-INF/services/"

// Relocation renames the classes and resources whose names start with Pattern.
type Relocation struct {
	Pattern, ShadedPattern string
	Includes, Excludes     []string
	RawString              bool // Pattern is a regular expression over paths.
	At                     *Element
}

func readRelocation(c *Config) Relocation {
	r := Relocation{
		Pattern: c.Value("pattern"), ShadedPattern: c.Value("shadedPattern"), RawString: isTrue(c.Value("rawString")),
		Includes: values(c.Child("includes")), Excludes: values(c.Child("excludes")), At: c.At,
	}
	if !r.RawString {
		r.ShadedPattern = cmp.Or(r.ShadedPattern, "hidden."+r.Pattern)
	}
	return r
}

// Apply renames an entry ("a/b/C.class", "a/b/c.txt") or an internal class name ("a/b/C"), if the relocation covers it.
func (r Relocation) Apply(path string) (string, bool) {
	name, isClass := strings.CutSuffix(path, ".class")
	if r.RawString {
		pattern := compiled(r.Pattern)
		if pattern == nil || !pattern.MatchString(name) {
			return path, false
		}
		name = pattern.ReplaceAllString(name, groupReferences(r.ShadedPattern))
	} else {
		if !startsLike(name, r.Pattern) || len(r.Includes) > 0 && !matchAnyClass(r.Includes, name) || matchAnyClass(r.Excludes, name) {
			return path, false
		}
		name = slashed(r.ShadedPattern) + name[len(r.Pattern):]
	}
	if isClass {
		name += ".class"
	}
	return name, true
}

// startsLike is strings.HasPrefix(path, slashed(pattern)) without the copy, since it is asked of every name in a JAR.
func startsLike(path, pattern string) bool {
	if len(path) < len(pattern) {
		return false
	}
	for i := range len(pattern) {
		if want := pattern[i]; path[i] != want && want != '.' || want == '.' && path[i] != '/' {
			return false
		}
	}
	return true
}

// groupReferences turns Java's "$1x" into Go's "${1}x".
func groupReferences(replacement string) string {
	return compiled(`\$(\d)`).ReplaceAllString(replacement, "$${$1}")
}

// RelocatePath returns the name in the shaded JAR of an entry or an internal class name.
// Service files are renamed only by the services transformer.
func (s *Shade) RelocatePath(path string) string {
	if service, ok := strings.CutPrefix(path, servicesDir); ok && s.MergesServices() {
		return servicesDir + s.RelocateClass(service)
	}
	for _, r := range s.Relocations {
		if renamed, ok := r.Apply(path); ok {
			return renamed
		}
	}
	return path
}

// RelocateClass is RelocatePath for a name with dots.
func (s *Shade) RelocateClass(name string) string {
	for _, r := range s.Relocations {
		if renamed, ok := r.Apply(slashed(name)); ok && !r.RawString {
			return strings.ReplaceAll(renamed, "/", ".")
		}
	}
	return name
}

func slashed(name string) string { return strings.ReplaceAll(name, ".", "/") }

// matchAnyClass takes patterns with dots or slashes. "a.b.*" also covers the package a.b itself.
func matchAnyClass(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		path := slashed(pattern)
		return MatchPath(path, name) || MatchPath(pattern, name) || MatchPath(strings.TrimSuffix(path, "/*"), name)
	})
}

// compiled returns nil for an expression that Go cannot read.
func compiled(expression string) *regexp.Regexp {
	if pattern, ok := expressions.Load(expression); ok {
		return pattern.(*regexp.Regexp)
	}
	pattern, _ := regexp.Compile(expression)
	expressions.Store(expression, pattern)
	return pattern
}
