package pom

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// expressions holds compiled regular expressions, since one is tried on every entry of a JAR.
var expressions sync.Map

// MatchArtifact matches a shade pattern: "group[:artifact[[:type]:classifier]]", with * and ? in each part.
func MatchArtifact(pattern string, c Coordinates) bool {
	parts := strings.Split(pattern, ":")
	subject := []string{c.Group, c.Artifact, cmp.Or(c.Type, "jar"), c.Key().Classifier}
	if len(parts) == 3 {
		subject = slices.Delete(subject, 2, 3)
	}
	for i, part := range parts[:min(len(parts), len(subject))] {
		if !matchGlob(part, subject[i]) {
			return false
		}
	}
	return true
}

// MatchPath matches an entry against an Ant pattern such as "META-INF/*.SF" or "org/acme/**", or against "%regex[…]".
func MatchPath(pattern, path string) bool {
	if expression, ok := strings.CutPrefix(pattern, "%regex["); ok {
		whole := compiled("^(?:" + strings.TrimSuffix(expression, "]") + ")$")
		return whole != nil && whole.MatchString(path)
	}
	if inner, ok := strings.CutPrefix(pattern, "%ant["); ok {
		pattern = strings.TrimSuffix(inner, "]")
	}
	if pattern = strings.ReplaceAll(pattern, `\`, "/"); strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	// Most entries differ from a pattern before its first wildcard.
	if literal := strings.IndexAny(pattern, "*?"); literal > 0 && !strings.HasPrefix(path, strings.TrimSuffix(pattern[:literal], "/")) {
		return false
	}
	patterns, names := strings.Split(pattern, "/"), strings.Split(path, "/")
	return matchWild(len(patterns), len(names),
		func(i int) bool { return patterns[i] == "**" },
		func(i, j int) bool { return matchGlob(patterns[i], names[j]) })
}

func matchAnyPath(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return MatchPath(pattern, path) })
}

func matchGlob(pattern, name string) bool {
	return matchWild(len(pattern), len(name),
		func(i int) bool { return pattern[i] == '*' },
		func(i, j int) bool { return pattern[i] == '?' || pattern[i] == name[j] })
}

// matchWild matches two sequences, where a wild item of the pattern takes any run. Only the latest wild item is ever retried.
func matchWild(patternLength, length int, wild func(int) bool, equal func(i, j int) bool) bool {
	i, retry, taken := 0, -1, 0
	for j := 0; j < length; {
		switch {
		case i < patternLength && wild(i):
			i++
			retry, taken = i, j
		case i < patternLength && equal(i, j):
			i, j = i+1, j+1
		case retry >= 0:
			taken++
			i, j = retry, taken
		default:
			return false
		}
	}
	for i < patternLength && wild(i) {
		i++
	}
	return i == patternLength
}
