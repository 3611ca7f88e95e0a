package main

import (
	"fmt"
	"strings"
)

func dependency(artifact, version, more string) string {
	return "<dependency><groupId>org.text</groupId><artifactId>" + artifact + "</artifactId><version>" + version + "</version>" + more + "</dependency>"
}

func dependencies(list string) string { return "<dependencies>" + list + "</dependencies>" }

func properties(list string) string { return "<properties>" + list + "</properties>" }

// install puts version 1 of an artifact's POM into the local repository.
func (s *site) install(artifact, body string) {
	s.write(fmt.Sprintf(".m2/repository/org/text/%s/1/%[1]s-1.pom", artifact), project(artifact, body))
}

func (s *site) refusesPOM(body, cause string) {
	s.Helper()
	s.write("pom.xml", project("a", body))
	s.refuses("flinkvet check pom.xml", cause)
}

func largePOMs(s *site) {
	s.refuses("flinkvet check job.jar --pom /dev/zero", "limit of 16 MiB")
	for body, cause := range map[string]string{
		strings.Repeat("<a>", 1_000_000):              "200 levels",
		properties(strings.Repeat("<a/>", 1_000_000)): "500000 elements",
	} {
		s.refusesPOM(body, cause)
		s.write(".m2/settings.xml", "<settings>"+body+"</settings>")
		s.refuses("flinkvet check app; status=$?; rm .m2/settings.xml; exit $status", cause)
	}
	s.refuses("ln -s /dev/zero .m2/settings.xml; flinkvet check app", "settings.xml: larger than the limit of 16 MiB")
}

func inheriting(parent string) string {
	return "<parent><groupId>org.text</groupId><artifactId>" + parent + "</artifactId><version>1</version><relativePath/></parent>"
}

func importing(bom string) string {
	return "<dependencyManagement>" + dependencies(dependency(bom, "1", "<type>pom</type><scope>import</scope>")) + "</dependencyManagement>"
}

func longChains(s *site) {
	for _, link := range []func(string) string{inheriting, importing} {
		for i := range 70 {
			s.install(fmt.Sprint("p", i), link(fmt.Sprint("p", i+1)))
		}
		s.refusesPOM(link("p0"), "limit of 64")
	}
}

func largeExpansions(s *site) {
	uses := dependency("a", "${p0}", "")
	doubling := func(levels int, last string) string {
		return numbered(levels, "<p{n}>${p{next}}${p{next}}</p{n}>") + fmt.Sprintf("<p%d>%s</p%[1]d>", levels, last)
	}
	s.refusesPOM(properties(doubling(60, ""))+dependencies(uses), "10000 references")
	s.refusesPOM(properties(doubling(10, strings.Repeat("a", 1025)))+dependencies(uses), "1 MiB")
	s.refusesPOM(properties(numbered(20_000, "<p{n}>${p{next}}</p{n}>")), "10000 references")

	// Each of these values is within the limits.
	s.refusesPOM(properties(doubling(10, strings.Repeat("a", 1000)))+dependencies(numbered(50_000, dependency("a{n}", "${p0}", ""))), "in all")
	s.refusesPOM(properties(doubling(10, "")+numbered(200_000, "<q{n}>${p0}</q{n}>")), "in all")
}

func largeReactor(s *site) {
	for i := range 10_001 {
		s.write(fmt.Sprintf("modules/%d.xml", i), project(fmt.Sprint("m", i), ""))
	}
	s.refusesPOM("<packaging>pom</packaging><modules>"+numbered(10_001, "<module>modules/{n}.xml</module>")+"</modules>", "limit of 10000")
}

func largeTrees(s *site) {
	s.refuses("flinkvet check job.jar --tree /dev/zero", "limit of 64 MiB")
	const root, label = "a:a:jar:1", "b:b:jar:1:compile"
	deep := root + "\n"
	for i := range 300 {
		deep += strings.Repeat("   ", i) + "\\- " + label + "\n"
	}
	for _, tree := range []string{
		deep,
		root + "\n" + strings.Repeat("+- "+label+"\n", 500_001),
		`digraph "a:a:jar:1" {` + "\n" + `"a:a:jar:1" -> "b:b0:jar:1:compile"` + "\n" + numbered(300, `"b:b{n}:jar:1:compile" -> "b:b{next}:jar:1:compile"`+"\n"),
		`digraph "a:a:jar:1" {` + "\n" + strings.Repeat(`"a:a:jar:1" -> "b:b:jar:1:compile"`+"\n", 500_001),
		strings.Repeat(`{"children":[`, 300) + strings.Repeat("]}", 300),
		`{"children":[` + strings.Repeat("{},", 5_000_000) + "{}]}",
	} {
		s.write("tree.txt", tree)
		s.refuses("flinkvet check --tree tree.txt", "limit of 500000 nodes or 200 levels")
	}

	// The limit holds too for the tree that a POM resolves to.
	for i := range 210 {
		s.install(fmt.Sprint("d", i), dependencies(dependency(fmt.Sprint("d", i+1), "1", "")))
	}
	s.refusesPOM(dependencies(dependency("d0", "1", "")), "limit of 500000 nodes or 200 levels")
}

func cyclesOfPOMs(s *site) {
	for _, link := range []func(string) string{inheriting, importing} {
		s.install("ping", link("pong"))
		s.install("pong", link("ping"))
		s.refusesPOM(link("ping"), "cycle")
	}
	s.refusesPOM(properties("<p0>${p1}</p0><p1>${p0}</p1>"), "cycle: p0 -> p1 -> p0")
	s.refusesPOM("<packaging>pom</packaging><modules><module>.</module></modules>", "cycle")
}

func cyclesOfArtifacts(s *site) {
	moved := func(to string) string {
		return "<distributionManagement><relocation><artifactId>" + to + "</artifactId></relocation></distributionManagement>"
	}
	s.write("pom.xml", project("a", dependencies(dependency("ping", "1", ""))))
	s.install("ping", dependencies(dependency("pong", "1", "")))
	s.install("pong", dependencies(dependency("ping", "1", "")))
	s.passes("flinkvet check pom.xml", "0 errors")
	s.install("ping", moved("pong"))
	s.install("pong", moved("ping"))
	s.passes("flinkvet check pom.xml", "relocations form a cycle")
}
