package analysis

import (
	"maps"
	"path"
	"slices"
	"strings"

	"flinkvet/internal/textfile"
	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
)

// resource returns the name and text of the file in the job's JAR that a string names, if it has the extension.
func (c *collector) resource(name, extension string) (string, string) {
	if !strings.EqualFold(path.Ext(name), extension) || c.JobJar() == nil {
		return "", ""
	}
	for _, name := range []string{strings.TrimPrefix(name, "/"), path.Join(classfile.Package(c.Entry.Name), name)} {
		if data := c.Main.read(c.JobJar(), name); data != nil {
			text, _ := textfile.Decode(data)
			return name, text
		}
	}
	return "", ""
}

// readProperties takes the classes that the job loads by a name which it reads from a properties file in its JAR.
func (c *collector) readProperties() {
	if !c.loadsByName {
		return
	}
	for _, m := range c.mentions {
		name, text := c.resource(m.text, ".properties")
		properties := jarscan.ParseProperties([]byte(text))
		for _, key := range slices.Sorted(maps.Keys(properties)) {
			if c.Mentions(key) {
				c.addClasses(properties[key], Place{Where: name, File: c.JobJar().Name + "!/" + name}, true)
			}
		}
	}
}
