package pom

import (
	"path/filepath"
	"slices"
	"strings"
)

// Beside returns the POM of the project in whose build folder a JAR lies, or "".
// Elsewhere under a project, a JAR counts only if the build writes one of that name.
func Beside(jar string, options Options) string {
	jar, err := filepath.Abs(jar)
	if err != nil {
		return ""
	}
	dir := findUpward(filepath.Dir(jar), "pom.xml")
	if dir == "" {
		return ""
	}
	path := filepath.Join(dir, "pom.xml")
	if filepath.Dir(jar) == filepath.Join(dir, "target") {
		return path
	}
	l, err := Open(path, options)
	if err != nil {
		return ""
	}
	m, err := l.outline(path)
	if err != nil {
		return ""
	}
	sameName := func(built string) bool { return strings.EqualFold(filepath.Base(built), filepath.Base(jar)) }
	if filepath.Dir(jar) == m.BuildDir() || slices.ContainsFunc(m.Packaging().Jars, sameName) {
		return path
	}
	return ""
}
