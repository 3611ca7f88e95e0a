package pom

import (
	"cmp"
	"slices"
)

// Config is a node of a plugin's merged configuration. Its methods accept nil, which stands for an absent node.
type Config struct {
	Name, Text     string // Text has its properties expanded.
	Implementation string // The attribute of that name.
	Children       []*Config
	At             *Element // The strongest declaration.

	combineSelf, combineChildren string
}

// Child returns the child of that name. Of several, Maven uses the last.
func (c *Config) Child(name string) *Config {
	for _, child := range slices.Backward(c.List()) {
		if child.Name == name {
			return child
		}
	}
	return nil
}

// List returns the children.
func (c *Config) List() []*Config {
	if c == nil {
		return nil
	}
	return c.Children
}

// Value returns a child's text.
func (c *Config) Value(name string) string {
	if child := c.Child(name); child != nil {
		return child.Text
	}
	return ""
}

// Element returns the strongest declaration.
func (c *Config) Element() *Element {
	if c == nil {
		return nil
	}
	return c.At
}

// Plugin is a build plugin, merged over profiles, parents and <pluginManagement>.
type Plugin struct {
	Group      string // Empty for the default, org.apache.maven.plugins.
	Artifact   string
	Version    string
	Config     *Config
	Executions []*Execution
	At         *Element // The strongest <plugin>.
}

// Execution is a merged <execution>. Its Config includes the plugin's.
type Execution struct {
	ID, Phase string
	Goals     []string
	Config    *Config
	At        *Element // The strongest <execution>.
}

// Plugin returns the build plugin with this artifact ID, or nil if the build does not declare it.
func (m *Model) Plugin(artifact string) *Plugin {
	if len(m.pluginDeclarations(artifact, "build", "plugins")) == 0 {
		return nil
	}
	return m.boundPlugin(artifact)
}

// boundPlugin is Plugin for one that runs undeclared, as the compiler does. It is never nil.
func (m *Model) boundPlugin(artifact string) *Plugin {
	plugin := &Plugin{Artifact: artifact}
	declarations := append(m.pluginDeclarations(artifact, "build", "plugins"), m.pluginDeclarations(artifact, "build", "pluginManagement", "plugins")...)
	for _, e := range slices.Backward(declarations) {
		plugin.At, plugin.Version = e, cmp.Or(m.Expand(e.Value("version")), plugin.Version)
		plugin.Group = cmp.Or(m.Expand(e.Value("groupId")), plugin.Group)
		if m.inherits(e, e) {
			plugin.Config = mergeConfig(m.config(e.Child("configuration")), plugin.Config)
		}
		for _, execution := range e.List("executions") {
			if m.inherits(execution, e) {
				m.mergeExecution(plugin, execution)
			}
		}
	}
	for _, execution := range plugin.Executions {
		execution.Config = mergeConfig(execution.Config, plugin.Config)
	}
	return plugin
}

// pluginDeclarations returns the strongest first.
func (m *Model) pluginDeclarations(artifact string, path ...string) []*Element {
	var found []*Element
	for _, s := range m.sections {
		for _, e := range slices.Backward(s.List(path...)) {
			if m.Expand(e.Value("artifactId")) == artifact && (m.inherits(e, e) || len(e.List("executions")) > 0) {
				found = append(found, e)
			}
		}
	}
	return found
}

func (m *Model) inherits(e, plugin *Element) bool {
	return e.File == m.File || cmp.Or(e.Value("inherited"), plugin.Value("inherited")) != "false"
}

func (m *Model) mergeExecution(plugin *Plugin, e *Element) {
	id := cmp.Or(m.Expand(e.Value("id")), "default")
	execution := plugin.execution(id)
	if execution == nil {
		execution = &Execution{ID: id}
		plugin.Executions = append(plugin.Executions, execution)
	}
	execution.At = e
	if phase := e.Child("phase"); phase != nil {
		execution.Phase = cmp.Or(m.Expand(phase.Text), "none")
	}
	for _, goal := range e.List("goals") {
		execution.Goals = append(execution.Goals, m.Expand(goal.Text))
	}
	execution.Config = mergeConfig(m.config(e.Child("configuration")), execution.Config)
}

func (p *Plugin) execution(id string) *Execution {
	if i := slices.IndexFunc(p.Executions, func(e *Execution) bool { return e.ID == id }); i >= 0 {
		return p.Executions[i]
	}
	return nil
}

// bound returns an execution that the lifecycle adds, such as "default-jar", whether or not it is declared.
func (p *Plugin) bound(id string) *Execution {
	return cmp.Or(p.execution(id), &Execution{ID: id, Config: p.Config})
}

// running returns the executions that run one of the goals in a build.
func (p *Plugin) running(goals ...string) []*Execution {
	if p == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Executions), func(e *Execution) bool {
		return e.Phase == "none" || isTrue(e.Config.Value("skip")) ||
			!slices.ContainsFunc(goals, func(goal string) bool { return slices.Contains(e.Goals, goal) })
	})
}

func (m *Model) config(e *Element) *Config {
	if e == nil {
		return nil
	}
	c := &Config{
		Name: e.Name, Text: m.Expand(e.Text), Implementation: m.Expand(e.Attr("implementation")), At: e,
		combineSelf: e.Attr("combine.self"), combineChildren: e.Attr("combine.children"),
	}
	for _, child := range e.Children {
		c.Children = append(c.Children, m.config(child))
	}
	return c
}

// mergeConfig merges as Maven's Xpp3Dom does: children of one name pair up by position, and the weaker side's surplus is dropped.
func mergeConfig(strong, weak *Config) *Config {
	if strong == nil || weak == nil || strong.combineSelf == "override" {
		return cmp.Or(strong, weak)
	}
	merged := *strong
	merged.Text = cmp.Or(strong.Text, weak.Text)
	merged.Implementation = cmp.Or(strong.Implementation, weak.Implementation)
	merged.combineSelf = cmp.Or(strong.combineSelf, weak.combineSelf)
	if merged.combineChildren = cmp.Or(strong.combineChildren, weak.combineChildren); merged.combineChildren == "append" {
		merged.Children = slices.Concat(weak.Children, strong.Children)
		return &merged
	}
	merged.Children = slices.Clone(strong.Children)
	unpaired := map[string][]int{}
	for i, child := range strong.Children {
		unpaired[child.Name] = append(unpaired[child.Name], i)
	}
	for _, child := range weak.Children {
		if places, named := unpaired[child.Name]; !named {
			merged.Children = append(merged.Children, child)
		} else if len(places) > 0 {
			merged.Children[places[0]], unpaired[child.Name] = mergeConfig(strong.Children[places[0]], child), places[1:]
		}
	}
	merged.Children = slices.DeleteFunc(merged.Children, func(child *Config) bool { return child.combineSelf == "remove" })
	return &merged
}
