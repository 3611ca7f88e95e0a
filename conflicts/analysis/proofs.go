package analysis

import (
	"flinkvet/internal/link"
	"flinkvet/jarscan/classfile"
)

// Proof is a linkage error that a log shows. Names are internal.
type Proof struct {
	// Class and Member name what did not link. Either may be empty, where the JVM's message leaves it out.
	Class, Member string
	// Callers are the classes and methods of the innermost frames.
	Callers []classfile.Symbol
}

// Explains reports whether a fault is the one that the log shows.
func (p Proof) Explains(fault *link.Fault) bool {
	if p.Member != "" && fault.Symbol.Name != "" {
		return p.Member == fault.Symbol.Name
	}
	return p.Class != "" && (p.Class == fault.Symbol.Class || p.Class == fault.Target.Name ||
		fault.Kind != link.MissingClass && fault.Kind != link.MissingMember && fault.From != nil && p.Class == fault.From.Name)
}

// followProofs looks for each proven failure in the methods that the log names, whether or not any known path leads there.
func (r *Run) followProofs() {
	for _, proof := range r.facts.Proofs {
		named := map[*link.Class]bool{}
		walk := r.VM.NewWalk(link.Policy{Context: r.Context, Limit: 2 * link.Halving, EnterTrusted: true, Own: func(c *link.Class) bool { return named[c] }})
		start := link.Root("the log", 0)
		for _, caller := range proof.Callers {
			for _, loader := range append([]*link.Loader{r.Context}, r.Plugins...) {
				class := r.VM.Load(loader, caller.Class)
				if !class.Usable() || class.InJDK() || named[class] && loader != r.Context {
					continue
				}
				named[class] = true
				for index, method := range class.Methods {
					if method.Name == caller.Name {
						walk.Call(link.Method{Class: class, Index: index}, start)
					}
				}
			}
		}
		walk.Run()
		for _, b := range walk.Breaks() {
			if proof.Explains(b.Fault) {
				// A path from the job's own entry point, if there is one, is the better witness.
				b.Doubt = farthest + 1
				r.breaks = append(r.breaks, b)
			}
		}
	}
}
