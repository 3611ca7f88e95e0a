package rules

import (
	"strings"

	"flinkvet/conflicts"
	"flinkvet/conflicts/analysis"
	"flinkvet/conflicts/remedy"
	"flinkvet/internal/flink/stock"
)

var misplacedOption = Rule{
	ID:    "misplaced-option",
	Title: "An option is on the wrong side of the JAR",
	Explanation: "`flink run` reads its own options up to the JAR and passes everything after it to the job. So a job's option before the JAR is taken for the JAR, " +
		"and Flink's option after it has no effect. The old `-y…` options also have none beside `-t`.",
	Exceptions: []string{"JAR file does not exist: --"},
	Cures:      "Write `flink run [Flink's options] JOB.jar [the job's arguments]`.",
	Check: func(f *analysis.Facts) []Problem {
		s := f.Deployment.Submission
		var problems []Problem
		add := func(severity conflicts.Severity, words []string, message, cure string) *Problem {
			problems = append(problems, Problem{
				Key: "option " + words[0], Remedies: always(remedy.Say(conflicts.Configure, cure)),
				Finding: conflicts.Finding{Severity: severity, Process: "client", Symbol: optionName(words[0]), Message: optionName(words[0]) + " " + message},
			})
			return &problems[len(problems)-1]
		}
		if len(s.Stray) > 0 {
			p := add(conflicts.Error, s.Stray, "stands before the JAR, so `flink run` takes it for the JAR", "move "+optionName(s.Stray[0])+" and its value after the JAR")
			p.Throws, p.Detail = stock.ArgumentsException, "JAR file does not exist: "+optionName(s.Stray[0])
		}
		for _, words := range s.Late {
			add(conflicts.Warning, words, "stands after the JAR, where it is only an argument of the job", "move "+optionName(words[0])+" and its value before the JAR")
		}
		for _, words := range s.Ignored {
			add(conflicts.Warning, words, "has no effect with this target", "give it as a -D option instead")
		}
		return problems
	},
}

// optionName leaves out a value that is joined to its option, since it may be a secret.
func optionName(word string) string {
	name, _, _ := strings.Cut(word, "=")
	return name
}
