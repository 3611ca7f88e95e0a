package pom

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"flinkvet/internal/textfile"
)

// Options are what a user would pass to Maven. The zero value is a plain `mvn`.
type Options struct {
	Profiles   []string          // As -P: "a", "a,b", "!a".
	Properties map[string]string // As -D. They may also set java.version and os.name, for profiles.
	Repository string            // The local repository, over maven.repo.local and settings.xml.
	Settings   string            // As -s.
}

// settings are the options joined with .mvn/maven.config and settings.xml.
type settings struct {
	Options
	top         string     // The folder that holds .mvn, if any.
	profiles    []*section // Those of settings.xml that are active.
	javaVersion func() string
	awaited     string // A flag whose value is the next argument.
}

// assumedJava activates profiles on a machine with no JDK.
const assumedJava = "17"

func readSettings(dir string, options Options) (*settings, error) {
	s := &settings{Options: Options{Properties: map[string]string{}}}
	s.javaVersion = sync.OnceValue(func() string { return cmp.Or(s.Properties["java.version"], installedJava(), assumedJava) })
	s.addArguments(strings.Fields(os.Getenv("MAVEN_OPTS")), dir)
	if s.top = findUpward(dir, ".mvn"); s.top != "" {
		for _, name := range []string{"jvm.config", "maven.config"} {
			text, err := textfile.Read(filepath.Join(s.top, ".mvn", name), MaxFileSize)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			for line := range strings.Lines(text) {
				if !strings.HasPrefix(line, "#") {
					s.addArguments(strings.Fields(line), s.top)
				}
			}
		}
	}
	maps.Copy(s.Properties, options.Properties)
	s.addProfiles(options.Profiles...)
	s.Settings = cmp.Or(options.Settings, s.Settings)
	home, _ := os.UserHomeDir() // Without one, there is no default repository to find.
	for _, path := range []string{filepath.Join(mavenHome(), "conf", "settings.xml"), cmp.Or(s.Settings, filepath.Join(home, ".m2", "settings.xml"))} {
		if err := s.addFile(path); err != nil && (path == s.Settings || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
	}
	if local := s.Properties["maven.repo.local"]; local != "" {
		s.Repository = absolute(cmp.Or(s.top, dir), s.expand(local))
	}
	s.Repository = cmp.Or(options.Repository, s.Repository, filepath.Join(home, ".m2", "repository"))
	return s, nil
}

func (s *settings) expand(text string) string { return (&Model{settings: s}).Expand(text) }

func (s *settings) addProfiles(lists ...string) {
	for _, list := range lists {
		for id := range strings.SplitSeq(list, ",") {
			s.Profiles = append(s.Profiles, strings.TrimLeft(strings.TrimSpace(id), "+?"))
		}
	}
}

func (s *settings) addArguments(words []string, dir string) {
	for _, word := range words {
		word, s.awaited = s.awaited+strings.ReplaceAll(word, `"`, ""), ""
		for long, short := range map[string]string{"--define": "-D", "--activate-profiles": "-P", "--settings": "-s"} {
			if rest, ok := strings.CutPrefix(word, long); ok {
				word = short + strings.TrimPrefix(rest, "=")
			}
		}
		switch flag, value := word[:min(2, len(word))], word[min(2, len(word)):]; {
		case flag != "-D" && flag != "-P" && flag != "-s":
		case value == "":
			s.awaited = flag
		case flag == "-P":
			s.addProfiles(value)
		case flag == "-s":
			s.Settings = absolute(dir, s.expand(value))
		default:
			name, value, assigned := strings.Cut(value, "=")
			if !assigned {
				value = "true"
			}
			s.Properties[name] = value
		}
	}
}

func (s *settings) addFile(path string) error {
	file, err := readXML(path, nil)
	if err != nil {
		return err
	}
	s.Repository = cmp.Or(s.expand(file.Root.Value("localRepository")), s.Repository)
	for _, id := range file.Root.List("activeProfiles") {
		s.addProfiles(id.Text)
	}
	// Here, unlike in a POM, a default profile stays active beside others.
	choices := slices.Clone(s.Profiles)
	for _, profile := range file.profiles {
		if profile.activation.ActiveByDefault != nil {
			choices = append(choices, profile.Value("id"))
		}
	}
	s.profiles = append(s.profiles, s.activeProfiles(file, choices, "")...)
	return nil
}

// external looks a name up among the user's properties, the environment and the JVM's own.
func (s *settings) external(name string) (string, bool) {
	if value, ok := s.Properties[name]; ok {
		return value, true
	}
	if variable, ok := strings.CutPrefix(name, "env."); ok {
		return os.LookupEnv(variable)
	}
	var value string
	switch name {
	case "java.version":
		value = s.javaVersion()
	case "java.home":
		value = javaHome()
	case "user.home":
		value, _ = os.UserHomeDir()
	case "os.name":
		value, _ = platform()
	case "os.arch":
		_, value = platform()
	case "maven.multiModuleProjectDirectory", "session.rootDirectory":
		value = s.top
	}
	return value, value != ""
}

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
	if filepath.Base(home) == "jre" {
		home = filepath.Dir(home)
	}
	release, _ := textfile.Read(filepath.Join(home, "release"), MaxFileSize) // An unreadable one leaves the version unknown.
	_, rest, _ := strings.Cut(release, `JAVA_VERSION="`)
	version, _, _ := strings.Cut(rest, `"`)
	return version
}

// findUpward returns the nearest of dir and its ancestors that holds name.
func findUpward(dir, name string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func absolute(dir, path string) string {
	if path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
