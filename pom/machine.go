package pom

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"flinkvet/internal/textfile"
)

func mavenHome() string { return cmp.Or(homeOf("mvn"), os.Getenv("MAVEN_HOME"), os.Getenv("M2_HOME")) }

func javaHome() string { return cmp.Or(os.Getenv("JAVA_HOME"), homeOf("java")) }

// homeOf returns the folder whose bin holds a program on the PATH.
func homeOf(program string) string {
	path, err := exec.LookPath(program)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return ""
	}
	return filepath.Dir(filepath.Dir(path))
}

func installedJava() string {
	home := javaHome()
	if home == "" {
		return ""
	} else if filepath.Base(home) == "jre" {
		home = filepath.Dir(home)
	}
	release, _ := textfile.Read(filepath.Join(home, "release"), MaxFileSize) // An unreadable one leaves the version unknown.
	_, rest, _ := strings.Cut(release, `JAVA_VERSION="`)
	version, _, _ := strings.Cut(rest, `"`)
	return version
}

// platform returns os.name and os.arch as a JVM on this machine gives them.
func platform() (name, arch string) {
	name, arch = strings.ToUpper(runtime.GOOS[:1])+runtime.GOOS[1:], runtime.GOARCH
	if runtime.GOOS == "darwin" {
		name, arch = "Mac OS X", strings.Replace(arch, "amd64", "x86_64", 1)
	}
	return name, strings.Replace(arch, "arm64", "aarch64", 1)
}
