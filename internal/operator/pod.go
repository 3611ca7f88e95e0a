package operator

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	mainContainerName  = "flink-main-container"
	pluginsVariable    = "ENABLE_BUILT_IN_PLUGINS"
	propertiesVariable = "FLINK_PROPERTIES"
)

// pods is a part of the resource that may hold a pod template.
type pods struct {
	Template struct {
		Spec struct{ Containers []containerSpec }
	} `yaml:"podTemplate"`
}

type containerSpec struct {
	Name string
	Env  []struct {
		Name, Value string
		ValueFrom   any `yaml:"valueFrom"`
	}
	EnvFrom []any `yaml:"envFrom"`
	Mounts  []struct {
		Path string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
}

// container is what Flink's container gets from its templates.
type container struct {
	env     map[string]string
	caveats []string
}

// mainContainer lays the templates over each other, later ones winning.
func mainContainer(templates ...pods) container {
	c := container{env: map[string]string{}}
	for _, template := range templates {
		for _, spec := range template.Template.Spec.Containers {
			if spec.Name == mainContainerName {
				c.add(spec)
			}
		}
	}
	return c
}

func (c *container) add(spec containerSpec) {
	for _, variable := range spec.Env {
		c.env[variable.Name] = variable.Value
		if variable.ValueFrom != nil && (variable.Name == pluginsVariable || variable.Name == propertiesVariable) {
			c.caveats = append(c.caveats, variable.Name+" is taken from another resource, which was not read")
		}
	}
	if len(spec.EnvFrom) > 0 {
		c.caveats = append(c.caveats, "envFrom may set "+pluginsVariable+", and was not read")
	}
	for _, mount := range spec.Mounts {
		for _, folder := range []string{"lib", "plugins", "usrlib"} {
			if strings.Contains(path.Clean(mount.Path)+"/", "/flink/"+folder+"/") {
				c.caveats = append(c.caveats, fmt.Sprintf("a volume is mounted at %s, and its JARs were not read", mount.Path))
			}
		}
	}
}

// commonPlugins returns the plugins that both kinds of pod have, since a file system is needed on both.
func commonPlugins(jobManager, taskManager string) (list string, caveats []string) {
	split := func(text string) []string { return strings.Fields(strings.ReplaceAll(text, ";", " ")) }
	first, second := split(jobManager), split(taskManager)
	var common []string
	for _, name := range slices.Concat(first, second) {
		switch {
		case !slices.Contains(first, name):
			caveats = append(caveats, name+" is enabled on the TaskManagers only, and was left out")
		case !slices.Contains(second, name):
			caveats = append(caveats, name+" is enabled on the JobManager only, and was left out")
		case !slices.Contains(common, name):
			common = append(common, name)
		}
	}
	return strings.Join(common, ";"), caveats
}
