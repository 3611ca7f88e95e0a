package pom_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"flinkvet/pom"
	. "flinkvet/pom/internal/pomtest" //nolint:revive // A vocabulary for writing POMs.
)

func job(t *testing.T, body ...string) *pom.Model {
	t.Helper()
	w := New(t)
	w.Write("pom.xml", Project("x:job:1", body...))
	return load(t, w, "")
}

func plugin(artifact, execution string, configuration ...string) string {
	return Tag("plugin", ID(":"+artifact), Tag("configuration", configuration...), Tag("executions/execution", execution))
}

func assembly(configuration ...string) string {
	return Plugins(plugin(pom.AssemblyPlugin, Tag("goals/goal", "single"), append(configuration, Tag("descriptorRefs/descriptorRef", "jar-with-dependencies"))...))
}

func TestKindsAndJobJars(t *testing.T) {
	main := Tag("archive/manifest/mainClass", "x.Main")
	for build, want := range map[string]string{
		"":                      "thin [target/job-1.jar] ",
		Tag("packaging", "pom"): "thin [] ",
		Tag("build", Tag("finalName", "${project.artifactId}"), Tag("directory", "${basedir}/out")): "thin [out/job.jar] ",
		Tag("build/pluginManagement/plugins", Shade()):                                              "thin [target/job-1.jar] ",
		Plugins(plugin(pom.JarPlugin, "", main)):                                                    "thin [target/job-1.jar] x.Main",
		Plugins(Shade()):                                                                            "shade [target/job-1.jar] ",
		Plugins(Shade(Tag("finalName", "fat"))):                                                     "shade [target/fat.jar target/job-1.jar] ",
		Plugins(Shade(Tag("outputFile", "dist/j.jar"))):                                             "shade [dist/j.jar target/job-1.jar] ",
		Plugins(Shade(Tag("shadedArtifactAttached", "true"))):                                       "shade [target/job-1-shaded.jar target/job-1.jar] ",
		Plugins(plugin(pom.ShadePlugin, Tag("goals/goal", "shade")+Tag("phase", "none"))):           "thin [target/job-1.jar] ",
		assembly(main): "assembly [target/job-1-jar-with-dependencies.jar target/job-1.jar] x.Main",
		Plugins(plugin(pom.AssemblyPlugin, Tag("goals/goal", "single"), Tag("descriptorRefs/descriptorRef", "src"))): "thin [target/job-1.jar] ",
		Plugins(plugin(pom.ShadePlugin, Tag("goals/goal", "shade")+Tag("phase", "never"))):                           "thin [target/job-1.jar] ",
		Plugins(plugin(pom.ShadePlugin, Tag("goals/goal", "shade")+Tag("phase", "verify"))):                          "shade [target/job-1.jar] ",
		Plugins(Shade(Tag("skip", "true"))):                                                               "thin [target/job-1.jar] ",
		assembly(Tag("skipAssembly", "true")):                                                             "thin [target/job-1.jar] ",
		assembly(Tag("skip", "true")):                                                                     "assembly [target/job-1-jar-with-dependencies.jar target/job-1.jar] ",
		assembly() + Tag("properties/assembly.appendAssemblyId", "false"):                                 "assembly [target/job-1.jar] ",
		Plugins(plugin(pom.SpringBootPlugin, Tag("goals/goal", "repackage"), Tag("mainClass", "x.Boot"))): "spring-boot [target/job-1.jar] x.Boot",
	} {
		m := job(t, build)
		p := m.Packaging()
		var jars []string
		for _, jar := range p.Jars {
			relative, err := filepath.Rel(m.Dir, jar)
			Check(t, err)
			jars = append(jars, filepath.ToSlash(relative))
		}
		Equal(t, fmt.Sprint(p.Kind, " ", jars, " ", p.MainClass), want)
	}
}

func TestANameThatOnlyTheBuildKnows(t *testing.T) {
	w := New(t)
	w.Write("pom.xml", Project("x:job:1", Tag("build/finalName", "${prefix}job-${maven.build.timestamp}")))
	Equal(t, filepath.Base(load(t, w, "").Packaging().Jars[0]), "${prefix}job-${maven.build.timestamp}.jar")
	for age, name := range []string{"other.jar", "original-job-0102.jar", "job-0102-sources.jar", "job-0102.jar", "job-0101.jar", "job-1231.jar"} {
		Check(t, os.Chtimes(w.Write("target/"+name, ""), time.Time{}, time.Unix(int64(1000-age), 0)))
	}
	Equal(t, load(t, w, "").Packaging().Jars[0], w.Path("target/job-0102.jar"))
}

func TestConfigurationMerges(t *testing.T) {
	for attribute, want := range map[string]string{"": "[child]", ` combine.children="append"`: "[a b child]", ` combine.self="override"`: "[child]"} {
		w := New(t)
		w.Write("pom.xml", Project("x:parent:1", Tag("build/pluginManagement/plugins", plugin(pom.ShadePlugin, Tag("goals/goal", "shade"),
			Tag("minimizeJar", "true"), Tag("artifactSet/excludes", Tag("exclude", "a"), Tag("exclude", "b"))))))
		w.Write("job/pom.xml", Project(":job", Parent("x:parent:1"),
			Plugins(plugin(pom.ShadePlugin, Tag("configuration/artifactSet", "stray<excludes"+attribute+"><exclude>child</exclude></excludes>")))))
		shade := load(t, w, "job").Packaging().Shades[0]
		Equal(t, shade.Excludes, want)
		Equal(t, shade.MinimizeJar, true)
	}
}

func TestArtifactSetAndFilters(t *testing.T) {
	shade := job(t, Plugins(Shade(
		Tag("artifactSet", Tag("includes/include", "org.*"), Tag("excludes", Tag("exclude", "org.slf4j:*"), Tag("exclude", "*:*:linux"))),
		Tag("filters", Tag("filter", Tag("artifact", "*:*:*:*"), Tag("excludes", Tag("exclude", "META-INF/*.SF"), Tag("exclude", `%regex[.*\.proto]`))),
			Tag("filter", Tag("artifact", "org.a:uber"), Tag("includes/include", "org/a/")))))).Packaging().Shades[0]
	for id, want := range map[string]bool{"org.a:b": true, "x:job": true, "com.a:b": false, "org.slf4j:api": false} {
		Equal(t, fmt.Sprint(id, shade.Bundles(Artifact(id))), fmt.Sprint(id, want))
	}
	Equal(t, shade.Bundles(pom.Coordinates{Group: "org.a", Artifact: "b", Classifier: "linux"}), false)
	for entry, want := range map[string]string{
		"META-INF/A.SF": "false false", "META-INF/sub/A.SF": "true false", "org/a/b/C.class": "true true", "org/ab/C.class": "true false", "org/a/c.proto": "false false",
	} {
		Equal(t, fmt.Sprint(entry, " ", shade.Keeps(Artifact("org.a:b"), entry), shade.Keeps(Artifact("org.a:uber"), entry)), entry+" "+want)
	}
}

func TestAGroupFilterAddsToTheIncludes(t *testing.T) {
	shade := job(t, Plugins(Shade(Tag("shadedGroupFilter", "org.a"), Tag("artifactSet/includes/include", "com.b:*")))).Packaging().Shades[0]
	for id, want := range map[string]bool{"org.ab:c": true, "com.b:c": true, "x:job": true, "com.c:c": false} {
		Equal(t, fmt.Sprint(id, shade.Bundles(Artifact(id))), fmt.Sprint(id, want))
	}
}

func TestFilterPatterns(t *testing.T) {
	for pattern, want := range map[string]string{
		"**/a.txt": "false false true", "a.txt": "false true true", "x/**": "true false true", `x\`: "true false true", "**/?.t*": "false false false",
		"/a.txt": "true true true", "%ant[*.txt]": "false true false", "%regex[(?!x).*]": "true true true",
	} {
		shade := job(t, Plugins(Shade(Tag("filters/filter", Tag("artifact", "*"), Tag("excludes/exclude", pattern))))).Packaging().Shades[0]
		keeps := func(entry string) bool { return shade.Keeps(Artifact("x:a"), entry) }
		Equal(t, fmt.Sprint(pattern, " ", keeps("a.txt"), keeps("x/y/a.txt"), keeps("x.txt")), pattern+" "+want)
	}
}

func TestRelocations(t *testing.T) {
	shade := job(t, Plugins(Shade(Tag("transformers", `<transformer implementation="`+pom.ServicesTransformer+`"/>`), Tag("relocations",
		Tag("relocation", Tag("pattern", "com.google"), Tag("shadedPattern", "s.g"), Tag("excludes/exclude", "com.google.gson.*")),
		Tag("relocation", Tag("pattern", "okio")),
		Tag("relocation", Tag("pattern", "^lib(.*)so"), Tag("shadedPattern", "libs_$1so"), Tag("rawString", "true")))))).Packaging().Shades[0]
	for path, want := range map[string]string{
		"com/google/A.class": "s/g/A.class", "com/googlecode/a.txt": "s/gcode/a.txt", "com/google/gson/G.class": "com/google/gson/G.class",
		"com/google/gson/in/G": "s/g/gson/in/G", "okio/B": "hidden/okio/B", "libx.so": "libs_x.so", "META-INF/services/okio.B": "META-INF/services/hidden.okio.B",
	} {
		Equal(t, shade.RelocatePath(path), want)
	}
	Equal(t, fmt.Sprint(shade.Appends("META-INF/services/a"), shade.Appends("reference.conf")), "true false")
}

func TestCompilerRelease(t *testing.T) {
	properties := Tag("properties", Tag("java", "1.8"), Tag("maven.compiler.target", "${java}"))
	release, at := job(t, properties).CompilerRelease()
	Equal(t, fmt.Sprint(release, at.Name), "8java")
	release, at = job(t, properties, Plugins(plugin(pom.CompilerPlugin, "", Tag("release", "17")))).CompilerRelease()
	Equal(t, fmt.Sprint(release, at.Name), "17release")
	release, _ = job(t).CompilerRelease()
	Equal(t, release, 0)
}
