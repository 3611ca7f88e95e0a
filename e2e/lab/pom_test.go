package lab

import (
	"encoding/xml"
	"strings"
	"testing"
)

func TestADependencyLine(t *testing.T) {
	got, err := dependencies([]string{"org.apache.hive:hive-exec:3.1.3:core provided -org.slf4j:*"})
	want := `<dependencies>
  <dependency>
    <groupId>org.apache.hive</groupId>
    <artifactId>hive-exec</artifactId>
    <version>3.1.3</version>
    <classifier>core</classifier>
    <scope>provided</scope>
    <exclusions>
      <exclusion>
        <groupId>org.slf4j</groupId>
        <artifactId>*</artifactId>
      </exclusion>
    </exclusions>
  </dependency>
</dependencies>
`
	if got != want || err != nil {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestABadDependencyLineIsRefused(t *testing.T) {
	for _, line := range []string{"", "g:a", "g:a:1:c:more", "g:a:1 provided test", "g:a:1 -slf4j", "g:a:1 g:b"} {
		if got, err := dependencies([]string{line}); err == nil {
			t.Errorf("%q became\n%s", line, got)
		}
	}
}

func TestPackaging(t *testing.T) {
	features := []string{"maven-shade-plugin", "ServicesResourceTransformer", "META-INF/*.SF", "<relocations/>", "jar-with-dependencies", "maven-jar-plugin"}
	for packaging, want := range map[string]string{
		"shade":                  "maven-shade-plugin ServicesResourceTransformer META-INF/*.SF <relocations/>",
		"shade-without-services": "maven-shade-plugin META-INF/*.SF <relocations/>",
		"shade-without-filters":  "maven-shade-plugin ServicesResourceTransformer <relocations/>",
		"assembly":               "jar-with-dependencies",
		"thin":                   "maven-jar-plugin",
	} {
		pom, err := Setup{Packaging: packaging, ShadeXML: "<relocations/>"}.pom()
		for _, feature := range features {
			if strings.Contains(pom, feature) != strings.Contains(want, feature) {
				t.Errorf("%s is wrong about %s (%v):\n%s", packaging, feature, err, pom)
			}
		}
	}
	if _, err := (Setup{Packaging: "war"}).pom(); err == nil {
		t.Error("an unknown packaging was accepted")
	}
}

func TestThePOMCarriesTheCasesKeys(t *testing.T) {
	text, err := Setup{Packaging: "thin", JobName: "q&a", Release: 11, PomXML: "\n<name>orders</name>\n\n", Deps: []string{"g:a:1"}}.pom()
	if err != nil {
		t.Fatal(err)
	}
	type keys struct {
		Name       string `xml:"name"`
		Release    int    `xml:"properties>maven.compiler.release"`
		FinalName  string `xml:"build>finalName"`
		Dependency string `xml:"dependencies>dependency>artifactId"`
	}
	var got keys
	if err := xml.Unmarshal([]byte(text), &got); err != nil || got != (keys{"orders", 11, "q&a", "a"}) {
		t.Errorf("got %+v, %v from\n%s", got, err, text)
	}
}

func TestACasesOwnPOMIsKept(t *testing.T) {
	if got, err := (Setup{Files: map[string]string{"pom.xml": "<project/>"}}).pom(); got != "<project/>" {
		t.Errorf("got %q, %v", got, err)
	}
}
