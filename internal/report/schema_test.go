package report

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"flinkvet/conflicts"
)

// closedSchema is the published schema, made to refuse the fields that it does not name.
func closedSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	text, err := os.ReadFile("../../docs/report.schema.json")
	must(t, err)
	compiler := jsonschema.NewCompiler()
	closed := strings.ReplaceAll(string(text), `"type": "object"`, `"type": "object", "additionalProperties": false`)
	must(t, compiler.AddResource("report.json", decode(t, closed)))
	schema, err := compiler.Compile("report.json")
	must(t, err)
	return schema
}

func decode(t *testing.T, text string) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	must(t, err)
	return value
}

func samples(t *testing.T) map[string]*conflicts.Report {
	return map[string]*conflicts.Report{"empty": {}, "stored": stored(t), "every field": filled(oddName)}
}

func TestJSONFollowsItsSchema(t *testing.T) {
	schema := closedSchema(t)
	for name, r := range samples(t) {
		if err := schema.Validate(decode(t, render(t, "json", r, Options{}))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	grown := strings.Replace(render(t, "json", stored(t), Options{}), `"verified"`, `"cost": 1, "verified"`, 1)
	if schema.Validate(decode(t, grown)) == nil {
		t.Error("a field that the schema lacks went unnoticed")
	}
}

func TestSarifFollowsItsSchema(t *testing.T) {
	for name, r := range samples(t) {
		var log sarif.Report
		decoder := json.NewDecoder(strings.NewReader(render(t, "sarif", r, Options{All: true})))
		decoder.DisallowUnknownFields()
		must(t, decoder.Decode(&log))
		// The library validates what it would write, which has these three even when they are unset.
		run := log.Runs[0]
		run.Language, run.Tool.Driver.Language, run.NewlineSequences = "en-US", "en-US", []string{"\n"}
		if err := log.Validate(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSarifFingerprintsAreStableAndDistinct(t *testing.T) {
	fingerprint := func(r *conflicts.Report, index int) string {
		return newSarif(newView(r, Options{})).Runs[0].Results[index].Fingerprints["flinkvet/v1"]
	}
	later := stored(t)
	later.Findings[0].Location.Line, later.Findings[0].Culprit.Artifact = 90, "org.apache.flink:flink-core:1.15.4"
	later.Findings[1] = later.Findings[0]
	if before := fingerprint(stored(t), 0); fingerprint(later, 0) != before || fingerprint(later, 1) == before {
		t.Errorf("%s became %s and %s", before, fingerprint(later, 0), fingerprint(later, 1))
	}
}
