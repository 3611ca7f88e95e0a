package link

import (
	"math"
	"slices"
	"strings"

	"flinkvet/jarscan/classfile"
)

// The doubts that code outside the walk calls a method which overrides one of its own.
const (
	doubtOfFrameworkCall = Halving / 4
	doubtOfTaskCall      = Halving / 2 // Runnable.run and its like
	doubtOfJDKCall       = 4 * Halving // any other method of the JDK's
	doubtOfExtension = Halving / 2
	doubtOfSerialization = Halving / 2
)

// instance is a class that has been instantiated, or an interface that a lambda implements.
type instance struct {
	class *Class
	step  *Step
}

// site stands for every virtual call to one method through one type.
type site struct {
	visit
	method  Method
	step    Step
	targets []Method
}

func (w *Walk) addSite(receiver *Class, method Method, step Step) {
	if receiver.Name == classfile.Object {
		return
	}
	state := w.state(receiver)
	at := slices.IndexFunc(state.sites, func(s *site) bool { return s.method == method })
	if at < 0 {
		at = len(state.sites)
		state.sites = append(state.sites, &site{method: method})
	}
	s := state.sites[at]
	if !s.begin(&step) {
		return
	}
	s.step = step
	for _, i := range state.instances {
		w.dispatch(s, i)
	}
}

// dispatch follows a site's call on one instance. Each further method that the call might run is less likely than the last.
func (w *Walk) dispatch(s *site, i instance) {
	step := s.step
	step.Doubt, step.Maybe, step.Guards = max(step.Doubt, i.step.Doubt), step.Maybe || i.step.Maybe, step.Guards|i.step.Guards
	target, fault := Select(i.class, s.method)
	if target.Class == nil && (fault == nil || i.class.IsInterface()) {
		return
	}
	if fault != nil {
		target = Method{Class: i.class, Index: -1}
		if step.Ref.Op == classfile.InvokeInterface {
			fault = w.vm.throughInterface(fault)
		}
	}
	rank := slices.Index(s.targets, target)
	if rank < 0 {
		rank = len(s.targets)
	}
	choice := oneOf(rank + 1)
	if isExtension(i.class, s.method.Class) {
		choice = min(choice, doubtOfExtension)
	}
	if step = step.plus(choice); step.Doubt > w.Limit {
		return
	}
	if rank == len(s.targets) {
		s.targets = append(s.targets, target)
	}
	if fault != nil {
		w.report(fault, step)
	} else {
		w.call(target, step)
	}
}

// isExtension reports whether a class implements another library's type, which it does in order to be called.
func isExtension(class, declaring *Class) bool {
	const librarySegments = 2
	if declaring.InJDK() {
		return false
	}
	segments := 0
	for i := 0; i < min(len(class.Name), len(declaring.Name)) && class.Name[i] == declaring.Name[i]; i++ {
		if class.Name[i] == '/' {
			segments++
		}
	}
	return segments < min(librarySegments, strings.Count(declaring.Name, "/"))
}

// oneOf is the doubt of one choice among count.
func oneOf(count int) Doubt { return Doubt(math.Log2(float64(count)) * float64(Halving)) }

func (w *Walk) instantiate(class *Class, step *Step) {
	state := w.state(class)
	first := !state.instantiated.done
	if !state.instantiated.begin(step) {
		return
	}
	made := instance{class, step}
	for _, super := range class.Supertypes() {
		if super.Name == classfile.Object {
			continue
		}
		state := w.state(super)
		state.instances = append(state.instances, made)
		for _, s := range state.sites {
			w.dispatch(s, made)
		}
	}
	if w.outside(class) || class.IsInterface() {
		return
	}
	w.callBack(class, step)
	if w.Shipped != nil && class.Supertype("java/io/Serializable") != nil && w.Shipped(class) {
		if first {
			w.shipped = append(w.shipped, Shipment{Class: class, At: step})
		}
		w.serialize(class, step)
	}
}

// callBack follows the calls that code outside the walk makes on an instance.
func (w *Walk) callBack(class *Class, made *Step) {
	for _, super := range class.Supertypes() {
		framework := super.Trusted && !super.InJDK() && !class.Trusted && !w.EnterTrusted
		if super.Unknown {
			w.callOverridesOfUnknown(class, made)
		}
		if !super.InJDK() && !framework || framework && w.CallsBack != nil && !w.CallsBack(class, super) {
			continue
		}
		for index, member := range super.Methods {
			if !overridable(member) || member.Access.Has(classfile.Final) {
				continue
			}
			step := made.plus(doubtOfFrameworkCall)
			if !framework {
				step = made.plus(doubtOfJDK(super.Name, member.Name))
			}
			if step.Doubt > w.Limit {
				continue
			}
			target, fault := Select(class, Method{super, index})
			if fault != nil && framework {
				w.report(fault, step)
			} else if target.Class != nil && !w.outside(target.Class) {
				w.call(target, step)
			}
		}
	}
}

// callOverridesOfUnknown assumes that any public method may override one of a supertype that was not read.
func (w *Walk) callOverridesOfUnknown(class *Class, made *Step) {
	for index, member := range class.Methods {
		if overridable(member) && member.Access.Has(classfile.Public) {
			w.call(Method{class, index}, made.plus(doubtOfJDKCall))
		}
	}
}

func doubtOfJDK(class, method string) Doubt {
	switch {
	case method == "run", method == "call", method == "initialValue", method == "newThread", method == "invoke",
		method == "computeValue", strings.HasPrefix(class, "java/util/function/") && method != "andThen":
		return doubtOfTaskCall
	case method == "finalize":
		return math.MaxUint8
	}
	return doubtOfJDKCall
}
