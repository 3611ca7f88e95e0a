// Package advice checks each proposed remedy by analysing the scenario that it would lead to.
package advice

import (
	"runtime"
	"slices"

	"flinkvet/conflicts"
	"flinkvet/conflicts/analysis"
	"flinkvet/conflicts/remedy"
	"flinkvet/conflicts/rules"
	"flinkvet/internal/parallel"
)

// Advised is a problem with the cures that are offered for it, best first.
type Advised struct {
	rules.Problem
	Cures []Cure
}

// Cure is a remedy that was not shown to fail.
type Cure struct {
	remedy.Remedy
	Fix conflicts.Fix
	// Uncovers is set when it ends the problem, and the job then gets as far as another error.
	Uncovers bool
}

// supplying holds the kinds of edit that give the job what it cannot do without, so that a new error is one that lay behind.
var supplying = []conflicts.FixKind{conflicts.Bundle, conflicts.AddDependency, conflicts.Packaging, conflicts.CompilerRelease}

// How many candidates are analysed for one problem, and how many checked cures are enough.
const (
	mostTrials       = 8
	enoughForError   = 2
	enoughForWarning = 1
)

// mostAtOnce bounds memory on a machine with many cores: each trial holds an analysis of its own.
const mostAtOnce = 4

// tidying holds the kinds of edit that are safe to make for a mere warning.
var tidying = []conflicts.FixKind{conflicts.Provided, conflicts.Exclude, conflicts.Packaging}

// Advise proposes and checks cures for every error and warning. gradle words them for a Gradle build.
func Advise(f *analysis.Facts, problems []rules.Problem, gradle bool) []Advised {
	a := &adviser{Scenario: f.Scenario, problems: problems, gradle: gradle}
	advised := make([]Advised, len(problems))
	var group parallel.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), mostAtOnce))
	for i, problem := range problems {
		advised[i].Problem = problem
		if problem.Severity == conflicts.Note {
			continue
		}
		// Proposing uses the facts, which are not safe for concurrent use. A trial makes its own.
		candidates := propose(f, problem)
		group.Go(func() error {
			advised[i].Cures = a.choose(problem, candidates)
			return nil
		})
	}
	_ = group.Wait()
	return advised
}

func propose(f *analysis.Facts, problem rules.Problem) []remedy.Remedy {
	if problem.Remedies == nil {
		return nil
	}
	return problem.Remedies(remedy.Proposer{Facts: f})
}

// Result returns the finding with its fixes.
func (a Advised) Result() conflicts.Finding {
	finding := a.Finding
	finding.Fixes = []conflicts.Fix{}
	for _, cure := range a.Cures {
		finding.Fixes = append(finding.Fixes, cure.Fix)
	}
	return finding
}

type adviser struct {
	analysis.Scenario
	problems []rules.Problem
	gradle   bool
	trials   parallel.Memo[string, trial]
}

func (a *adviser) choose(problem rules.Problem, candidates []remedy.Remedy) []Cure {
	enough := enoughForWarning
	if problem.Severity == conflicts.Error {
		enough = enoughForError
	}
	var verified, uncovering, unverified, risky []Cure
	seen, trials := map[string]bool{}, 0
	automatic := func(c Cure) bool { return c.Fix.Automatic }
	for _, r := range candidates {
		// A checked edit to the POM is worth looking for even when other cures are known, since only it can be applied.
		wanted := len(verified) < enough || problem.Severity == conflicts.Error && a.editsPOM(r) && !slices.ContainsFunc(verified, automatic)
		if seen[r.Summary] || a.checkable(r) && (!wanted || trials == mostTrials) {
			continue
		}
		seen[r.Summary] = true
		t := a.try(r, problem)
		if t.analysed {
			trials++
		}
		cure := Cure{Remedy: r, Fix: a.word(r, t)}
		switch next := a.newError(t.problems); {
		case t.rejected != nil, remains(problem, t.problems), !t.analysed && r.Guess, next != nil && problem.Severity != conflicts.Error:
		case next != nil:
			cure.Fix.Caveats = append(cure.Fix.Caveats, "the job then gets past this, as far as the next error: "+next.Message)
			if cure.Uncovers = !r.Guess && slices.Contains(supplying, r.Kind); cure.Uncovers {
				uncovering = append(uncovering, cure)
			} else {
				cure.Fix.Automatic = false
				risky = append(risky, cure)
			}
		case t.analysed:
			cure.Fix.Verified = true
			verified = append(verified, cure)
		default:
			unverified = append(unverified, cure)
		}
	}
	if len(verified) > 0 {
		// Beside a checked cure, mere advice is noise. A command is not: it may be the one that suits this cluster.
		unverified = slices.DeleteFunc(unverified, func(c Cure) bool { return len(c.Commands) == 0 && len(c.Edits) == 0 })
	} else {
		unverified = append(uncovering, unverified...)
	}
	if len(verified)+len(unverified) == 0 {
		// The next error may lie behind this one, or come of the change. Either way it beats no help at all.
		unverified = risky[:min(len(risky), 1)]
	}
	cures := slices.Concat(verified, unverified[:min(len(unverified), enoughForError+1)])
	for i := range cures {
		a.qualify(&cures[i].Fix, problem.Severity, len(verified) > 0)
	}
	return cures
}

// qualify settles whether `fix` would make an edit: an unchecked one only for an error that nothing checked
// cures, and for a warning only one that is checked and safe.
func (a *adviser) qualify(fix *conflicts.Fix, severity conflicts.Severity, anyVerified bool) {
	if severity == conflicts.Error {
		fix.Automatic = fix.Automatic && (fix.Verified || !anyVerified)
	} else {
		fix.Automatic = fix.Automatic && fix.Verified && slices.Contains(tidying, fix.Kind)
	}
	if fix.Verified && a.Job == nil && !a.Audit() {
		fix.Caveats = append(fix.Caveats, "with no JAR, only the dependencies could be checked")
	}
}

// remains reports whether a changed scenario still has the problem.
func remains(problem rules.Problem, after []rules.Problem) bool {
	return slices.ContainsFunc(after, func(p rules.Problem) bool {
		return p.Key == problem.Key && (problem.Raised || p.Severity.Rank() >= problem.Severity.Rank())
	})
}

// newError returns an error of a changed scenario that the present one lacks, or nil.
func (a *adviser) newError(after []rules.Problem) *rules.Problem {
	for i, p := range after {
		if p.Severity == conflicts.Error && !slices.ContainsFunc(a.problems, func(old rules.Problem) bool { return old.Severity == conflicts.Error && old.Key == p.Key }) {
			return &after[i]
		}
	}
	return nil
}
