package edit_test

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"flinkvet/pom"
	"flinkvet/pom/edit"
	. "flinkvet/pom/internal/pomtest" //nolint:revive // A vocabulary for writing POMs.
)

func TestMain(m *testing.M) {
	// A fixed seed, which the command line can override.
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.nofailfile", "true") != nil {
		os.Exit(2)
	}
	os.Exit(m.Run())
}

// additions only insert into the POM of the property test.
func additions() []edit.Edit {
	return edits(
		edit.SetScope{Artifact: Artifact("x:a"), Scope: pom.Provided},
		edit.Declare{Artifact: Artifact("y:new:1")},
		edit.SetVersion{Artifact: Artifact("x:lib:2")},
		edit.Exclude{Artifact: Artifact("x:lib")},
		edit.Relocate{Pattern: "a", ShadedPattern: "订单.a"},
		edit.SetMainClass{Class: "Main"},
		edit.SetCompilerRelease{Release: 11},
		edit.DropSignatures{},
	)
}

type charset struct {
	label, words string
	encoding     encoding.Encoding
}

func charsets() []charset {
	return []charset{
		{"UTF-8", "订单", unicode.UTF8}, {"UTF-8", "订单", unicode.UTF8BOM}, {"GBK", "訂單乗", simplifiedchinese.GBK}, {"ISO-8859-1", "Søren", charmap.ISO8859_1},
		{"UTF-16", "订单😀", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}, {"UTF-16", "上", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
	}
}

func (c charset) declaration() string { return `<?xml version="1.0" encoding="` + c.label + `"?>` }

// randomLayout saves a POM with any indentation, line ends, comments and encoding.
func randomLayout(t *rapid.T, xml string) (text string, in charset) {
	in = rapid.SampledFrom(charsets()).Draw(t, "charset")
	end := rapid.SampledFrom([]string{"\n", "\r\n", ""}).Draw(t, "line end")
	step := rapid.SampledFrom([]string{"", "  ", "    ", "\t"}).Draw(t, "indentation")
	asides := rapid.SampledFrom([]string{"", "", "", " ", end, " <!-- " + in.words + " -->", end + "<!-- <dependency>" + end + "</dependency> -->"})
	text = in.declaration()
	depth := 0
	for tag := range strings.SplitSeq(strings.ReplaceAll(xml, "><", ">\x00<"), "\x00") {
		if strings.HasPrefix(tag, "</") {
			depth--
		}
		text += asides.Draw(t, "aside") + end + strings.Repeat(step, depth) + tag
		if !strings.Contains(tag, "</") {
			depth++
		}
	}
	return text + asides.Draw(t, "tail"), in
}

func TestBytesOutsideAnEditDoNotChange(t *testing.T) {
	w := workspace(t)
	path := w.Write("pom.xml", Project("x:job:1"))
	base := target(t, w, "")
	rapid.Check(t, func(t *rapid.T) {
		build := rapid.SampledFrom([]string{"", Plugins(), Plugins(Shade())}).Draw(t, "build")
		text, in := randomLayout(t, Project("x:job:1", Tag("properties/v", "OLD"), Deps("x:a:1", "x:b:1", "z:z:${v}"), build))
		encode := func(text string) []byte { return must(in.encoding.NewEncoder().Bytes([]byte(text)))(t) }
		change := func(before []byte, list ...edit.Edit) map[string][]byte {
			return must(edit.Target{Resolver: base.Resolver.WithOverlay(map[string][]byte{path: before}), POM: path}.Apply(list...))(t).Files
		}
		before := encode(text)
		if got := change(before, edit.SetVersion{Artifact: Artifact("z:z:2")})[path]; !bytes.Equal(got, encode(strings.Replace(text, "OLD", "2", 1))) {
			t.Fatalf("more than the value changed:\n%s", got)
		}
		chosen := rapid.SliceOfN(rapid.SampledFrom(additions()), 1, 4).Draw(t, "edits")
		after := change(before, chosen...)[path]
		if !isSubsequence(before, after) {
			t.Fatalf("old bytes were lost:\n%s", after)
		}
		edited := must(pom.Parse(path, after))(t).Text
		if strings.Contains(text, "\r\n") && strings.Count(edited, "\n") != strings.Count(edited, "\r\n") {
			t.Fatalf("line ends are mixed:\n%q", edited)
		}
		if again := change(after, chosen...); len(again) > 0 {
			t.Fatalf("a second run changes the POM to:\n%s", again[path])
		}
	})
}

func must[T any](value T, err error) func(*rapid.T) T {
	return func(t *rapid.T) T {
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func isSubsequence(part, whole []byte) bool {
	for _, b := range whole {
		part = bytes.TrimPrefix(part, []byte{b})
	}
	return len(part) == 0
}

func FuzzApply(f *testing.F) {
	w := workspace(f)
	path := w.Write("pom.xml", Project("x:job:1"))
	base := target(f, w, "")
	all := append(additions(), edit.UseShade{}, edit.Bundle{Artifact: Artifact("x:a")}, edit.Remove{Artifact: Artifact("x:a")},
		edit.Replace{Old: Artifact("x:a"), New: Artifact("x:c:1")}, edit.MoveBefore{Artifact: Artifact("x:b"), Other: Artifact("x:a")})
	for i := range all {
		for _, seed := range []string{indented, "<project/>", Project("x:job:1", Tag("packaging", "pom")), Project("x:job:1", Parent("x:company:1"), Deps("x:a:1", "x:b:1"))} {
			f.Add([]byte(seed), uint(i))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, choice uint) {
		change, err := edit.Target{Resolver: base.Resolver.WithOverlay(map[string][]byte{path: data}), POM: path}.Apply(all[choice%uint(len(all))])
		if err != nil {
			return
		}
		for changed, data := range change.Files {
			Equal(t, changed, path)
			_, err := pom.Parse(path, data)
			Check(t, err)
		}
	})
}
