package diagnose

import (
	"iter"
	"maps"
	"runtime"
	"slices"
	"strings"

	"flinkvet/conflicts/analysis"
	"flinkvet/conflicts/rules"
	"flinkvet/internal/link"
	"flinkvet/internal/logs"
	"flinkvet/internal/parallel"
	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
)

// mostReferrers bounds the methods that are followed because they name what is missing.
const mostReferrers = 20

// batchSize is how many entries a search reads ahead.
const batchSize = 256

// trial is a scenario, judged with one proof for each failure.
type trial struct {
	*analysis.Facts
	problems []rules.Problem
}

func judge(s analysis.Scenario, proofs []analysis.Proof) trial {
	s.Proofs = proofs
	facts := analysis.Analyse(s)
	return trial{facts, rules.Run(facts)}
}

// prove finds, for each failure, the narrowest proof under which a problem explains it. Fixes are checked with the
// same proofs, so one that claims too much would reject a good fix.
func prove(s analysis.Scenario, failures []*logs.Failure) trial {
	proofs := make([]analysis.Proof, len(failures))
	for i, failure := range failures {
		proofs[i] = proofOf(failure)
	}
	t := judge(s, proofs)
	for i, failure := range failures {
		if t.match(failure, t.Proofs[i]) != nil {
			continue
		}
		for wider := range t.widen(failure, t.Proofs[i]) {
			proofs = slices.Clone(t.Proofs)
			proofs[i] = wider
			if next := judge(s, proofs); next.match(failure, wider) != nil {
				t = next
				break
			}
		}
	}
	return t
}

// widen yields proofs that assume more and more about where a failure came from.
func (t trial) widen(failure *logs.Failure, proof analysis.Proof) iter.Seq[analysis.Proof] {
	return func(yield func(analysis.Proof) bool) {
		from := func(search analysis.Search, callers []classfile.Symbol) bool {
			wider := proof
			wider.Search, wider.Callers = search, callers
			return len(callers) == 0 && search != analysis.ByName || yield(wider)
		}
		switch {
		case failure.Kind == logs.NoRecoverableWriter && failure.Scheme == "":
			for _, scheme := range t.refusingSchemes(failure) {
				proof.Uses.Paths = []analysis.Location{{Place: inLog, Scheme: scheme, Certain: true, Sink: true}}
				if !yield(proof) {
					return
				}
			}
		case proof.Initializer:
			from(analysis.InCallers, proof.Callers)
		case len(proof.Kinds) > 0:
			// Frames do not show the class that was being loaded, verified or reflected on, and a pasted line has none.
			if !from(analysis.InCallers, proof.Callers) || !from(analysis.OnKnownPaths, t.knownPlace(proof)) {
				return
			}
			askers := proof.Callers
			users, declarers := t.referrers(failure, proof)
			if len(declarers) > 0 {
				askers = declarers
			}
			if from(analysis.InCallers, users) && !t.Installation().Assumed {
				from(analysis.ByName, askers)
			}
		}
	}
}

// knownPlace returns the likeliest place at which the analysis has met the fault.
func (t trial) knownPlace(proof analysis.Proof) []classfile.Symbol {
	for _, cause := range t.Causes {
		for _, b := range breaksOf(cause) {
			switch {
			// What a handler absorbs is in no log, and the libraries that probe for a class are many.
			case b.Guarded || !proof.Explains(b.Fault):
			case b.From != nil:
				return []classfile.Symbol{{Class: b.From.Name}}
			case b.At.Method.Class != nil:
				return []classfile.Symbol{b.At.Method.Symbol()}
			}
		}
	}
	return nil
}

func breaksOf(cause *analysis.Cause) []analysis.Break {
	return append([]analysis.Break{cause.Break}, cause.Others...)
}

// referrers returns, from outside the distribution, the methods of one library that use what is missing, and the
// classes whose members have a missing type.
func (t trial) referrers(failure *logs.Failure, proof analysis.Proof) (users, declarers []classfile.Symbol) {
	isClass := failure.Kind == logs.MissingClass && failure.Exception == link.NoClassDefFoundError
	if !isClass && failure.Kind != logs.MissingMethod && failure.Kind != logs.MissingField {
		return nil, nil
	}
	wanted := func(s classfile.Symbol) bool {
		return (proof.Class == "" || s.Class == proof.Class) && (isClass || s.Name == proof.Member && s.Class != "" && (proof.Descriptor == "" || s.Desc == proof.Descriptor))
	}
	for class := range t.foreignClasses {
		if isClass && len(declarers) < mostReferrers && analysis.HasMemberOfType(class, proof.Class) {
			declarers = append(declarers, classfile.Symbol{Class: class.Name})
		}
		if len(users) == 0 || analysis.LibraryPackage(class.Name) == analysis.LibraryPackage(users[0].Class) {
			users = append(users, methodsUsing(class, wanted)...)
		}
		if len(users) >= mostReferrers {
			break
		}
	}
	return users, declarers
}

// foreignClasses yields the classes that the job sees and the distribution did not ship. It passes over any that
// cannot be read: the analysis reports those that matter.
func (t trial) foreignClasses(yield func(*classfile.Class) bool) {
	for loader := t.Main.Context; loader != nil; loader = loader.Parent {
		for _, jar := range slices.DeleteFunc(slices.Clone(loader.Path), func(jar *link.Archive) bool { return jar.Trusted }) {
			for batch := range slices.Chunk(jar.Source.Entries(), batchSize) {
				for _, class := range readClasses(jar.Source, batch) {
					if class != nil && !yield(class) {
						return
					}
				}
			}
		}
	}
}

// readClasses reads classes and their code on every core. It leaves nil for any other entry.
func readClasses(source jarscan.Source, entries []jarscan.Entry) []*classfile.Class {
	classes, cores := make([]*classfile.Class, len(entries)), runtime.GOMAXPROCS(0)
	var group parallel.Group
	for first := range cores {
		group.Go(func() error {
			for i := first; i < len(entries); i += cores {
				if _, ok := entries[i].ClassName(); !ok {
					continue
				}
				if class, err := jarscan.ParseClass(source, entries[i]); err == nil {
					_, _ = class.Code()
					classes[i] = class
				}
			}
			return nil
		})
	}
	_ = group.Wait()
	return classes
}

func methodsUsing(class *classfile.Class, wanted func(classfile.Symbol) bool) []classfile.Symbol {
	if slices.ContainsFunc(append([]string{class.Super}, class.Interfaces...), func(super string) bool { return wanted(classfile.Symbol{Class: super}) }) {
		return []classfile.Symbol{{Class: class.Name}}
	}
	code, err := class.Code()
	if err != nil || !slices.ContainsFunc(code.Symbols, wanted) {
		return nil
	}
	var methods []classfile.Symbol
	for i, body := range code.Bodies {
		if slices.ContainsFunc(body, func(ref classfile.Ref) bool {
			return ref.Op != classfile.Branch && ref.Op != classfile.Return && ref.Catches&classfile.CatchLinkage == 0 && wanted(code.Symbols[ref.Symbol])
		}) {
			methods = append(methods, classfile.Symbol{Class: class.Name, Name: class.Methods[i].Name})
		}
	}
	return methods
}

// refusingSchemes returns the schemes that a refusal which names none may be about: first the job's, then those of
// the installed file systems that refuse in these words and whose classes are in the frames.
func (t trial) refusingSchemes(failure *logs.Failure) []string {
	var schemes []string
	for _, path := range t.Uses.Paths {
		schemes = append(schemes, path.Scheme)
	}
	r := t.Runs[len(t.Runs)-1]
	for _, scheme := range slices.Sorted(maps.Keys(r.FileSystems().Registered)) {
		winner := r.FileSystems().Winner(scheme)
		if winner.Class.Archive == t.Installation().Dist {
			continue // its classes are in every trace
		}
		refusal := r.WriterRefusal(winner, scheme)
		inFrames := failure.Caller.Class == "" || slices.ContainsFunc(failure.Frames, func(frame logs.Frame) bool {
			_, ok := winner.Listed[0].Source.Find(jarscan.ClassKey(classfile.Internal(frame.Class)))
			return ok
		})
		if refusal != "" && strings.HasPrefix(failure.Message, refusal) && inFrames && !slices.Contains(schemes, scheme) {
			schemes = append(schemes, scheme)
		}
	}
	return schemes
}
