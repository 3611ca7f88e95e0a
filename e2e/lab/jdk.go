package lab

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

// JavaHome returns a JDK of the release: an installed one, or else conda-forge's, which micromamba puts in the cache.
func (l Lab) JavaHome(ctx context.Context, release int) (string, error) {
	if home, found := findJDK(release, installedJDKs()); found {
		return home, nil
	}
	prefix := l.path("jdk", strconv.Itoa(release))
	// A conda environment cannot be moved, so it is made in place.
	err := l.locked(fmt.Sprint("jdk-", release), func() error {
		if exists(filepath.Join(prefix, "bin", "java")) {
			return nil
		}
		_, err := tool(ctx, l.Cache, nil, "micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", fmt.Sprint("openjdk=", release))
		return err
	})
	if err != nil {
		return "", fmt.Errorf("no JDK %d is installed: %w", release, err)
	}
	if nested := filepath.Join(prefix, "lib", "jvm"); exists(nested) {
		return nested, nil
	}
	return prefix, nil
}

func installedJDKs() []string {
	homes, _ := filepath.Glob("/usr/lib/jvm/*")
	if home := os.Getenv("JAVA_HOME"); home != "" {
		homes = append(homes, home)
	}
	if java, err := exec.LookPath("java"); err == nil {
		if java, err = filepath.EvalSymlinks(java); err == nil {
			homes = append(homes, filepath.Dir(filepath.Dir(java)))
		}
	}
	return homes
}

func findJDK(release int, homes []string) (string, bool) {
	version := regexp.MustCompile(fmt.Sprintf(`(?m)^JAVA_VERSION="(1\.)?%d\b`, release))
	for _, home := range homes {
		if about, err := os.ReadFile(filepath.Join(home, "release")); err == nil && version.Match(about) {
			return home, true
		}
	}
	return "", false
}
