package build

import (
	"slices"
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
				nested = jarscan.AppendAll(nested, jarscan.Filter(library, func(e jarscan.Entry) bool { return !jarscan.IsSignature(e.Name) }))
			}
		case !strings.HasPrefix(entry.Name, BootLib) && !strings.HasPrefix(entry.Name, bootLoader):
			own = append(own, jarscan.Pick{Name: strings.TrimPrefix(entry.Name, BootClasses), Source: jar, Entry: entry})
		}
	}
	return WithMainClass(jarscan.Assemble(append(nested, own...)), start)
}

// WithMainClass returns a JAR whose manifest names another main class.
func WithMainClass(jar jarscan.Source, class string) jarscan.Source {
	return jarscan.Overlay(jar, map[string][]byte{jarscan.ManifestName: manifestFor(jar, class)})
}

func manifestFor(jar jarscan.Source, class string) []byte {
	old, _ := jarscan.ReadManifest(jar)
	return []byte("Main-Class: " + class + "\nMulti-Release: " + old.Get("Multi-Release") + "\n")
}

// Without returns a JAR less the entries that drops accepts, and less the service entries that name their classes.
func Without(jar jarscan.Source, drops func(name string) bool) jarscan.Source {
	services := map[string][]byte{}
	rest := jarscan.Filter(jar, func(entry jarscan.Entry) bool {
		if !strings.HasPrefix(entry.Name, jarscan.ServicesFolder) {
			return !drops(entry.Name)
		}
		data, _ := jar.Read(entry)
		kept := slices.DeleteFunc(jarscan.ParseServices(data), func(provider string) bool { return drops(strings.ReplaceAll(provider, ".", "/") + ".class") })
		services[entry.Name] = []byte(strings.Join(kept, "\n"))
		return false
	})
	return jarscan.Overlay(rest, services)
}
