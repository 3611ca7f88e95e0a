package why

import "flinkvet/conflicts"

// Report is the answers of one run. Its JSON form is a public interface.
type Report struct {
	Schema      int                   `json:"schema"`
	Assumptions conflicts.Assumptions `json:"assumptions"`
	Answers     []Answer              `json:"answers"`
}

// Answer is what one name stands for. It has no matches if the name is unknown.
type Answer struct {
	Name string `json:"name"`
	// Job tells the answers apart when a project has several jobs.
	Job     string  `json:"job,omitempty"`
	Matches []Match `json:"matches"`
	// More counts the matches left out, of a simple name that many classes have.
	More int    `json:"more,omitempty"`
	Near []Near `json:"near,omitempty"`
}

// Kind is what a name stands for.
type Kind string

// The kinds.
const (
	Class    Kind = "class"
	Member   Kind = "member"
	Package  Kind = "package"
	Resource Kind = "resource"
	Artifact Kind = "artifact"
	Factory  Kind = "factory"
	Scheme   Kind = "scheme"
)

// Match is one thing that has the name.
type Match struct {
	Kind    Kind     `json:"kind"`
	Name    string   `json:"name"`
	Lookups []Lookup `json:"lookups"`
	// Elsewhere holds the copies that no process sees.
	Elsewhere []Copy `json:"elsewhere,omitempty"`
	// Users are the first of the reached methods and other places that use it, and UserCount counts all.
	Users     []User `json:"users,omitempty"`
	UserCount int    `json:"userCount,omitempty"`
}

// Lookup is what one loader of one process finds, in its order. It has no copies if it finds nothing.
type Lookup struct {
	Process string `json:"process"`
	Loader  string `json:"loader"`
	Copies  []Copy `json:"copies"`
}

// Status is what becomes of a copy.
type Status string

// The statuses.
const (
	Wins    Status = "wins"
	Loses   Status = "loses"
	Merged  Status = "merged"  // a service file, all of whose copies count
	Clashes Status = "clashes" // a factory that another answers for too
	Fails   Status = "fails"   // a provider that cannot be loaded
	Lost    Status = "lost"    // in packaging, or to another version in Maven
	Unused  Status = "unused"  // on no class path
)

// Copy is one copy or, of a package or an artifact, the classes that share an archive and a fate.
type Copy struct {
	Status Status `json:"status"`
	conflicts.Copy
	Classes int `json:"classes,omitempty"`
	// Adds and Lacks hold the members that it has and the winner does not, and the reverse.
	Adds           []string            `json:"adds,omitempty"`
	Lacks          []string            `json:"lacks,omitempty"`
	DependencyPath []string            `json:"dependencyPath,omitempty"`
	Location       *conflicts.Location `json:"location,omitempty"`
}

// User is a method that the job reaches, or a place in its SQL or configuration.
type User struct {
	Name     string              `json:"name"`
	Archive  string              `json:"archive,omitempty"`
	Artifact string              `json:"artifact,omitempty"`
	CallPath []string            `json:"callPath,omitempty"`
	Location *conflicts.Location `json:"location,omitempty"`
}

// Near is a known name that is like the one asked for.
type Near struct {
	Kind      Kind   `json:"kind"`
	Name      string `json:"name"`
	Archive   string `json:"archive,omitempty"`
	Relocated bool   `json:"relocated,omitempty"`
}
