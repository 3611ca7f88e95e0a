package lab

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// hadoopVersion is the last release whose own code calls an unrelocated Guava, as the 2.x and 3.2 clusters in use do.
const hadoopVersion = "3.3.0"

const hadoopLogging = `log4j.rootLogger=INFO,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.layout=org.apache.log4j.TTCCLayout
`

// HadoopClasspath returns what `hadoop classpath` would print for a one-node YARN that uses the local disk in place of HDFS.
func (l Lab) HadoopClasspath(ctx context.Context) (string, error) {
	home := l.path("hadoop", hadoopVersion)
	settings, jars := filepath.Join(home, "etc", "hadoop"), filepath.Join(home, "share", "hadoop")
	entries := []string{settings, filepath.Join(jars, "*")}
	return strings.Join(entries, string(filepath.ListSeparator)), l.provide("hadoop", jars, func(partial string) error {
		if err := writeFiles(settings, hadoopSettings(entries)); err != nil {
			return err
		}
		var modules []string
		for _, module := range []string{
			"common", "hdfs-client", "mapreduce-client-core", "yarn-client",
			"yarn-server-resourcemanager", "yarn-server-nodemanager", "yarn-server-timelineservice",
		} {
			modules = append(modules, "org.apache.hadoop:hadoop-"+module+":"+hadoopVersion)
		}
		declared, err := dependencies(modules)
		if err != nil {
			return err
		}
		return withPOM(ctx, project("hadoop", declared), dependencyPlugin+":copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory="+partial)
	})
}

func hadoopSettings(classpath []string) map[string]string {
	return map[string]string{
		"log4j.properties": hadoopLogging,
		"core-site.xml": site(map[string]string{
			"hadoop.tmp.dir": "${java.io.tmpdir}/hadoop",
			// viewfs://lab/PATH is the local PATH, for options that refuse a local file system.
			"fs.viewfs.mounttable.lab.linkFallback": "file:///",
		}),
		"yarn-site.xml": site(map[string]string{
			"yarn.application.classpath":                              strings.Join(classpath, ","),
			"yarn.resourcemanager.hostname":                           "localhost",
			"yarn.resourcemanager.am.max-attempts":                    "1",
			"yarn.resourcemanager.connect.retry-interval.ms":          "500",
			"yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": "250",
			"yarn.resourcemanager.scheduler.class":                    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler",

			"yarn.nodemanager.hostname":                  "localhost",
			"yarn.nodemanager.log-dirs":                  "${yarn.log.dir}/containers",
			"yarn.nodemanager.env-whitelist":             "JAVA_HOME,JAVA_TOOL_OPTIONS,PATH",
			"yarn.nodemanager.container-monitor.enabled": "false",

			"yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": "100",
		}),
	}
}

func site(properties map[string]string) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		all = append(all, element("property", leaf("name", name), leaf("value", properties[name])))
	}
	return element("configuration", all...)
}
