package pom

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// latestBuilt finds the JAR behind a name that holds a property which only a build defines, such as
// ${maven.build.timestamp} or a commit's ID. It returns the path as it is for any other name, or if there is no such file.
func latestBuilt(path string) string {
	dir, name := filepath.Split(path)
	if !strings.Contains(name, "${") {
		return path
	}
	pattern := regexp.MustCompile(`\$\{[^}]*\}`).ReplaceAllString(name, "*")
	entries, _ := os.ReadDir(dir) // No folder, nothing built.
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return !matchGlob(pattern, e.Name()) || strings.HasPrefix(e.Name(), "original-")
	})
	var latest time.Time
	for _, entry := range entries {
		// The wildcard also takes in another JAR's classifier, such as -sources.
		classifies := func(other fs.DirEntry) bool {
			return strings.HasPrefix(entry.Name(), strings.TrimSuffix(other.Name(), ".jar")+"-")
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(latest) && !slices.ContainsFunc(entries, classifies) {
			path, latest = filepath.Join(dir, entry.Name()), info.ModTime()
		}
	}
	return path
}
