// Package fleet audits many installations at once, and reports how they differ.
package fleet

import (
	"flinkvet/internal/flink"
	"flinkvet/internal/snapshot"
)

// Shelf opens installations so that they share their equal JARs. Its zero value is ready, and it is safe for concurrent use.
type Shelf struct {
	Snapshots snapshot.Library
}

// Read is flink.Read.
func (s *Shelf) Read(home string, o flink.Options) (*flink.Installation, error) {
	return flink.Read(home, o)
}
