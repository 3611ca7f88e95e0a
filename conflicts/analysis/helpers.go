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
		if step := r.TypeGivenToFlink(helper.For); step != nil {
			r.Walk.Construct(class, step)
		} else if helper.WithKryo {
			r.Walk.Construct(class, link.Root("a type that falls back on Kryo", likely+1))
		}
	}
}

// TypeGivenToFlink returns a method of the job's own that makes Flink extract the type of a subtype of super, or nil.
func (r *Run) TypeGivenToFlink(super string) *link.Step {
	isSubtype := func(name string) bool { return name != "" && r.VM.Load(r.Context, name).Supertype(super) != nil }
	// Flink reads what a function gives from its declaration.
	gives := func(function link.Method) bool {
		_, result, _ := strings.Cut(function.Member().Desc, ")L")
		return r.facts.IsOwn(function.Class) && isSubtype(strings.TrimSuffix(result, ";"))
	}
	for _, lambda := range r.Walk.Shipments() {
		if lambda.Class == nil && lambda.At.Doubt <= Expected && gives(lambda.Method) {
			return lambda.At.Caller
		}
	}
	for _, step := range r.Walk.Reached() {
		if !r.facts.IsOwn(step.Method.Class) || step.Doubt > Expected {
			continue
		}
		if step.Phase&link.InTask != 0 && step.Method.Member().Name == "map" && gives(step.Method) {
			return step
		}
		for ref, symbol := range r.VM.Refs(step.Method) {
			if literal, ok := r.VM.Operand(step.Method, ref); ok && stock.ExtractsType(symbol) && isSubtype(literal.Class) {
				return step
			}
		}
	}
	return nil
}
