package shellword

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestQuotesOnlyWhatNeedsIt(t *testing.T) {
	for text, want := range map[string]string{
		"lib/flink-dist_2.12-1.13.6.jar": "lib/flink-dist_2.12-1.13.6.jar",
		"":                               "''", "my job.jar": "'my job.jar'", "it's": `'it'\''s'`, "a\n1\x1b": `$'a\0121\033'`,
	} {
		if got := Quote(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestBashReadsEachWordBack(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("no bash")
	}
	words := []string{"", "~", "$HOME", "$(echo x)", "{a,b}", "作业.jar", "\u202e'\\"}
	for b := 1; b < 256; b++ {
		words = append(words, string([]byte{byte(b)}), string([]byte{'a', byte(b), '7'}))
	}
	script := `printf '%s\0'`
	for _, word := range words {
		script += " " + Quote(word)
	}
	if strings.ContainsFunc(script, unprintable) {
		t.Errorf("not safe to print: %q", script)
	}
	out, err := exec.Command("bash", "-c", script).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, words) {
		t.Errorf("got %q, %v", got, err)
	}
}
