package build

import (
	"strings"

	"flinkvet/jarscan"
)

// Spring Boot's repackaging moves the project's classes and its dependencies into these folders.
const (
	BootClasses = "BOOT-INF/classes/"
	BootLib     = "BOOT-INF/lib/"
	bootLoader  = "org/springframework/boot/loader/"
)

// BootEntry returns the class that a Spring Boot JAR starts, and "" for any other JAR.
func BootEntry(jar jarscan.Source, manifest jarscan.Manifest) string {
	start := manifest.Get("Start-Class")
	if _, ok := jar.Find(jarscan.KeyOf(BootClasses + strings.ReplaceAll(start, ".", "/") + ".class")); !ok {
		return ""
	}
	return start
}

// Flatten returns a Spring Boot JAR as a plain one, with or without its libraries. Any other JAR comes back as it is.
func Flatten(jar jarscan.Source, libraries bool) jarscan.Source {
	manifest, _ := jarscan.ReadManifest(jar)
	start := BootEntry(jar, manifest)
	if start == "" {
		return jar
	}
	var nested, own []jarscan.Pick
	for _, entry := range jar.Entries() {
		switch {
		case strings.HasPrefix(entry.Name, BootLib) && libraries:
			if library, err := jarscan.OpenNested(jar, entry); err == nil {
				nested = jarscan.AppendAll(nested, jarscan.Filter(library, func(e jarscan.Entry) bool { return !IsSignature(e.Name) }))
			}
		case !strings.HasPrefix(entry.Name, BootLib) && !strings.HasPrefix(entry.Name, bootLoader):
			own = append(own, jarscan.Pick{Name: strings.TrimPrefix(entry.Name, BootClasses), Source: jar, Entry: entry})
		}
	}
	plain := jarscan.FromFiles(map[string][]byte{jarscan.ManifestName: []byte("Main-Class: " + start + "\n")})
	return jarscan.Assemble(jarscan.AppendAll(append(nested, own...), plain))
}
