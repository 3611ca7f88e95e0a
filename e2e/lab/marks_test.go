package lab

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

var (
	failingJob = Variant{Name: "old-okio@broken", Record: Record{
		Outcome: "fails", Error: "NoSuchFieldError: Comp", Fixable: true,
		Throws: []string{"NoSuchFieldError"}, Blame: []string{"okio"}, Remedies: []string{"version", "exclude"},
	}}
	healthyJob = Variant{Name: "old-okio@fixed", Record: Record{Outcome: "runs"}}

	right   = finding("error", "okio-1.16.jar", "java.lang.NoSuchFieldError", "exclude")
	stray   = finding("error", "guava.jar", "java.lang.NoSuchFieldError", "exclude")
	warning = finding("warning", "okio-1.16.jar", "", "version")
	note    = finding("note", "okio-1.16.jar", "", "version")
)

func finding(severity, loaded, throws, fix string) string {
	return fmt.Sprintf(`{"severity": %q, "loaded": %q, "throws": %q, "fixes": [{"kind": %q}, {"kind": "version"}]}`, severity, loaded, throws, fix)
}

func TestMarks(t *testing.T) {
	anyException, audited := failingJob, failingJob
	anyException.Throws, audited.Audit = []string{"*"}, "warning"
	for _, scenario := range []struct {
		name     string
		mark     func(Report) Marks
		status   int
		findings []string
		earned   string
	}{
		{"the right answer", failingJob.MarkCheck, 1, []string{stray, stray, right}, "caught exception focused remedy"},
		{"a fourth error", failingJob.MarkCheck, 1, []string{stray, stray, stray, right}, "caught exception remedy"},
		{"another culprit", failingJob.MarkCheck, 1, []string{stray}, ""},
		{"only a warning", failingJob.MarkCheck, 0, []string{warning}, ""},
		{"the wrong status", failingJob.MarkCheck, 0, []string{right}, "exception focused remedy"},
		{"the culprit only in the case's path", failingJob.MarkCheck, 1, []string{finding("error", "old-okio@broken/job.jar", "", "")}, ""},
		{"a wrong exception and first fix", failingJob.MarkCheck, 1, []string{finding("error", "okio", "VerifyError", "relocate")}, "caught focused"},
		{"any exception", anyException.MarkCheck, 1, []string{finding("error", "okio", "", "relocate")}, "caught exception focused"},
		{"three warnings", healthyJob.MarkCheck, 0, []string{warning, warning, warning, note}, "passed quiet"},
		{"four warnings", healthyJob.MarkCheck, 0, []string{warning, warning, warning, warning}, "passed"},
		{"a false error", healthyJob.MarkCheck, 1, []string{right}, ""},
		{"no check at all", healthyJob.MarkCheck, 2, nil, ""},
		{"a bare JAR stopped", failingJob.MarkBare, 1, []string{stray}, "stopped"},
		{"a bare JAR unread", failingJob.MarkBare, 2, nil, ""},
		{"a bare JAR passed", healthyJob.MarkBare, 0, nil, "passed"},
		{"an audit's warning", audited.MarkAudit, 0, []string{warning}, "flagged"},
		{"an audit's note", audited.MarkAudit, 0, []string{note}, ""},
		{"the log's exception first", failingJob.MarkLog, 1, []string{stray}, "recognized"},
		{"the log's exception second", failingJob.MarkLog, 1, []string{warning, right}, ""},
	} {
		findings, err := parseFindings([]byte(`{"findings": [` + strings.Join(scenario.findings, ",") + `]}`))
		if err != nil {
			t.Fatal(err)
		}
		marks := scenario.mark(Report{Status: scenario.status, Findings: findings})
		maps.DeleteFunc(marks, func(_ string, earned bool) bool { return !earned })
		if got := strings.Join(slices.Sorted(maps.Keys(marks)), " "); got != scenario.earned {
			t.Errorf("%s earned %q, want %q", scenario.name, got, scenario.earned)
		}
	}
}

func TestOutputWithoutFindingsIsNoReport(t *testing.T) {
	for _, output := range []string{"", "usage", "{}", `{"findings": 3}`} {
		if _, err := parseFindings([]byte(output)); err == nil {
			t.Errorf("%q was taken for a report", output)
		}
	}
}

func TestCurableInPOM(t *testing.T) {
	unfixable, onTheCluster := failingJob, failingJob
	unfixable.Fixable, onTheCluster.Remedies = false, []string{"cluster-add", "bundle"}
	if !failingJob.CurableInPOM() || healthyJob.CurableInPOM() || unfixable.CurableInPOM() || onTheCluster.CurableInPOM() {
		t.Error("only a fixable failure whose first remedy is a POM edit is curable there")
	}
}

func TestARunConfirmsItsRecord(t *testing.T) {
	ran, crashed, timedOut := Run{Succeeded: true}, Run{Log: "java.lang.NoSuchFieldError: Companion"}, Run{Log: "TimeoutException"}
	if !ran.Confirms(healthyJob.Record) || !crashed.Confirms(failingJob.Record) {
		t.Error("a matching run was rejected")
	}
	if ran.Confirms(failingJob.Record) || crashed.Confirms(healthyJob.Record) || timedOut.Confirms(failingJob.Record) {
		t.Error("another outcome or another cause was accepted")
	}
}

func TestTotals(t *testing.T) {
	var totals Totals
	totals.Add(Marks{"caught": true, "remedy": false})
	totals.Add(Marks{"caught": true, "passed": true})
	if got := totals.String(); got != "caught 2/2, passed 1/1, remedy 0/1" {
		t.Error(got)
	}
}
