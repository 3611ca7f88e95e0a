package unpack

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"flinkvet/internal/flink"
)

const homeFolder = "flink"

// selection picks the files that flinkvet reads.
type selection struct {
	*contents
	store      *store
	out        *Unpacked
	placements []placement
	visited    int // links can lead to one folder many times
}

func (s *selection) take(o Options) error {
	home, err := s.findHome()
	if err != nil {
		return err
	}
	if err := s.takeHome(home); err != nil {
		return err
	}
	for i, wanted := range o.Files {
		if name, ok := flink.LocalPath(wanted); ok {
			s.takeFile(wanted, filepath.ToSlash(name), "files/"+strconv.Itoa(i))
		}
	}
	if s.image {
		s.out.settings = flink.Options{
			HadoopClasspath: s.takeHadoop(),
			BuiltInPlugins:  s.env["ENABLE_BUILT_IN_PLUGINS"],
			Properties:      flink.ParseProperties(s.env["FLINK_PROPERTIES"]),
			Locale:          cmp.Or(s.env["LC_ALL"], s.env["LC_COLLATE"], s.env["LANG"]),
		}
	}
	if err := s.flush(); err != nil || !s.image {
		return err
	}
	// A faulty configuration is for flink.Read to report.
	config, _ := flink.ReadConfig(filepath.Join(s.out.Home, "conf"), flink.Version{})
	s.takeJDK(config.With(s.out.settings.Properties).Get("env.java.home"))
	return s.flush()
}

func (s *selection) flush() error {
	if s.visited > MaxEntries {
		return fmt.Errorf("its links lead to more than the limit of %d entries", MaxEntries)
	}
	placements := s.placements
	s.placements = nil
	return s.store.place(placements)
}

func (s *selection) local(name string) string {
	return filepath.Join(s.out.dir, filepath.FromSlash(name))
}

// at returns what a variable or key names, if it is set.
func (s *selection) at(name string) *node {
	if name == "" {
		return nil
	}
	return s.root.find(name)
}

func hasDist(lib *node) bool {
	return slices.ContainsFunc(lib.names(), func(name string) bool { return strings.HasPrefix(name, "flink-dist") && isJar(name) })
}

// homeOfCommand returns the folder above the bin/ that really holds a command on the image's PATH.
func (s *selection) homeOfCommand(command string) *node {
	for dir := range strings.SplitSeq(cmp.Or(s.env["PATH"], "/usr/local/bin:/usr/bin:/bin"), ":") {
		if file := s.root.find(path.Join(dir, command)); file.isFile() {
			return file.parent.parent
		}
	}
	return nil
}

func (s *selection) findHome() (*node, error) {
	for _, home := range []*node{s.at(s.env["FLINK_HOME"]), s.homeOfCommand("flink")} {
		if home.isDir() && hasDist(s.folder(home, "lib")) {
			return home, nil
		}
	}
	homes := homesUnder(s.root)
	switch len(homes) {
	case 0:
		return nil, errors.New("not a Flink installation: it has no lib/flink-dist*.jar")
	case 1:
		return homes[0], nil
	}
	return nil, fmt.Errorf("it holds several Flink installations, such as %q and %q, and no FLINK_HOME that names one", homes[0].path(), homes[1].path())
}

func homesUnder(dir *node) []*node {
	if hasDist(dir.find("lib")) {
		return []*node{dir}
	}
	var homes []*node
	for _, name := range dir.names() {
		if child := dir.children[name]; child.isDir() {
			homes = append(homes, homesUnder(child)...)
		}
	}
	return homes
}

// folder returns one of the installation's folders, which the image's environment may have moved.
func (s *selection) folder(home *node, name string) *node {
	if moved := s.env["FLINK_"+strings.ToUpper(name)+"_DIR"]; moved != "" {
		return s.root.find(moved)
	}
	return home.find(name)
}

func (s *selection) takeHome(home *node) error {
	if lib := home.entry("lib"); s.env["FLINK_LIB_DIR"] == "" && lib != nil && lib.link != "" {
		return errors.New("lib is a symbolic link, in which Flink's scripts find no JAR")
	}
	lib := s.folder(home, "lib")
	s.takeTree(lib, homeFolder+"/lib", isJar)
	s.takeTree(lib.find("../usrlib"), homeFolder+"/usrlib", isJar)
	s.takeTree(s.folder(home, "opt"), homeFolder+"/opt", isJar)
	s.takeFiles(s.folder(home, "conf"), homeFolder+"/conf", isConfigFile)
	plugins := s.folder(home, "plugins")
	s.takeFiles(plugins, homeFolder+"/plugins", isJar)
	for _, name := range plugins.names() {
		if plugin := plugins.find(name); plugin.isDir() {
			// Even an empty one matters: it stops Flink.
			s.placements = append(s.placements, placement{name: homeFolder + "/plugins/" + name})
			s.takeTree(plugin, homeFolder+"/plugins/"+name, isJar)
		}
	}
	return nil
}

// list returns the names in a folder, and none once the limit is passed.
func (s *selection) list(dir *node) []string {
	if s.visited > MaxEntries {
		return nil
	}
	names := dir.names()
	s.visited += len(names)
	return names
}

// takeFiles takes the matching files directly in a folder, linked ones included.
func (s *selection) takeFiles(dir *node, to string, matches func(name string) bool) (taken int) {
	for _, name := range s.list(dir) {
		if file := dir.find(name); matches(name) && file.isFile() {
			s.placements = append(s.placements, placement{to + "/" + name, file.data})
			taken++
		}
	}
	return taken
}

// takeTree is takeFiles at any depth. Like Flink, it enters no linked subfolder.
func (s *selection) takeTree(dir *node, to string, matches func(name string) bool) {
	s.takeFiles(dir, to, matches)
	for _, name := range s.list(dir) {
		if child := dir.children[name]; child.isDir() {
			s.takeTree(child, to+"/"+name, matches)
		}
	}
}

func (s *selection) takeFile(wanted, name, folder string) {
	to := path.Join(folder, path.Base(path.Clean("/"+name)))
	switch found := s.at(name); {
	case found.isFile():
		s.placements = append(s.placements, placement{to, found.data})
	case found.isDir():
		s.placements = append(s.placements, placement{name: to})
		s.takeTree(found, to, func(string) bool { return true })
	default:
		return
	}
	s.out.Files[wanted] = s.local(to)
}

// takeHadoop returns the image's HADOOP_CLASSPATH as a class path of this machine.
func (s *selection) takeHadoop() string {
	var classpath []string
	for i, element := range strings.Split(s.env["HADOOP_CLASSPATH"], ":") {
		to, name := "hadoop/"+strconv.Itoa(i), path.Base(element)
		switch found := s.at(element); {
		case name == "*" && s.takeFiles(s.at(path.Dir(element)), to, func(name string) bool { return isJar(strings.ToLower(name)) }) > 0:
		case found.isFile():
			s.placements = append(s.placements, placement{to + "/" + name, found.data})
		case found.isDir() && s.takeFiles(found, path.Join(to, "conf"), isSiteFile) > 0:
			name = "conf"
		default:
			continue
		}
		classpath = append(classpath, s.local(to+"/"+name))
	}
	return strings.Join(classpath, string(filepath.ListSeparator))
}

func (s *selection) takeJDK(configured string) {
	for _, home := range []*node{s.at(configured), s.at(s.env["JAVA_HOME"]), s.homeOfCommand("java")} {
		for _, lib := range []*node{home.find("lib"), home.find("jre/lib")} {
			switch {
			case lib.find("modules").isFile():
				s.takeFiles(lib, "jdk/lib", func(name string) bool { return name == "modules" })
			case lib.find("rt.jar").isFile():
				s.takeFiles(lib, "jdk/lib", isJar)
				s.takeFiles(lib.find("ext"), "jdk/lib/ext", isJar)
			default:
				continue
			}
			s.out.settings.JavaHome = s.local("jdk")
			return
		}
	}
}
