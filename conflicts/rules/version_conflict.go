package rules

import (
	"fmt"
	"strings"

	"flinkvet/conflicts"
	"flinkvet/conflicts/analysis"
	"flinkvet/conflicts/remedy"
	"flinkvet/pom"
	"flinkvet/pom/tree"
)

var versionConflict = Rule{
	ID:    "version-conflict",
	Title: "Maven chose an older version than a library asked for",
	Explanation: "Of several versions Maven takes the nearest, not the newest. With a JAR to link this is a note, since a break would be reported as such. " +
		"With only a POM or a verbose tree, a choice that is a minor release or more behind is a warning.",
	Cures: "Set the version in `dependencyManagement`, or import the library's BOM.",
	Check: func(f *analysis.Facts) []Problem {
		if f.Build == nil {
			return nil
		}
		chosen := map[pom.Key]*tree.Node{}
		for _, node := range f.Build.Artifacts() {
			chosen[node.Key()] = node
		}
		var problems []Problem
		for asked := range f.Build.Graph.All() {
			node := chosen[asked.Key()]
			if asked.Omitted != tree.Conflict || node == nil || !f.Build.Bundles(node) || !asked.Parent.Packaged() ||
				pom.IsRange(asked.Version) || pom.CompareVersions(asked.Version, node.Version) <= 0 {
				continue
			}
			part := f.DependencyPart(node)
			p := Problem{Key: "versions " + part.Key(), Remedies: always(remedy.SetVersion(part, asked.Version)), Finding: conflicts.Finding{
				Severity: conflicts.Note, Message: fmt.Sprintf("%s asks for %s %s, but Maven chose %s", asked.Parent.Artifact, node.Artifact, asked.Version, node.Version),
			}}
			if f.Job == nil && minorRelease(asked.Version) != minorRelease(node.Version) {
				p.Severity = conflicts.Warning
			}
			p.blame(f, part)
			problems = append(problems, p)
		}
		return problems
	},
}

func minorRelease(version string) string {
	parts := strings.SplitN(version, ".", 3)
	return strings.Join(parts[:min(len(parts), 2)], ".")
}
