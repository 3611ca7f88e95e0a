package lab

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/semver"
)

const flinkGroup = "org.apache.flink"

// stockJars says which of Flink's artifacts a distribution holds: from release `since` and before `until`, where those are set.
var stockJars = []struct{ folder, name, since, until string }{
	{"lib", "flink-csv", "", ""},
	{"lib", "flink-json", "", ""},
	{"lib", "flink-dist_2.11", "", "1.15"},
	{"lib", "flink-table-uber_2.11", "", "1.15"},
	{"lib", "flink-table-uber-blink_2.11", "", "1.14"},
	{"lib", "flink-dist", "1.15", ""},
	{"lib", "flink-cep", "1.15", ""},
	{"lib", "flink-connector-files", "1.15", ""},
	{"lib", "flink-dist-scala_2.12", "1.15", ""},
	{"lib", "flink-table-api-java-uber", "1.15", ""},
	{"lib", "flink-table-planner-loader", "1.15", ""},
	{"lib", "flink-table-runtime", "1.15", ""},
	{"plugins/external-resource-gpu", "flink-external-resource-gpu", "", ""},
	{"plugins/metrics-datadog", "flink-metrics-datadog", "", ""},
	{"plugins/metrics-graphite", "flink-metrics-graphite", "", ""},
	{"plugins/metrics-influx", "flink-metrics-influxdb", "1.14", ""},
	{"plugins/metrics-jmx", "flink-metrics-jmx", "1.14", ""},
	{"plugins/metrics-prometheus", "flink-metrics-prometheus", "1.14", ""},
	{"plugins/metrics-slf4j", "flink-metrics-slf4j", "", ""},
	{"plugins/metrics-statsd", "flink-metrics-statsd", "", ""},
	{"plugins/metrics-otel", "flink-metrics-otel", "2.0", ""},
}

// assembleFlink makes lib/, plugins/ and conf/ of a release from Maven artifacts. Flink's scripts are not published there.
func assembleFlink(ctx context.Context, version, home string) error {
	log4j, err := log4jVersion(ctx, version, home)
	if err != nil {
		return err
	}
	var downloads []download
	for _, name := range []string{"log4j-api", "log4j-core", "log4j-slf4j-impl", "log4j-1.2-api"} {
		downloads = append(downloads, download{coordinates{group: "org.apache.logging.log4j", name: name, version: log4j}, "jar", "lib"})
	}
	for _, jar := range stockJars {
		if (jar.since == "" || !before(version, jar.since)) && (jar.until == "" || before(version, jar.until)) {
			downloads = append(downloads, download{coordinates{group: flinkGroup, name: jar.name, version: version}, "jar", jar.folder})
		}
	}
	if err := fetch(ctx, home, downloads...); err != nil {
		return err
	}
	if err := renameAsShipped(filepath.Join(home, "lib")); err != nil {
		return err
	}
	config := "conf/config.yaml"
	if before(version, "1.19") {
		config = "conf/flink-conf.yaml"
	}
	return writeFiles(home, map[string]string{config: "jobmanager.rpc.address: localhost\n"})
}

func before(version, release string) bool { return semver.Compare("v"+version, "v"+release) < 0 }

// log4jVersion reads the release's choice from its parent POM, which passes through dir.
func log4jVersion(ctx context.Context, version, dir string) (string, error) {
	parent := download{coordinates: coordinates{group: flinkGroup, name: "flink-parent", version: version}, kind: "pom"}
	if err := fetch(ctx, dir, parent); err != nil {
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

// renameAsShipped gives JARs the distribution's names, which decide their place on the class path.
func renameAsShipped(lib string) error {
	jars, err := findFiles(lib, ".jar")
	if err != nil {
		return err
	}
	shipped := strings.NewReplacer("flink-dist-scala", "flink-scala", "flink-table-uber", "flink-table")
	for _, jar := range jars {
		if err := os.Rename(jar, filepath.Join(lib, shipped.Replace(filepath.Base(jar)))); err != nil {
			return err
		}
	}
	return nil
}
