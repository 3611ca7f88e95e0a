package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"flinkvet/pom"
)

const sqlScript = `CREATE TABLE orders (id BIGINT, cents BIGINT) WITH ('connector' = 'kafka', 'topic' = 'orders', 'format' = 'json');
CREATE TABLE totals (id BIGINT, cents BIGINT) WITH ('connector' = 'filesystem', 'path' = 'file:///data/totals', 'format' = 'csv');
INSERT INTO totals SELECT id, cents FROM orders;
`

const (
	routineLine = "2025-03-04 10:00:00,000 INFO  org.apache.flink.runtime.taskmanager.Task [] - Map (1/4)#%d switched from INITIALIZING to RUNNING.\n"
	// retriedTrace has nothing to do with the class path.
	retriedTrace = `java.net.SocketTimeoutException: Read timed out
	at java.base/sun.nio.ch.NioSocketImpl.timedRead(NioSocketImpl.java:288)
	at java.base/java.lang.Thread.run(Thread.java:840)
`
	fatalTrace = `2025-03-04 10:00:01,000 WARN  org.apache.flink.runtime.taskmanager.Task [] - Map (1/4)#0 switched from RUNNING to FAILED with failure cause:
java.lang.NoSuchMethodError: 'void com.esotericsoftware.kryo.Kryo.setOptimizedGenerics(boolean)'
	at com.example.orders.OrderEncoder.open(OrderEncoder.java:16)
	at org.apache.flink.api.common.functions.util.FunctionUtils.openFunction(FunctionUtils.java:34)
	at java.base/java.lang.Thread.run(Thread.java:840)
`
)

// failureLog returns a TaskManager's log of about that many lines, whose one linkage error comes last.
func failureLog(lines int) []byte {
	var log []byte
	for i := range lines {
		log = fmt.Appendf(log, routineLine, i)
		if i%100 == 0 {
			log = append(log, retriedTrace...)
		}
	}
	return append(log, fatalTrace...)
}

// writeProject writes an unbuilt project, a local repository with its dependencies, and their saved tree.
// The graph is a binary tree whose node 0 is the project.
func writeProject(project, repository, treeFile string, dependencies int) error {
	size := 1 + dependencies
	err := errors.Join(
		writeFile(filepath.Join(project, "pom.xml"), generatedPOM(0, size)),
		writeFile(filepath.Join(project, ".mvn", "maven.config"), []byte("-Dmaven.repo.local="+repository+"\n")),
		writeFile(treeFile, []byte("generated:module0:jar:1.0\n"+branches(0, size, ""))))
	for i := 1; i < size && err == nil; i++ {
		module := pom.Coordinates{Group: "generated", Artifact: fmt.Sprint("module", i), Version: "1.0"}
		err = errors.Join(
			writeFile(pom.Repository(repository).Path(module.POM()), generatedPOM(i, size)),
			writeJAR(pom.Repository(repository).Path(module), module.Artifact, classesPerLibrary))
	}
	return err
}

func generatedPOM(i, size int) []byte {
	const coordinates = "<groupId>generated</groupId><artifactId>module%d</artifactId><version>1.0</version>"
	text := fmt.Appendf(nil, "<project>\n<modelVersion>4.0.0</modelVersion>\n"+coordinates+"\n<dependencies>\n", i)
	for _, child := range children(i, size) {
		text = fmt.Appendf(text, "<dependency>"+coordinates+"</dependency>\n", child)
	}
	return append(text, "</dependencies>\n</project>\n"...)
}

// branches draws what lies below node i, as `mvn dependency:tree` does.
func branches(i, size int, indent string) string {
	var text strings.Builder
	below := children(i, size)
	for n, child := range below {
		branch, stem := "+- ", "|  "
		if n == len(below)-1 {
			branch, stem = `\- `, "   "
		}
		fmt.Fprintf(&text, "%s%sgenerated:module%d:jar:1.0:compile\n%s", indent, branch, child, branches(child, size, indent+stem))
	}
	return text.String()
}
