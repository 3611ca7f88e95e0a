package edit

import (
	"cmp"
	"path/filepath"
	"strings"

	"flinkvet/pom"
)

// UseShade has the shade plugin pack the job. It takes the place of Spring Boot's repackaging or of an assembly, and
// writes the same file. A new execution merges services and drops signature files. Every shade edit implies this one.
type UseShade struct {
	MainClass string // Optional; by default, the one that the build has.
}

// Older shade plugins cannot read recent class files, or do not relocate the names of service files.
const (
	oldestShade  = "3.3.0"
	defaultShade = "3.6.0"
)

func (e UseShade) apply(ed *editor) {
	before := ed.model.Packaging()
	if len(before.Jars) == 0 {
		ed.fail("the module builds no JAR")
		return
	}
	for p := before; (p.Kind == pom.SpringBoot || p.Kind == pom.Assembly) && ed.err == nil; p = ed.model.Packaging() {
		ed.retire(p.Plugin, p.Execution)
	}
	if len(before.Shades) == 0 {
		ed.addShade(before)
	}
	mainClass := e.MainClass
	if before.Kind == pom.SpringBoot || before.Kind == pom.Assembly {
		mainClass = cmp.Or(mainClass, before.MainClass)
	}
	if mainClass != "" && ed.err == nil {
		ed.setShadedMain(mainClass)
	}
}

// retire stops an execution in this module.
func (ed *editor) retire(plugin *pom.Plugin, execution *pom.Execution) {
	switch {
	case len(plugin.Executions) <= 1 && ed.inModule(plugin.At), execution.At == nil:
		ed.remove(plugin.At)
	case ed.inModule(execution.At) && execution.At.Child("goals") != nil:
		ed.remove(execution.At)
	default:
		ed.set(ed.moduleExecution(plugin, execution.ID), "none", "phase")
	}
}

func (ed *editor) addShade(before *pom.Packaging) {
	plugin := &pom.Plugin{Artifact: pom.ShadePlugin}
	// Declaring the plugin may be enough, since pluginManagement can hold its version and an execution.
	if ed.modulePlugin(plugin); ed.err != nil {
		return
	}
	if ed.model.Plugin(pom.ShadePlugin).Version == "" {
		ed.set(ed.modulePlugin(plugin), ed.shadeVersion(), "version")
	}
	if len(ed.model.Packaging().Shades) == 0 {
		ed.add(ed.modulePlugin(plugin), branch("execution", leaf("id", "shade-job"), leaf("phase", "package"), branch("goals", leaf("goal", "shade")),
			branch("configuration", leaf("createDependencyReducedPom", "false"))), "executions")
	}
	if ed.err != nil {
		return
	}
	if job := before.Output; job != ed.shade().Jar && before.Kind != pom.Thin {
		ed.configure(ed.model.Plugin(pom.ShadePlugin), ed.shade().Execution, ed.pathExpression(job), "outputFile")
	}
	DropSignatures{}.apply(ed)
	MergeServices{}.apply(ed)
	if before.Kind == pom.SpringBoot {
		ed.mergeSpringFiles(before.Plugin)
	}
}

// shadeVersion prefers a plugin that is already on this machine, so that an offline build goes on working.
func (ed *editor) shadeVersion() string {
	local := ed.Resolver.Versions("org.apache.maven.plugins", pom.ShadePlugin)
	if n := len(local); n > 0 && pom.CompareVersions(local[n-1], oldestShade) >= 0 {
		return local[n-1]
	}
	return defaultShade
}

// pathExpression writes a path so that it follows the project's folder and version.
func (ed *editor) pathExpression(path string) string {
	dir, name := "${project.build.directory}", filepath.Base(path)
	if relative, err := filepath.Rel(ed.model.Dir, filepath.Dir(path)); err == nil && filepath.Dir(path) != ed.model.BuildDir() {
		dir = "${project.basedir}/" + filepath.ToSlash(relative)
	}
	if rest, ok := strings.CutPrefix(name, ed.model.Expand("${project.build.finalName}")); ok {
		name = "${project.build.finalName}" + rest
	}
	return dir + "/" + name
}

// mergeSpringFiles keeps the registries that Spring reads from every JAR, now that there is only one.
func (ed *editor) mergeSpringFiles(boot *pom.Plugin) {
	for _, name := range []string{"spring.handlers", "spring.schemas", "spring/org.springframework.boot.autoconfigure.AutoConfiguration.imports"} {
		ed.addTransformer("org.apache.maven.plugins.shade.resource.AppendingTransformer", "META-INF/"+name)
	}
	if boot.Version != "" && ed.addTransformer("org.springframework.boot.maven.PropertiesMergingResourceTransformer", "META-INF/spring.factories") {
		provider := dependencyNode(pom.Coordinates{Group: boot.Group, Artifact: boot.Artifact}, boot.Version, "")
		ed.add(ed.modulePlugin(&pom.Plugin{Artifact: pom.ShadePlugin}), provider, "dependencies")
	}
}
