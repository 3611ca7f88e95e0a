package analysis

import (
	"strings"

	"flinkvet/internal/flink/stock"
	"flinkvet/internal/link"
)

// addHelpers constructs the classes that Flink's type system loads by name, if the job sees a foreign one.
func (r *Run) addHelpers() {
	for _, helper := range stock.TypeHelpers {
		class := r.VM.Load(r.Context, helper.Class)
		if !r.Main || class.Archive == nil || class.Trusted {
			continue
		}
		root := link.Root("a type that falls back on Kryo", likely+1)
		if step := r.typeGivenToFlink(helper.For); step != nil {
			root = step
		}
		r.Walk.Construct(class, root)
	}
}

// typeGivenToFlink returns a method of the job's own that makes Flink extract the type of a subclass of super, or nil.
func (r *Run) typeGivenToFlink(super string) *link.Step {
	isSubclass := func(name string) bool { return name != "" && r.VM.Load(r.Context, name).Supertype(super) != nil }
	for _, step := range r.Walk.Reached() {
		if !r.facts.IsOwn(step.Method.Class) || step.Doubt > Expected {
			continue
		}
		// Flink reads what a function gives from its declaration.
		_, result, _ := strings.Cut(step.Method.Member().Desc, ")L")
		if step.Phase&link.InTask != 0 && step.Method.Member().Name == "map" && isSubclass(strings.TrimSuffix(result, ";")) {
			return step
		}
		for ref, symbol := range r.VM.Refs(step.Method) {
			if literal, ok := r.VM.Operand(step.Method, ref); ok && stock.ExtractsType(symbol) && isSubclass(literal.Class) {
				return step
			}
		}
	}
	return nil
}
