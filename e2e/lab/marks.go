package lab

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// mostFindings is how many errors a failing job may get, and how many warnings one that runs.
const mostFindings = 3

// Marks says which of the marks that apply to a variant a report has earned.
type Marks map[string]bool

// MarkCheck marks a report that was given the job and the cluster.
func (v Variant) MarkCheck(r Report) Marks {
	failures := r.Errors()
	if v.Runs() {
		return Marks{"passed": r.Status == 0 && len(failures) == 0, "quiet": r.Status == 0 && len(r.shown()) <= mostFindings}
	}
	right := keep(failures, v.blamedBy)
	return Marks{
		"caught":    r.Status == 1 && len(right) > 0,
		"exception": slices.ContainsFunc(right, v.predictedBy),
		"remedy":    slices.ContainsFunc(right, v.curedBy),
		"focused":   len(right) > 0 && len(failures) <= mostFindings,
	}
}

// MarkBare marks a report that had no POM to name the culprit from, so only its verdict counts.
func (v Variant) MarkBare(r Report) Marks {
	if v.Runs() {
		return Marks{"passed": v.MarkCheck(r)["passed"]}
	}
	return Marks{"stopped": r.Status == 1}
}

// MarkAudit marks a report on the installation alone.
func (v Variant) MarkAudit(r Report) Marks {
	switch v.Audit {
	case "warning":
		return Marks{"flagged": slices.ContainsFunc(r.shown(), v.blamedBy)}
	case "passes":
		v.Outcome = "runs"
	}
	return v.MarkCheck(r)
}

// MarkLog marks a diagnosis from the log alone.
func (v Variant) MarkLog(r Report) Marks {
	return Marks{"recognized": r.Status == 1 && len(r.Findings) > 0 && v.predictedBy(r.Findings[0])}
}

// CurableInPOM reports whether `flinkvet fix --write` is expected to make the job run.
func (r Record) CurableInPOM() bool {
	if r.Runs() || !r.Fixable || len(r.Remedies) == 0 {
		return false
	}
	return r.Remedies[0] != "configure" && !strings.HasPrefix(r.Remedies[0], "cluster-")
}

func (v Variant) blamedBy(f Finding) bool {
	// Paths hold the variant's name, which must not count as naming the culprit.
	text := strings.ReplaceAll(f.Text, v.Name, "")
	return slices.ContainsFunc(v.Blame, func(culprit string) bool { return strings.Contains(text, culprit) })
}

func (r Record) predictedBy(f Finding) bool {
	return slices.Contains(r.Throws, "*") || slices.Contains(r.Throws, f.Throws[strings.LastIndex(f.Throws, ".")+1:])
}

func (r Record) curedBy(f Finding) bool {
	return len(f.Fixes) > 0 && slices.Contains(r.Remedies, f.Fixes[0].Kind)
}

// Totals adds up marks. Its zero value is ready for use by several goroutines.
type Totals struct {
	mutex sync.Mutex
	marks map[string]struct{ earned, possible int }
}

// Add counts one variant's marks.
func (t *Totals) Add(marks Marks) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.marks == nil {
		t.marks = map[string]struct{ earned, possible int }{}
	}
	for name, earned := range marks {
		count := t.marks[name]
		count.possible++
		if earned {
			count.earned++
		}
		t.marks[name] = count
	}
}

// String gives each mark as earned/possible.
func (t *Totals) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.marks) == 0 {
		return "no variant was marked"
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(t.marks)) {
		parts = append(parts, fmt.Sprintf("%s %d/%d", name, t.marks[name].earned, t.marks[name].possible))
	}
	return strings.Join(parts, ", ")
}
