// Package operator reads the Kubernetes Operator's FlinkDeployment and FlinkSessionJob resources as submissions.
package operator

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flinkvet/internal/flink"
	"flinkvet/internal/textfile"
)

// MaxFileSize limits a file of resources.
const MaxFileSize = 4 << 20

// Deployment is a cluster that the operator starts, with its job if it has one.
type Deployment struct {
	Name string
	File string
	// Image is empty only for a session job whose cluster is not in the file.
	Image string
	// HasJob is false for a session cluster by itself.
	HasJob     bool
	Submission flink.Submission
	// BuiltInPlugins is ENABLE_BUILT_IN_PLUGINS, as far as the JobManager and the TaskManagers agree.
	BuiltInPlugins string
	// Properties is the cluster's configuration: flinkConfiguration over FLINK_PROPERTIES.
	Properties map[string]string
	// Caveats say, each in a sentence, what the running pods may have that the file does not show.
	Caveats []string

	jarLine int
}

// Read returns the deployments in a file, in its order. A session cluster with jobs in the file comes once for each job.
func Read(path string) ([]*Deployment, error) {
	text, err := textfile.Read(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse is Read for a file's text.
func Parse(file, text string) ([]*Deployment, error) {
	deployments, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for _, d := range deployments {
		d.File = file
	}
	return deployments, nil
}

// Options completes the user's options with what the pods are started with. The operator mounts its own conf/.
func (d *Deployment) Options(o flink.Options) flink.Options {
	o.BuiltInPlugins = cmp.Or(o.BuiltInPlugins, d.BuiltInPlugins)
	o.Properties, o.SkipConfigFile = merged(d.Properties, o.Properties), true
	return o
}

// Files returns the locations inside the image that the submission names, for unpack.Options.
func (d *Deployment) Files() []string {
	config := flink.NewConfig(flink.Version{}, merged(d.Properties, d.Submission.Properties))
	files := slices.Concat([]string{d.Submission.Jar}, config.List(flink.KeyClasspaths), config.List(flink.KeyArtifacts))
	return slices.DeleteFunc(files, func(location string) bool {
		_, local := flink.LocalPath(location)
		return !local || location == ""
	})
}

// Jar returns the job's JAR, given the copies of Files that were found in the image.
func (d *Deployment) Jar(copies map[string]string) (string, error) {
	uri := d.Submission.Jar
	if path, ok := copies[uri]; ok {
		return path, nil
	}
	problem := fmt.Sprintf("jarURI %q is not in the image %s", uri, d.Image)
	if uri == "" {
		problem = "the job has no jarURI"
	} else if _, local := flink.LocalPath(uri); !local {
		scheme, _, _ := strings.Cut(uri, ":") // The rest may hold a password.
		problem = fmt.Sprintf("jarURI is fetched over %s when the job starts", scheme)
	}
	return "", fmt.Errorf("%s: line %d: %s; name a local copy of the JAR", d.File, d.jarLine, problem)
}

func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}
