package pom

import (
	"cmp"
	"regexp"
	"strings"
)

const servicesDir = "META-INF/services/"

// Relocation renames the classes and resources whose names start with Pattern.
type Relocation struct {
	Pattern, ShadedPattern string
	Includes, Excludes     []string // As written. Apply goes by their compiled forms.
	At                     *Element

	included, excluded pathPatterns
	rawString          bool           // Pattern is a regular expression over paths.
	expression         *regexp.Regexp // Nil if Go cannot read that.
}

func readRelocation(c *Config) Relocation {
	r := Relocation{
		Pattern: c.Value("pattern"), ShadedPattern: c.Value("shadedPattern"), rawString: isTrue(c.Value("rawString")),
		Includes: values(c.Child("includes")), Excludes: values(c.Child("excludes")), At: c.At,
	}
	if r.rawString {
		r.expression, _ = regexp.Compile(r.Pattern)
		r.ShadedPattern = regexp.MustCompile(`\$(\d)`).ReplaceAllString(r.ShadedPattern, "$${$1}") // Java's "$1x" is Go's "${1}x".
		return r
	}
	r.ShadedPattern = cmp.Or(r.ShadedPattern, "hidden."+r.Pattern)
	r.included, r.excluded = compileClasses(r.Includes), compileClasses(r.Excludes)
	return r
}

// compileClasses takes patterns with dots or slashes. "a.b.*" also covers the package a.b itself.
func compileClasses(patterns []string) pathPatterns {
	var forms []string
	for _, pattern := range patterns {
		forms = appendNew(forms, pattern, slashed(pattern), strings.TrimSuffix(slashed(pattern), "/*"))
	}
	return compilePaths(forms)
}

// Apply renames an entry ("a/b/C.class", "a/b/c.txt") or an internal class name ("a/b/C"), if the relocation covers it.
func (r *Relocation) Apply(path string) (string, bool) {
	name := strings.TrimSuffix(path, ".class")
	switch {
	case r.expression != nil && r.expression.MatchString(name):
		return r.expression.ReplaceAllString(name, r.ShadedPattern) + path[len(name):], true
	case !r.rawString && startsLike(name, r.Pattern) && r.included.admit(name) && !r.excluded.match(name):
		return slashed(r.ShadedPattern) + path[len(r.Pattern):], true
	}
	return path, false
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

// RelocatePath returns the name in the shaded JAR of an entry or an internal class name.
// Service files are renamed only by the services transformer.
func (s *Shade) RelocatePath(path string) string {
	if service, ok := strings.CutPrefix(path, servicesDir); ok && s.MergesServices() {
		return servicesDir + s.relocateClass(service)
	}
	for i := range s.Relocations {
		if renamed, ok := s.Relocations[i].Apply(path); ok {
			return renamed
		}
	}
	return path
}

// relocateClass is RelocatePath for a name with dots.
func (s *Shade) relocateClass(name string) string {
	for _, r := range s.Relocations {
		if renamed, ok := r.Apply(slashed(name)); ok && !r.rawString {
			return strings.ReplaceAll(renamed, "/", ".")
		}
	}
	return name
}

func slashed(name string) string { return strings.ReplaceAll(name, ".", "/") }
