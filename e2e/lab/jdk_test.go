package lab

import "testing"

// conda-forge's JDK 8 and 11 have no release file.
func TestACachedJDKIsUsedAsItIs(t *testing.T) {
	l := Lab{Cache: t.TempDir()}
	if err := writeFiles(l.Cache, map[string]string{"locks/.keep": "", "jdk/98/bin/java": "", "jdk/99/bin/java": "", "jdk/99/lib/jvm/bin/java": ""}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "")
	for release, want := range map[int]string{98: l.path("jdk", "98"), 99: l.path("jdk", "99", "lib", "jvm")} {
		if got, err := l.JavaHome(t.Context(), release); got != want {
			t.Errorf("got %q, %v; want %s", got, err, want)
		}
	}
}
