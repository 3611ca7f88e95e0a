package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flinkvet/internal/javatest"
)

// capped gives a run 512 MiB of memory. The cap on processor time only stops a run that would never end.
const capped = "ulimit -d 524288; ulimit -t 30; "

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.NewReplacer("{n}", fmt.Sprint(i), "{next}", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

func (s *site) write(name, text string) { javatest.Files{}.With(name, text).WriteFolder(s, s.dir) }

// claiming writes the job with more entries, each of which claims to inflate to size.
func (s *site) claiming(name string, size uint64, entries ...string) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	s.must(archive.AddFS(os.DirFS(s.job.WriteFolder(s, s.TempDir()))))
	for _, entry := range entries {
		_, err := archive.CreateRaw(&zip.FileHeader{Name: entry, Method: zip.Deflate, UncompressedSize64: size})
		s.must(err)
	}
	s.must(archive.Close())
	s.write(name, data.String())
}

func TestJarsPastALimit(t *testing.T) {
	const manifest, service = "META-INF/MANIFEST.MF", "META-INF/services/java.lang.Runnable"
	s := newSite(t)
	s.claiming("entries.jar", 0, strings.Fields(strings.Repeat("a ", 2_000_001))...)
	s.claiming("nested.jar", 1<<30+1, "lib/a.jar")
	s.claiming("total.jar", 1<<30, "lib/a.jar", "lib/b.jar", "BOOT-INF/lib/c.jar")
	s.claiming("many.jar", 0, strings.Fields(numbered(10_001, "lib/{n}.jar "))...)
	s.claiming("lying.jar", 1<<30, "lib/a.jar")
	s.claiming("manifest.jar", 16<<20+1, manifest)
	s.write("main.jar", string(s.job.With(manifest, "Class-Path: "+strings.Repeat("a.jar ", 200_000)).Zip(t)))
	for jar, want := range map[string]string{
		"entries.jar":  "limit of 2000000 entries",
		"nested.jar":   "lib/a.jar: larger than the limit of 1024 MiB",
		"total.jar":    "limit of 2048 MiB in all",
		"many.jar":     "limit of 10000 JARs",
		"lying.jar":    "its recorded size is impossible",
		"manifest.jar": "larger than the limit of 16 MiB",
		"main.jar":     "main section is larger than the limit of 1 MiB",
	} {
		s.ends(s.shell(capped+"flinkvet check "+jar), 2, want)
	}

	// One entry that is too large costs only itself.
	s.claiming("class.jar", 1<<31, "org/text/Words.class")
	s.ends(s.shell(capped+"flinkvet check class.jar"), 0, "not checked: class class.jar: org/text/Words.class: larger than the limit of 64 MiB")
	s.write("service.jar", string(s.job.With(service, strings.Repeat("a.B\n", 2_000_000)).Zip(t)))
	s.ends(s.shell(capped+"flinkvet check service.jar"), 0, service+": larger than the limit of 1 MiB")

	s.write("signed.jar", string(s.job.With(manifest, "Main-Class: com.acme.Job\r\n\r\n"+strings.Repeat("Name: a\r\n\r\n", 200_000)).Zip(t)))
	s.ends(s.shell(capped+"flinkvet check signed.jar"), 0, "clean")
}

func TestEndlessFilesAreRefused(t *testing.T) {
	s := newSite(t)
	for line, want := range map[string]string{
		"flinkvet check job.jar --pom /dev/zero":                                                   "limit of 16 MiB",
		"flinkvet check job.jar --tree /dev/zero":                                                  "limit of 64 MiB",
		"flinkvet check job.jar --config /dev/zero":                                                "limit of 1 MiB",
		"flinkvet check job.jar --baseline /dev/zero":                                              "limit of 64 MiB",
		"flinkvet why - < /dev/zero":                                                               "limit of 64 MiB",
		"ln -s /dev/zero a.sql; flinkvet check a.sql":                                              "a.sql: larger than the limit of 4 MiB",
		"ln -s /dev/zero a.yaml; flinkvet check a.yaml":                                            "a.yaml: larger than the limit of 4 MiB",
		"mkdir -p f/conf; cp -r flink/lib f; ln -s /dev/zero f/conf/config.yaml; flinkvet audit f": "config.yaml: larger than the limit of 4 MiB",
		"flinkvet diagnose /dev/zero":                                                              "is a device",
		"flinkvet check /dev/zero":                                                                 "not a regular file",
		"mkfifo pipe.jar; flinkvet check pipe.jar":                                                 "not a regular file",
		"mkfifo pipe; flinkvet audit pipe":                                                         "not a Flink installation",
	} {
		s.ends(s.shell(capped+line), 2, want)
	}
	s.ends(s.shell("echo a:a:jar:1 | flinkvet check job.jar --tree /dev/stdin"), 0, "0 errors")
}

func TestBuildsAndScriptsPastALimitOrWithACycle(t *testing.T) {
	const parent = "<packaging>pom</packaging><parent><groupId>org.text</groupId><artifactId>p%d</artifactId><version>1</version><relativePath>%[1]d.xml</relativePath></parent>"
	const uses = "<dependencies><dependency><groupId>a</groupId><artifactId>a</artifactId><version>${p0}</version></dependency></dependencies>"
	s := newSite(t)
	for i := range 70 {
		s.write(fmt.Sprintf("%d.xml", i), project(fmt.Sprint("p", i), fmt.Sprintf(parent, i+1)))
	}
	s.write("100.xml", project("p100", fmt.Sprintf(parent, 101)))
	s.write("101.xml", project("p101", fmt.Sprintf(parent, 100)))
	s.write("deep.xml", project("a", strings.Repeat("<a>", 1_000_000)))
	s.write("wide.xml", project("a", "<properties>"+strings.Repeat("<a/>", 1_000_000)+"</properties>"))
	s.write("laughs.xml", project("a", "<properties>"+numbered(60, "<p{n}>${p{next}}${p{next}}</p{n}>")+"<p60>ha</p60></properties>"+uses))
	s.write("circle.xml", project("a", "<properties><p0>${p1}</p0><p1>${p0}</p1></properties>"+uses))
	s.write("all/pom.xml", project("all", "<packaging>pom</packaging><modules><module>.</module></modules>"))
	s.write("wide.txt", "a:a:jar:1\n"+strings.Repeat("+- b:b:jar:1:compile\n", 500_001))
	deep := "a:a:jar:1\n"
	for i := range 300 {
		deep += strings.Repeat("   ", i) + "\\- b:b:jar:1:compile\n"
	}
	s.write("deep.txt", deep)
	s.write("deep.sql", "SELECT * FROM "+strings.Repeat("(", 4_000_000))
	s.write("many/pom.xml", project("many", "<packaging>pom</packaging><modules>"+numbered(10_001, "<module>{n}.xml</module>")+"</modules>"))
	for i := range 10_001 {
		s.write(fmt.Sprintf("many/%d.xml", i), project(fmt.Sprint("m", i), ""))
	}
	for arguments, want := range map[string]string{
		"0.xml": "64", "100.xml": "cycle", "deep.xml": "200", "wide.xml": "500000", "laughs.xml": "limit", "circle.xml": "cycle", "all": "cycle",
		"--tree wide.txt": "500000", "--tree deep.txt": "200", "deep.sql": "1000 levels", "many": "limit of 10000",
	} {
		s.ends(s.shell(capped+"flinkvet check "+arguments), 2, want)
	}
}

func TestInstallationsPastALimitOrWithACycle(t *testing.T) {
	s := newSite(t)
	s.must(os.Symlink("loop.jar", filepath.Join(s.dir, "flink/lib/loop.jar")))
	s.must(os.Symlink(".", filepath.Join(s.dir, "flink/lib/here")))
	s.ends(s.shell(capped+"flinkvet audit"), 0, "not checked: jar lib/loop.jar: too many levels of symbolic links")

	for name, next := range map[string]string{"a.jar": "b.jar", "b.jar": "a.jar job.jar"} {
		s.write(name, string(javatest.Files{}.With("META-INF/MANIFEST.MF", "Class-Path: "+next+"\r\n").Zip(t)))
	}
	s.ends(s.shell(capped+"flinkvet check a.jar -c com.acme.Job"), 0, "0 errors")

	const words = "org/text/Words.class"
	own := bytes.Replace(s.job[words], []byte("\x10java/lang/Object"), []byte("\x0eorg/text/Words"), 1)
	s.write("own.jar", string(s.job.With(words, string(own)).Zip(t)))
	s.ends(s.shell(capped+"flinkvet check own.jar"), 1, "ClassCircularityError")

	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	s.must(writer.WriteHeader(&tar.Header{Name: "flink/lib/flink-dist-1.20.1.jar", Size: 65 << 30}))
	s.write("huge.tar", archive.String())
	s.ends(s.shell(capped+"flinkvet audit huge.tar"), 2, "64 GiB")

	s.write("flink/conf/config.yaml", "a0: &a0 {x: y}\n"+numbered(40, "a{next}: &a{next} {l: *a{n}, r: *a{n}}\n"))
	s.ends(s.shell(capped+"flinkvet audit"), 2, "more than 100000 values")
}
