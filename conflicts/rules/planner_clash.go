package rules

import (
	"fmt"
	"slices"

	"flinkvet/conflicts"
	"flinkvet/conflicts/analysis"
	"flinkvet/conflicts/remedy"
	"flinkvet/internal/flink/stock"
	"flinkvet/internal/link"
	"flinkvet/jarscan/classfile"
)

var plannerClash = Rule{
	ID:    "planner-clash",
	Title: "The Table API finds two planners, or none",
	Explanation: "From Flink 1.15 `lib/` holds the planner inside `flink-table-planner-loader`. A plain `flink-table-planner` beside it, in `lib/` or in the job, " +
		"adds a second factory that answers to `default`.",
	Exceptions: []string{"Multiple factories for identifier 'default'", "Could not instantiate the executor. Make sure a planner module is on the classpath"},
	Cures:      "Declare the planner as `provided`. In `lib/`, keep exactly one of the planner and the planner loader.",
	Check: func(f *analysis.Facts) []Problem {
		r := f.Main
		if !hasCluster(f) || !f.Uses.Tables && !f.Audit() || !f.Installation().Version.AtLeast("1.14") {
			return nil
		}
		executors := slices.DeleteFunc(slices.Clone(r.Discover(r.Context, stock.Factory)), func(p *analysis.Provider) bool {
			return p.Failure != nil || p.Class.Supertype(stock.ExecutorFactory) == nil
		})
		p := Problem{Key: "planner", Finding: conflicts.Finding{Severity: errorIf(f.Uses.Tables), Process: r.Name, Symbol: "default", Throws: stock.ValidationException}}
		switch {
		case len(executors) > 1:
			p.Detail = "Multiple factories for identifier 'default' that implement '" + classfile.Dotted(stock.ExecutorFactory) + "' found in the classpath."
			p.Message = fmt.Sprintf("%s and %s both hold a planner", f.ClassPart(executors[0].Class), f.ClassPart(executors[1].Class))
			p.rivals(f, executors)
			if p.Culprit.Artifact != "" || f.ClassPart(executors[0].Class).InJob() {
				p.Key = analysis.BundledFlink
			}
		case len(executors) == 0 && f.Uses.Tables && !r.VM.Unseen(r.Context, stock.Package):
			p.Throws, p.Detail = stock.TableException, "Could not instantiate the executor. Make sure a planner module is on the classpath"
			p.Message = "the job uses the Table API, but lib/ has neither " + stock.PlannerLoader + " nor " + stock.PlannerArtifact
			p.Remedies = install(stock.PlannerLoader)
		case f.Uses.Tables && f.Installation().Version.AtLeast("1.15") && isMissing(r.VM.Load(r.Context, stock.TableRuntimeClass)):
			p.Throws, p.Detail, p.Symbol = link.NoClassDefFoundError, stock.TableRuntimeClass, classfile.Dotted(stock.TableRuntimeClass)
			p.Message = "the job uses the Table API, but lib/ lacks the " + stock.TableRuntime + " that the planner needs"
			p.Key, p.Remedies = "table runtime", install(stock.TableRuntime)
		default:
			return nil
		}
		return []Problem{p}
	},
}

func isMissing(class *link.Class) bool { return class.Archive == nil && !class.Unknown }

func install(module string) func(remedy.Proposer) []remedy.Remedy {
	return func(p remedy.Proposer) []remedy.Remedy {
		return []remedy.Remedy{p.Install(p.OfThisFlink(module), "lib")}
	}
}
