package pom_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"flinkvet/pom"
	. "flinkvet/pom/internal/pomtest" //nolint:revive // A vocabulary for writing POMs.
)

func tryLoad(w *Workspace, module string) (*pom.Model, error) {
	loader, err := pom.Open(w.Path(module), w.Options)
	if err != nil {
		return nil, err
	}
	return loader.Load(w.Path(module))
}

func load(t *testing.T, w *Workspace, module string) *pom.Model {
	t.Helper()
	m, err := tryLoad(w, module)
	Check(t, err)
	return m
}

func listed(m *pom.Model) (lines []string) {
	for _, d := range m.Dependencies {
		lines = append(lines, d.String()+":"+d.Scope)
	}
	return lines
}

func TestInheritanceAndOrigins(t *testing.T) {
	w := New(t)
	w.Install("x:bom1:1", Managed("x:c:1", "x:a:9"))
	w.Install("x:bom2:1", Managed("x:c:2"))
	w.Install("x:company:1", Tag("properties/v", "0"), Deps("x:inherited:${v}", "x:b:1:test"))
	parent := w.Write("pom.xml", Project(":parent:${revision}", Parent("x:company:1"), "\n", Tag("properties", Tag("revision", "7"), Tag("real", "3"), Tag("v", "${real}")),
		"\n", Managed("x:a_${scala}:${v}:provided", Import("x:bom1:1"), Import("x:bom2:1"), Import("x:absent:1"))))
	w.Write("job/pom.xml", Project(":job", Parent("x:parent:${revision}"), Tag("properties/scala", "2.12"),
		Deps("x:a_2.12", "x:b:1", "x:c", "x:b:2", "${project.groupId}:${project.artifactId}-api:${project.version}", "x:d:${nope}")))
	m := load(t, w, "job")
	Equal(t, listed(m), "[x:a_2.12:3:provided x:b:2:compile x:c:1:compile x:job-api:7:compile x:d:${nope}:compile x:inherited:3:compile]")
	Equal(t, m.Missing, "[x:absent:1]")
	Equal(t, m.Dependencies[0].ScopeAt.Position(), parent+":3")
	Equal(t, m.Definition(m.Dependencies[0].VersionAt).Name, "real")
	w.Options.Properties = map[string]string{"v": "5"}
	m = load(t, w, "job")
	Equal(t, m.Dependencies[0].Version, 5)
	Equal(t, m.Definition(m.Dependencies[0].VersionAt) == nil, true)
}

func TestAValueThatNamesItselfGivesWay(t *testing.T) {
	w := New(t)
	w.Write("pom.xml", Project("x:job:${project.version}", Tag("properties/project.version", "4")))
	Equal(t, load(t, w, "").Version, 4)
}

func TestProfileActivation(t *testing.T) {
	for activation, active := range map[string]bool{
		"":                             false,
		Tag("activeByDefault", "${x}"): false,
		Tag("jdk", "11"):               true,
		Tag("jdk", "!11"):              false,
		Tag("jdk", "[9,"):              true,
		Tag("jdk", "(,1.8],[17,)"):     false,
		Tag("property/name", "idea"):   true,
		Tag("property/name", "!idea"):  false,
		Tag("property", Tag("name", "idea"), Tag("value", "!2")):  true,
		Tag("property", Tag("name", "idea"), Tag("value", "2")):   false,
		Tag("os/family", "windows"):                               true,
		Tag("os/family", "unix"):                                  false,
		Tag("file/exists", "${basedir}/pom.xml"):                  true,
		Tag("file/missing", "pom.xml"):                            false,
		Tag("jdk", "11") + Tag("property/name", "something.else"): false,
	} {
		w := New(t)
		w.Options.Properties = map[string]string{"java.version": "11.0.2", "os.name": "Windows 11", "idea": "1"}
		w.Write("pom.xml", Project("x:job:1", Deps("x:a:1:provided"), Tag("profiles",
			Tag("profile", Tag("id", "ide"), Tag("activation", activation), Deps("x:a:1")),
			Tag("profile", Tag("id", "usual"), Tag("activation/activeByDefault", "true"), Deps("x:b:1")))))
		want := map[bool]string{true: "[x:a:1:compile]", false: "[x:a:1:provided x:b:1:compile]"}
		Equal(t, fmt.Sprint(activation, listed(load(t, w, ""))), activation+want[active])
		w.Options.Profiles = []string{"!ide"}
		Equal(t, listed(load(t, w, "")), want[false])
		w.Options.Profiles = []string{"other,ide"}
		Equal(t, listed(load(t, w, "")), want[true])
	}
}

func TestSettingsAndMavenConfig(t *testing.T) {
	w := New(t)
	w.Options = pom.Options{}
	t.Setenv("MAVEN_OPTS", "")
	t.Setenv("REPOSITORIES", w.Dir)
	w.Write("job/pom.xml", Project("x:job:1", Tag("properties/b", "0"), Deps("x:a:${a}", "x:b:${b}"), Tag("profiles/profile", Tag("id", "p"), Deps("x:c:1"))))
	w.Write("ci.xml", Tag("settings", Tag("localRepository", "${env.REPOSITORIES}"), Tag("activeProfiles/activeProfile", "s"),
		Tag("profiles/profile", Tag("id", "s"), Tag("properties/b", "2"))))
	for config, repository := range map[string]string{"": w.Dir, "--define=maven.repo.local=cache": w.Path("cache")} {
		w.Write(".mvn/maven.config", "\ufeff-Da=1 -P\r\np\r\n# -Da=2\r\n--settings ci.xml\r\n"+config)
		Equal(t, listed(load(t, w, "job")), "[x:a:1:compile x:b:2:compile x:c:1:compile]")
		loader, err := pom.Open(w.Path("job"), w.Options)
		Check(t, err)
		Equal(t, loader.Repository(), repository)
	}
}

func TestTheJVMsPropertiesYieldToThePOMs(t *testing.T) {
	w := New(t)
	t.Setenv("MAVEN_OPTS", "-Xmx1g -Da=2 -Db=2 -Drevision=2 -Dmaven.compiler.target=11")
	w.Write(".mvn/jvm.config", "-Db=3 -Dc=3")
	w.Write("pom.xml", Project("x:job:${revision}", Tag("properties", Tag("a", "1"), Tag("revision", "1"), Tag("maven.compiler.target", "8")),
		Deps("x:a:${a}", "x:b:${b}", "x:c:${c}")))
	m := load(t, w, "")
	release, _ := m.CompilerRelease()
	Equal(t, fmt.Sprint(m, listed(m), release), "x:job:2 [x:a:1:compile x:b:2:compile x:c:3:compile] 11")
}

func TestARepositoryWithSpacesInItsName(t *testing.T) {
	w := New(t)
	w.Options.Repository = ""
	t.Setenv("MAVEN_OPTS", "")
	for _, config := range []string{"-Dmaven.repo.local=本地 仓库 - 副本\n-B\n", `-B -Dmaven.repo.local="本地 仓库 - 副本" -T 1C`} {
		w.Write(".mvn/maven.config", config)
		loader, err := pom.Open(w.Dir, w.Options)
		Check(t, err)
		Equal(t, loader.Repository(), w.Path("本地 仓库 - 副本"))
	}
}

func TestMavensOwnSettings(t *testing.T) {
	w := New(t)
	w.Write("conf/settings.xml", Tag("settings/profiles/profile", Tag("id", "company"), Tag("properties/a", "2")))
	w.Write("../settings.xml", Tag("settings/activeProfiles/activeProfile", "company"))
	w.Write("pom.xml", Project("x:job:1", Tag("properties/a", "1"), Deps("x:a:${a}")))
	t.Chdir(w.Dir) // Without Maven, conf/ here is just a folder of the project.
	t.Setenv("PATH", "")
	t.Setenv("M2_HOME", "")
	for home, want := range map[string]string{"": "[x:a:1:compile]", w.Dir: "[x:a:2:compile]"} {
		t.Setenv("MAVEN_HOME", home)
		Equal(t, listed(load(t, w, "")), want)
	}
}

func TestCyclesAndLimitsEndWithAMessage(t *testing.T) {
	bomb := Tag("p0", "ha")
	for i := range 40 {
		bomb += Tag(fmt.Sprint("p", i+1), fmt.Sprintf("${p%d}${p%d}", i, i))
	}
	for body, want := range map[string]string{
		Parent("x:a:1"):          "parents form a cycle",
		Managed(Import("x:c:1")): "imported BOMs form a cycle",
		Tag("properties", Tag("a", "${b}"), Tag("b", "${a}")): "properties form a cycle: a -> b -> a",
		Tag("properties", bomb):                               "past the limit",
	} {
		w := New(t)
		w.Install("x:a:1", Parent("x:b:1"))
		w.Install("x:b:1", Parent("x:a:1"))
		w.Install("x:c:1", Managed(Import("x:c:1")))
		w.Write("pom.xml", Project("x:job:1", body))
		_, err := tryLoad(w, "")
		Mentions(t, err, want)
	}
}

func TestReactorAndThePOMBesideAJar(t *testing.T) {
	w := New(t)
	w.Write("pom.xml", Project("x:all:1", Tag("modules", Tag("module", "jobs/a"), Tag("module", "base"))))
	w.Write("base/pom.xml", Project("x:base:1", Deps("x:lib:1")))
	job := w.Write("jobs/a/pom.xml", Project(":a", Parent("x:base:1")))
	Equal(t, listed(load(t, w, "jobs/a")), "[x:lib:1:compile]")
	loader, err := pom.Open(w.Dir, w.Options)
	Check(t, err)
	modules, err := loader.Modules()
	Check(t, err)
	Equal(t, modules, "[x:all:1 x:a:1 x:base:1]")
	for jar, want := range map[string]string{"target/any.jar": job, "dist/a-1.jar": job, "lib/other.jar": ""} {
		Equal(t, pom.Beside(filepath.Join(filepath.Dir(job), jar), w.Options), want)
	}
}

func TestVersions(t *testing.T) {
	ordered := []string{"1.0-alpha-1", "1.0-rc1", "1.0-SNAPSHOT", "1.0", "1.0-1.18", "1.0.1", "1.9", "1.10", "4.1.99.Final", "4.1.100.Final", "31.1-jre"}
	for i := 1; i < len(ordered); i++ {
		Equal(t, fmt.Sprint(ordered[i], pom.CompareVersions(ordered[i-1], ordered[i])), fmt.Sprint(ordered[i], -1))
	}
	for ranges, want := range map[string]bool{"[1.3.1,2.3]": true, "[1,2.3)": false, "[2.3]": true, "(,1],[2,)": true, "(2.3,)": false, "[1": false} {
		Equal(t, fmt.Sprint(ranges, pom.InRange("2.3", ranges)), fmt.Sprint(ranges, want))
	}
}
