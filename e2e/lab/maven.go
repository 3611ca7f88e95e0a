package lab

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

const (
	dependencyPluginVersion = "3.6.1"
	dependencyPlugin        = "org.apache.maven.plugins:maven-dependency-plugin:" + dependencyPluginVersion
	// quickJVM suits processes that live for seconds.
	quickJVM = "-XX:TieredStopAtLevel=1"
)

func maven(ctx context.Context, dir string, arguments ...string) error {
	options := "MAVEN_OPTS=" + os.Getenv("MAVEN_OPTS") + " " + quickJVM
	_, err := tool(ctx, dir, []string{options}, append([]string{"mvn", "-B", "-q", "-Dstyle.color=never"}, arguments...)...)
	return err
}

// fetch has one run of Maven copy files of one type, such as jar, into dir, without their dependencies.
func fetch(ctx context.Context, dir, kind string, artifacts ...coordinates) error {
	var items []string
	for _, artifact := range artifacts {
		items = append(items, element("artifactItem", artifact.xml(), leaf("type", kind)))
	}
	copier := plugin("dependency", dependencyPluginVersion, element("configuration", leaf("outputDirectory", dir), element("artifactItems", items...)))
	return withPOM(ctx, project("downloads", element("build", element("plugins", copier))), dependencyPlugin+":copy")
}

// withPOM runs Maven on a project that exists only for that run.
func withPOM(ctx context.Context, pom string, arguments ...string) error {
	scratch, err := os.MkdirTemp("", "flinkvet-lab")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := writeFiles(scratch, map[string]string{"pom.xml": pom}); err != nil {
		return err
	}
	return maven(ctx, scratch, arguments...)
}

// Artifact returns the path of the JAR of GROUP:ARTIFACT:VERSION[:CLASSIFIER].
func (l Lab) Artifact(ctx context.Context, text string) (string, error) {
	artifact, err := parseCoordinates(text)
	if err != nil {
		return "", err
	}
	if home, err := os.UserHomeDir(); err == nil {
		group := strings.ReplaceAll(artifact.group, ".", "/")
		if jar := filepath.Join(home, ".m2", "repository", group, artifact.name, artifact.version, artifact.jarName()); exists(jar) {
			return jar, nil
		}
	}
	// Only Maven knows where settings.xml puts its repository, so it is asked for a copy.
	dir := l.path("artifacts", digest(text))
	return filepath.Join(dir, artifact.jarName()), l.provide("artifact-"+digest(text), dir, func(partial string) error {
		return fetch(ctx, partial, "jar", artifact)
	})
}
