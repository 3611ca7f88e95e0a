package snapshot

import (
	"strings"

	"flinkvet/jarscan"
)

// keptAttributes are the attributes of a manifest that are read once the class path is known.
var keptAttributes = []string{"Multi-Release", "Implementation-Version", "Main-Class", "Program-Class", "Start-Class"}

// reducerOf returns the function that cuts a resource down to what the analysis reads. It is nil if that is nothing.
func reducerOf(name string) func(data []byte) string {
	service, isService := strings.CutPrefix(name, jarscan.ServicesFolder)
	switch {
	case isService && service != "" && !strings.Contains(service, "/"):
		return func(data []byte) string { return strings.Join(append(jarscan.ParseServices(data), ""), "\n") }
	case name == jarscan.ManifestName:
		return func(data []byte) string { return lines(keptAttributes, ": ", jarscan.ParseManifest(string(data)).Get) }
	case jarscan.IsEmbeddedPOM(name):
		return onlyProperties("groupId", "artifactId", "version")
	case name == ".flink-runtime.version.properties":
		return onlyProperties("project.version")
	case name == "library.properties": // Scala's
		return onlyProperties("maven.version.number")
	}
	return nil
}

func onlyProperties(keys ...string) func(data []byte) string {
	return func(data []byte) string {
		properties := jarscan.ParseProperties(data)
		return lines(keys, "=", func(key string) string { return properties[key] })
	}
}

func lines(keys []string, separator string, get func(key string) string) string {
	var text strings.Builder
	for _, key := range keys {
		if value := get(key); value != "" {
			text.WriteString(key + separator + value + "\n")
		}
	}
	return text.String()
}
