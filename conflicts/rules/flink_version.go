package rules

import (
	"fmt"
	"strings"

	"flinkvet/conflicts"
	"flinkvet/conflicts/analysis"
	"flinkvet/conflicts/remedy"
	"flinkvet/internal/flink"
	"flinkvet/internal/flink/stock"
	"flinkvet/internal/link"
	"flinkvet/pom"
)

var flinkVersion = Rule{
	ID:    "flink-version",
	Title: "The job, a connector or a JAR in lib/ is built for another Flink release",
	Explanation: "Flink's internal classes, its shaded Guava and, in 2.0, much of its API change between releases. It is an error where a path meets such a change, " +
		"and a warning where only the version numbers differ. A Flink JAR left in `lib/` by an upgrade comes before `flink-dist` and hides its classes.",
	Exceptions: []string{"java.lang.NoClassDefFoundError: org/apache/flink/shaded/guava30/", "java.lang.AbstractMethodError", "java.lang.NoSuchMethodError: org.apache.flink."},
	Cures:      "Use the build for the cluster's release, and remove leftovers from `lib/`. Where no such build exists, the `flink-shaded-guava` that the connector needs can be added beside the cluster's.",
	Claims: func(c *analysis.Cause) bool {
		return c.Blame == analysis.OtherFlink || c.Blame == analysis.Displacing && strings.HasPrefix(c.Displaced().Name, stock.Package)
	},
	Words: func(f *analysis.Facts, c *analysis.Cause) string {
		version := f.Installation().Version
		if c.Blame == analysis.Displacing {
			return fmt.Sprintf("%s hides classes of %s with those of another Flink build", c.Culprit, c.Displaced().Displaces.Name)
		}
		if c.Throws == link.AbstractMethodError {
			return fmt.Sprintf("%s is built for another Flink than %s, and does not implement %s", c.Culprit, version, short(c.Symbol))
		}
		return fmt.Sprintf("%s is built for another Flink than %s: it needs %s", c.Culprit, version, link.Describe(c.Symbol))
	},
	Check: func(f *analysis.Facts) []Problem { return append(checkLeftovers(f), checkDeclaredReleases(f)...) },
}

// checkLeftovers finds Flink's own classes in lib/ in a build that differs from the distribution's.
func checkLeftovers(f *analysis.Facts) []Problem {
	var problems []Problem
	for _, o := range clusterRun(f).Overlaps {
		foreign, shipped := o.Winner, o.Loser
		if foreign.Trusted {
			foreign, shipped = shipped, foreign
		}
		if foreign.Role != flink.RoleLib || shipped.Role != flink.RoleLib || !shipped.Trusted || !carriesRuntime(foreign) || len(o.Different) == 0 || !hasCluster(f) {
			continue
		}
		p := Problem{Key: jarPart(foreign).Key(), Finding: conflicts.Finding{
			Severity: conflicts.Warning, Culprit: conflicts.Culprit{Archive: foreign.Name},
			Message: fmt.Sprintf("%s holds another build of %s of Flink's than %s", foreign.Name, plural(len(o.Different), "class"), shipped.Name),
			Loaded:  &conflicts.Copy{Archive: o.Winner.Name, Why: clusterRun(f).Ordering}, Hidden: []conflicts.Copy{{Archive: o.Loser.Name}},
		}, Remedies: func(p remedy.Proposer) []remedy.Remedy { return []remedy.Remedy{p.RemoveJar(foreign)} }}
		problems = append(problems, p)
	}
	return problems
}

// checkDeclaredReleases compares the build's version numbers with the cluster's, or with each other when there is none.
func checkDeclaredReleases(f *analysis.Facts) []Problem {
	line, whose := f.Installation().Version.Line(), "the cluster runs"
	if !hasCluster(f) {
		whose = "the job is built against"
	}
	var problems []Problem
	for _, node := range f.Build.Artifacts() {
		built, part := remedy.BuiltFor(node.Coordinates), f.DependencyPart(node)
		if built == "" || built == line || !f.Installation().Version.Known() || len(node.Path()) > 1 || node.Scope == pom.Test {
			continue
		}
		// With a JAR, linking has shown whether the difference matters.
		p := Problem{Key: part.Key(), Finding: conflicts.Finding{
			Severity: conflicts.Note, Message: fmt.Sprintf("%s is for Flink %s, but %s %s", part.Label(), built, whose, line),
		}, Remedies: func(p remedy.Proposer) []remedy.Remedy {
			return append(p.ForThisFlink(part), remedy.Say(conflicts.Version, "use the release of "+node.Artifact+" that is built for Flink "+line))
		}}
		if stock.IsRuntimeArtifact(node.Group, node.Artifact) {
			p.Key, p.Remedies = "flink release", func(p remedy.Proposer) []remedy.Remedy { return []remedy.Remedy{p.RebuildForCluster(false)} }
		}
		if f.Job == nil {
			p.Severity = conflicts.Warning
		}
		p.blame(f, part)
		problems = append(problems, p)
	}
	return problems
}
