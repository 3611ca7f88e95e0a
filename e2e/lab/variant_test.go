package lab

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

const twoVariants = `
flink = "1.20.1"
java = 11
add = { lib = ["g:a:1"], opt = ["g:b:1"] }

[variant.broken]
outcome = "fails"
fixable = false

[variant.fixed]
java = 17
add = { lib = ["g:a:2"] }
outcome = "runs"
`

func TestAVariantReplacesKeysWhole(t *testing.T) {
	variants, err := parseCase("case", twoVariants)
	if err != nil {
		t.Fatal(err)
	}
	setup := func(java int, add map[string][]string) Setup {
		return Setup{Flink: "1.20.1", Java: java, Add: add, Target: session, Packaging: "shade", Release: 8, JobName: "job"}
	}
	want := []Variant{
		{Name: "case@broken", Setup: setup(11, map[string][]string{"lib": {"g:a:1"}, "opt": {"g:b:1"}}), Record: Record{Outcome: "fails"}},
		{Name: "case@fixed", Setup: setup(17, map[string][]string{"lib": {"g:a:2"}}), Record: Record{Outcome: "runs", Fixable: true}},
	}
	if !reflect.DeepEqual(variants, want) {
		t.Errorf("got  %+v\nwant %+v", variants, want)
	}
}

func TestABadCaseIsRefused(t *testing.T) {
	for complaint, text := range map[string]string{
		"no [variant.NAME]": `flink = "1.20.1"`,
		"unknown key depz":  twoVariants + `depz = []`,
		`target is "mesos"`: twoVariants + `target = "mesos"`,
		"missing closing )": twoVariants + `error = "main("`,
		`outcome is ""`:     twoVariants + `[variant.unrecorded]`,
		"holds a slash":     twoVariants + `[variant."../up"]`,
		"java are required": "[variant.only]\noutcome = 'runs'",
	} {
		if _, err := parseCase("case", text); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("got %v, want %q", err, complaint)
		}
	}
}

func TestSelectors(t *testing.T) {
	dir := t.TempDir()
	if err := writeFiles(dir, map[string]string{"a.toml": twoVariants, "b.toml": twoVariants}); err != nil {
		t.Fatal(err)
	}
	for selector, want := range map[string][]string{
		"":              {"a@broken", "a@fixed", "b@broken", "b@fixed"},
		"/b.toml":       {"b@broken", "b@fixed"},
		"/a.toml@fixed": {"a@fixed"},
		"/a.toml@fix":   nil,
	} {
		variants, err := Load(dir + selector)
		var names []string
		for _, variant := range variants {
			names = append(names, variant.Name)
		}
		if !slices.Equal(names, want) || (err == nil) == (want == nil) {
			t.Errorf("%q: got %v, %v; want %v", selector, names, err, want)
		}
	}
}

func TestTheProjectsCasesAreComplete(t *testing.T) {
	variants, err := Load("../cases")
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range variants {
		if _, err := v.pom(); err != nil {
			t.Errorf("%s: %v", v.Name, err)
		}
		if labelled := v.Error != "" && v.Throws != nil && v.Blame != nil && v.Remedies != nil; v.Summary == "" || !v.Runs() && !labelled {
			t.Errorf("%s needs a summary and, if it fails, error, throws, blame and remedies", v.Name)
		}
	}
}

func FuzzParseCase(f *testing.F) {
	f.Add(twoVariants)
	f.Add(twoVariants + `deps = ["g:a:1:tests provided -*:*"]`)
	f.Add("variant = { a = 1 }")
	f.Fuzz(func(t *testing.T, text string) {
		variants, _ := parseCase("case", text)
		for _, v := range variants {
			if pom, err := v.pom(); err == nil && v.Files == nil && !strings.HasSuffix(pom, "</project>\n") {
				t.Errorf("unfinished POM:\n%s", pom)
			}
		}
	})
}
