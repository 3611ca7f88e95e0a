package advice

import (
	"slices"

	"flinkvet/conflicts"
	"flinkvet/conflicts/analysis"
	"flinkvet/conflicts/rules"
	"flinkvet/pom/edit"
)

// Plan is the edits to a project's POMs that cure what edits can.
type Plan struct {
	Steps []Step
	// Change is nil when there is nothing to edit.
	Change *edit.Change
	// Remaining holds the errors and warnings that the edits leave, or are not known to cure.
	Remaining []Advised
	// Unbuilt is set when the POM has changed since the JAR was built, and the next build cannot be foreseen.
	Unbuilt bool
}

// Step is one cure that the plan applies.
type Step struct {
	Finding conflicts.Finding
	Fix     conflicts.Fix
}

// mostSteps ends a search in which each cure brings up something else.
const mostSteps = 20

// MakePlan applies checked cures one at a time, judging each on the outcome of those before it, and then
// the unchecked ones for errors that nothing checked cures. keep says which findings count; it may be nil.
func MakePlan(s analysis.Scenario, keep func(conflicts.Finding) bool) (*Plan, error) {
	plan, original := &Plan{}, s.Build
	if s.Stale && s.JobJar() != nil {
		// The JAR's faults may be what the POM's last edit has already cured.
		predicted := s.Build.Predict()
		if plan.Unbuilt = predicted == nil; !plan.Unbuilt {
			job, err := withJar(s.Job, predicted)
			if err != nil {
				return nil, err
			}
			s.Job, s.Stale = job, false
		}
	}
	var edits []edit.Edit
	take := func(problem Advised, cure Cure) {
		plan.Steps, edits = append(plan.Steps, Step{problem.Finding, cure.Fix}), append(edits, cure.Edits...)
	}
	facts := analysis.Analyse(s)
	for {
		open := rules.Run(facts)
		problem, cure, found := plan.next(facts, open, keep)
		if !found {
			break
		}
		take(problem, cure)
		changed, _ := apply(facts.Scenario, cure.Remedy)
		facts = analysis.Analyse(*changed)
	}
	for _, problem := range plan.Remaining {
		at := slices.IndexFunc(problem.Cures, func(c Cure) bool { return c.Fix.Automatic })
		if at >= 0 && !problem.Cures[at].Fix.Verified && !plan.Unbuilt {
			take(problem, problem.Cures[at])
		}
	}
	if len(edits) == 0 {
		return plan, nil
	}
	rebuilt, err := original.Rebuild(nil, edits...)
	if err != nil {
		return nil, err
	}
	plan.Change = rebuilt.Change
	return plan, nil
}

// next finds the worst problem that a checked edit cures, or else gets past. If there is none, it leaves them all in Remaining.
func (plan *Plan) next(facts *analysis.Facts, open []rules.Problem, keep func(conflicts.Finding) bool) (Advised, Cure, bool) {
	plan.Remaining = nil
	a := &adviser{Scenario: facts.Scenario, problems: open}
	for _, problem := range open {
		if problem.Severity == conflicts.Note || keep != nil && !keep(problem.Finding) {
			continue
		}
		advised := Advised{Problem: problem, Cures: a.choose(problem, propose(facts, problem))}
		for _, cure := range advised.Cures {
			if cure.Fix.Verified && cure.Fix.Automatic && !plan.Unbuilt && len(plan.Steps) < mostSteps {
				return advised, cure, true
			}
		}
		plan.Remaining = append(plan.Remaining, advised)
	}
	for _, advised := range plan.Remaining {
		if cures := advised.Cures; len(cures) > 0 && cures[0].Uncovers && cures[0].Fix.Automatic && !plan.Unbuilt && len(plan.Steps) < mostSteps {
			return advised, cures[0], true
		}
	}
	return Advised{}, Cure{}, false
}

// LeavesErrors reports whether an error remains, or is not known to be cured.
func (plan *Plan) LeavesErrors() bool {
	return slices.ContainsFunc(plan.Remaining, func(a Advised) bool { return a.Severity == conflicts.Error })
}
