package fleet

import "flinkvet/conflicts/rules"

// Drift is the rule of the findings about how nodes differ.
var Drift = rules.Rule{
	ID:    "node-drift",
	Title: "The nodes of a cluster are not alike",
	Explanation: "A job's processes start on whichever node has room, and on YARN the node that submits supplies `lib/` and `plugins/`. " +
		"If nodes differ in a JAR, in Flink's or Java's release, or in a class loader setting, one job behaves differently from run to run. " +
		"It is an error when a node lacks a file system or a table factory that another has, since a job that uses it fails there. " +
		"Only `flinkvet audit` with several installations reports it.",
	Cures: "Make the nodes alike, in the image or bootstrap script that sets them up as well, and restart any session cluster.",
	Exceptions: []string{
		"UnsupportedFileSystemSchemeException: Could not find a file system implementation for scheme",
		"ValidationException: Could not find any factory for identifier",
	},
}
