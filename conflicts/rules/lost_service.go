package rules

import (
	"fmt"
	"slices"
	"strings"

	"flinkvet/conflicts"
	"flinkvet/conflicts/analysis"
	"flinkvet/conflicts/remedy"
	"flinkvet/internal/flink/stock"
	"flinkvet/internal/link"
	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
	"flinkvet/pom/tree"
)

var lostService = Rule{
	ID:    "lost-service",
	Title: "Packaging dropped a service entry",
	Explanation: "Every connector, format and driver lists itself in a file of the same name under `META-INF/services`. Unless packaging merges those files, " +
		"the first one wins, and the other providers are in the JAR but cannot be found. It is an error when the job asks for one of them.",
	Exceptions: []string{"Could not find any factory for identifier", "No suitable driver found for"},
	Cures:      "Add shade's `ServicesResourceTransformer`, or Gradle Shadow's `mergeServiceFiles()`. The assembly plugin's `jar-with-dependencies` cannot merge: use shade.",
	Check:      func(f *analysis.Facts) []Problem { return append(checkLostFactories(f), checkLostEntries(f)...) },
}

func checkLostFactories(f *analysis.Facts) []Problem {
	var problems []Problem
	for _, use := range unserved(f) {
		class := unlistedFactory(f, use)
		if class == nil {
			continue
		}
		p := unservedProblem(f, use)
		part := f.ClassPart(class)
		p.Message = fmt.Sprintf("%s has %s for %s, but its service entry was lost in packaging", part, classfile.SimpleName(class.Name), use)
		p.blame(f, part)
		p.Remedies = restoreEntry(stock.Factory, class)
		problems = append(problems, p)
	}
	return problems
}

// restoreEntry proposes merging, which without a POM is checked as a JAR that lists the provider again.
func restoreEntry(service string, provider *link.Class) func(remedy.Proposer) []remedy.Remedy {
	merge, file := remedy.MergeServices(), jarscan.ServicesFolder+classfile.Dotted(service)
	merge.Job = func(jar jarscan.Source) jarscan.Source {
		listed, _, _ := jarscan.ReadFile(jar, file)
		return jarscan.Overlay(jar, map[string][]byte{file: []byte(string(listed) + "\n" + classfile.Dotted(provider.Name))})
	}
	return always(merge)
}

// unlistedFactory looks through the job JAR for a factory class that would have answered.
func unlistedFactory(f *analysis.Facts, use analysis.FactoryUse) *link.Class {
	if f.JobJar() == nil {
		return nil
	}
	for _, entry := range f.JobJar().Source.Entries() {
		name, ok := entry.ClassName()
		if !ok || !strings.HasSuffix(name, "Factory") || !slices.ContainsFunc([]string{"Table", "Format", "Catalog", "Module", "Source", "Sink", "flink"}, func(word string) bool { return strings.Contains(name, word) }) {
			continue
		}
		p := &analysis.Provider{Provider: link.Provider{Class: f.Main.VM.Load(f.Main.Context, name)}}
		if p.Class.Usable() && !p.Class.Access.Has(classfile.Abstract) && use.Serves(p) && f.Main.Identifier(p, "factoryIdentifier") == use.Identifier {
			return p.Class
		}
	}
	return nil
}

// checkLostEntries compares the job's service files with those of the dependencies that it was packed from.
func checkLostEntries(f *analysis.Facts) []Problem {
	jar := f.JobJar()
	if jar == nil || f.Build == nil || f.Build.Shade() != nil && f.Build.Shade().MergesServices() {
		return nil
	}
	var problems []Problem
	for _, entry := range jar.Source.Entries() {
		service, ok := strings.CutPrefix(entry.Name, jarscan.ServicesFolder)
		if !ok {
			continue
		}
		asked, isAsked := f.Main.Asks(classfile.Internal(service))
		for _, holder := range f.Build.Holders(entry.Name) {
			if !holder.Packed || holder.Entry.SameContent(entry) {
				continue
			}
			data, _ := holder.Source.Read(holder.Entry)
			for _, provider := range jarscan.ParseServices(data) {
				if f.Main.Lists(service, provider) {
					continue
				}
				p := Problem{Key: "lost services", Remedies: always(remedy.MergeServices()), Finding: conflicts.Finding{
					Severity: conflicts.Note, Symbol: provider,
					Message: fmt.Sprintf("packaging kept one service file for %s, and dropped the entry %s of %s", service, provider, holder.Node.Artifact),
				}}
				if isAsked {
					p.Severity, p.CallPath = errorIf(isNeeded(f, asked, holder.Node, provider)), callPath(f, asked.Caller, asked.Ref)
					if classfile.Internal(service) == stock.HadoopBase {
						p.Throws, p.Detail = "org.apache.hadoop.fs.UnsupportedFileSystemException", "No FileSystem for scheme"
					}
					p.Notes = []string{"the job reaches the discovery of this service, which will not find that provider"}
				}
				p.blame(f, f.DependencyPart(holder.Node))
				problems = append(problems, p)
			}
		}
	}
	return problems
}

// isNeeded reports whether a lost provider is one that its library cannot do without: the library's own, as
// opposed to an extension's, or the file system for a scheme that the job names.
func isNeeded(f *analysis.Facts, asked link.Step, from *tree.Node, provider string) bool {
	if class := f.Main.VM.Load(f.Main.Context, classfile.Internal(provider)); class.Supertype(stock.HadoopBase) != nil {
		scheme, _ := f.Main.VM.Constant(class, "getScheme")
		return scheme != "" && f.Uses.MentionsScheme(scheme) || scheme == "file" && !f.Uses.Mentions("fs.file.impl")
	}
	asker := f.ClassPart(asked.Caller.Method.Class)
	return asker.Node == from || asker.Group == from.Group && strings.HasSuffix(from.Artifact, "-core")
}
