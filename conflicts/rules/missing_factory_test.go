package rules

import (
	"testing"

	"flinkvet/conflicts/analysis"
	"flinkvet/conflicts/internal/stage"
	"flinkvet/internal/javatest"
	"flinkvet/jarscan"
)

// countedServices counts the readings of a JAR's list of factories.
type countedServices struct {
	jarscan.Source
	readings int
}

func (c *countedServices) Read(entry jarscan.Entry) ([]byte, error) {
	if entry.Name == stage.Factories {
		c.readings++
	}
	return c.Source.Read(entry)
}

func TestSpareFactoriesAreReadOnceForAllConnectors(t *testing.T) {
	s := stage.Setup{Home: map[string]javatest.Files{
		"opt/a.jar": stage.Connector(t, "a", "queue"), "opt/b.jar": stage.Connector(t, "b", "queue"), "opt/c.jar": stage.Connector(t, "c", "store"),
	}}.Scenario(t)
	first := s.Installation().Opt[0]
	counted := &countedServices{Source: first.Source}
	first.Source = counted
	f := analysis.Analyse(s)
	f.Uses.Factories = []analysis.FactoryUse{{Identifier: "queue"}, {Identifier: "store"}, {Identifier: "absent"}}
	var culprits [3]string
	for i, p := range missingFactory.Check(f) {
		culprits[i] = p.Culprit.Archive
	}
	if culprits != [3]string{"opt/a.jar", "opt/c.jar", ""} || counted.readings != 1 {
		t.Errorf("found %q in %d readings", culprits, counted.readings)
	}
}
