package lab

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/mod/semver"
)

const flinkGroup = "org.apache.flink"

var (
	libModules   = []string{"flink-cep", "flink-connector-files", "flink-csv", "flink-json", "flink-table-planner-loader", "flink-table-runtime"}
	log4jModules = []string{"log4j-api", "log4j-core", "log4j-slf4j-impl", "log4j-1.2-api"}
	// uberJars are merged here as in Flink's own build, because Maven repositories do not all serve them.
	uberJars = []uberJar{
		{"flink-dist", "*:*", []string{"flink-clients", "flink-streaming-java", "flink-connector-base", "flink-statebackend-rocksdb"}},
		{"flink-table-api-java-uber", flinkGroup + ":flink-table-*", []string{"flink-table-api-java-bridge"}},
	}
)

// An uberJar holds those of its modules and their dependencies that match a pattern.
type uberJar struct {
	name, pattern string
	modules       []string
}

// assembleFlink makes a likeness of a release from its Maven artifacts, with no scripts, reporters, Scala or YARN support.
func assembleFlink(ctx context.Context, version, home string) error {
	if before(version, "1.15") {
		return fmt.Errorf("assembling Flink from Maven artifacts needs 1.15 or later: for %s, install pip or set PIP_INDEX_URL", version)
	}
	log4j, err := log4jVersion(ctx, version, home)
	if err != nil {
		return err
	}
	var jars []coordinates
	for _, name := range libModules {
		jars = append(jars, coordinates{group: flinkGroup, name: name, version: version})
	}
	for _, name := range log4jModules {
		jars = append(jars, coordinates{group: "org.apache.logging.log4j", name: name, version: log4j})
	}
	lib := filepath.Join(home, "lib")
	if err := fetch(ctx, lib, "jar", jars...); err != nil {
		return err
	}
	for _, jar := range uberJars {
		if err := jar.merge(ctx, version, lib); err != nil {
			return err
		}
	}
	config := "conf/config.yaml"
	if before(version, "1.19") {
		config = "conf/flink-conf.yaml"
	}
	return writeFiles(home, map[string]string{
		config:               "jobmanager.rpc.address: localhost\n",
		"plugins/README.txt": "Each plugin has a folder of its own here.\n",
	})
}

func before(version, release string) bool { return semver.Compare("v"+version, "v"+release) < 0 }

func (u uberJar) merge(ctx context.Context, version, lib string) error {
	var modules []string
	for _, name := range u.modules {
		modules = append(modules, flinkGroup+":"+name+":"+version)
	}
	declared, err := dependencies(modules)
	if err != nil {
		return err
	}
	// Like the real one, it does not describe the artifacts that went into it.
	undescribed := element("filters", element("filter", leaf("artifact", "*:*"), element("excludes", leaf("exclude", "META-INF/maven/**"))))
	manifest := element(`transformer implementation="`+transformers+`ManifestResourceTransformer"`,
		element("manifestEntries", leaf("Implementation-Version", version)))
	shade := plugin("shade", shadePluginVersion, whenPackaging("shade",
		leaf("outputFile", filepath.Join(lib, u.name+"-"+version+".jar")), element("artifactSet", element("includes", leaf("include", u.pattern))),
		undescribed, element("transformers", manifest, mergeServices)))
	return withPOM(ctx, project(u.name, declared, element("build", element("plugins", shade))), "-Dmaven.test.skip", "package")
}

// log4jVersion reads the release's choice from its parent POM, which passes through dir.
func log4jVersion(ctx context.Context, version, dir string) (string, error) {
	if err := fetch(ctx, dir, "pom", coordinates{group: flinkGroup, name: "flink-parent", version: version}); err != nil {
		return "", err
	}
	file := filepath.Join(dir, "flink-parent-"+version+".pom")
	pom, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	property := regexp.MustCompile(`<log4j\.version>([^<]+)<`).FindSubmatch(pom)
	if property == nil {
		return "", fmt.Errorf("%s sets no log4j.version", file)
	}
	return string(property[1]), os.Remove(file)
}
