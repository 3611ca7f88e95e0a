package lab

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	mainClass     = "demo.Job"
	transformers  = "org.apache.maven.plugins.shade.resource."
	mergeServices = `<transformer implementation="` + transformers + `ServicesResourceTransformer"/>` + "\n"

	shadePluginVersion = "3.5.1"
)

// coordinates name a Maven artifact.
type coordinates struct {
	group, name, version, classifier string
}

func parseCoordinates(text string) (coordinates, error) {
	parts := append(strings.Split(text, ":"), "")
	if len(parts) < 4 || len(parts) > 5 || parts[0] == "" || parts[1] == "" {
		return coordinates{}, fmt.Errorf("%q is not GROUP:ARTIFACT:VERSION[:CLASSIFIER]", text)
	}
	return coordinates{parts[0], parts[1], parts[2], parts[3]}, nil
}

func (c coordinates) xml() string {
	return leaf("groupId", c.group) + leaf("artifactId", c.name) + leaf("version", c.version) + leaf("classifier", c.classifier)
}

func (c coordinates) jarName() string {
	return strings.TrimSuffix(c.name+"-"+c.version+"-"+c.classifier, "-") + ".jar"
}

// dependencies turns lines of the form `G:A:V[:classifier] [scope] [-G:A ...]` into a POM's element.
func dependencies(lines []string) (string, error) {
	var all []string
	for _, line := range lines {
		first, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		artifact, err := parseCoordinates(first)
		if err != nil {
			return "", err
		}
		var scope, exclusions string
		for word := range strings.FieldsSeq(rest) {
			group, name, qualified := strings.Cut(word, ":")
			switch {
			case qualified && strings.HasPrefix(group, "-"):
				exclusions += element("exclusion", coordinates{group: group[1:], name: name}.xml())
			case !qualified && scope == "" && !strings.HasPrefix(word, "-"):
				scope = word
			default:
				return "", fmt.Errorf("%q: %s is neither the scope nor -GROUP:ARTIFACT", line, word)
			}
		}
		all = append(all, element("dependency", artifact.xml(), leaf("scope", scope), element("exclusions", exclusions)))
	}
	return element("dependencies", all...), nil
}

func project(name string, body ...string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>` + "\n" + element(`project xmlns="http://maven.apache.org/POM/4.0.0"`,
		leaf("modelVersion", "4.0.0"), coordinates{group: "demo", name: name, version: "1.0"}.xml(), strings.Join(body, ""))
}

func plugin(name, version string, body ...string) string {
	artifact := coordinates{group: "org.apache.maven.plugins", name: "maven-" + name + "-plugin", version: version}
	return element("plugin", artifact.xml(), strings.Join(body, ""))
}

func whenPackaging(goal string, configuration ...string) string {
	return element("executions", element("execution",
		leaf("phase", "package"), element("goals", leaf("goal", goal)), element("configuration", configuration...)))
}

// pom returns the job's pom.xml: the case's own, or else one written from its keys.
func (s Setup) pom() (string, error) {
	if own, given := s.Files["pom.xml"]; given {
		return own, nil
	}
	declared, err := dependencies(s.Deps)
	if err != nil {
		return "", err
	}
	packager, err := s.packager()
	if err != nil {
		return "", err
	}
	return project("job",
		element("properties", leaf("project.build.sourceEncoding", "UTF-8"), leaf("maven.compiler.release", strconv.Itoa(s.Release))),
		verbatim(s.PomXML),
		declared,
		element("build", leaf("finalName", s.JobName), element("plugins", plugin("compiler", "3.11.0"), packager))), nil
}

func (s Setup) packager() (string, error) {
	archive := element("archive", element("manifest", leaf("mainClass", mainClass)))
	unsigned := element("filters", element("filter", leaf("artifact", "*:*"), element("excludes",
		leaf("exclude", "META-INF/*.SF"), leaf("exclude", "META-INF/*.DSA"), leaf("exclude", "META-INF/*.RSA"))))
	switch s.Packaging {
	case "thin":
		return plugin("jar", "3.3.0", element("configuration", archive)), nil
	case "assembly":
		return plugin("assembly", "3.6.0", whenPackaging("single",
			leaf("appendAssemblyId", "false"), element("descriptorRefs", leaf("descriptorRef", "jar-with-dependencies")), archive)), nil
	case "shade":
		return s.shade(unsigned, mergeServices), nil
	case "shade-without-services":
		return s.shade(unsigned, ""), nil
	case "shade-without-filters":
		return s.shade("", mergeServices), nil
	}
	return "", fmt.Errorf("unknown packaging %q", s.Packaging)
}

func (s Setup) shade(filters, services string) string {
	manifest := element(`transformer implementation="`+transformers+`ManifestResourceTransformer"`, leaf("mainClass", mainClass))
	return plugin("shade", shadePluginVersion, whenPackaging("shade",
		leaf("createDependencyReducedPom", "false"), filters, element("transformers", manifest, services), verbatim(s.ShadeXML)))
}
