package jarscan_test

import (
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"flinkvet/internal/javatest"
	"flinkvet/jarscan"
)

// signedJar returns the files of a JAR that the JDK's jarsigner has signed as ACME, with a key made for the occasion.
func signedJar(t *testing.T) javatest.Files {
	t.Helper()
	path := javatest.Files{}.With("library.txt", "signed").Jar(t, "library.jar")
	store := []string{"-J-XX:TieredStopAtLevel=1", "-keystore", filepath.Join(t.TempDir(), "keys"), "-storepass", "throwaway"}
	for _, command := range [][]string{{"keytool", "-genkeypair", "-keyalg", "EC", "-alias", "acme", "-dname", "CN=test"}, {"jarsigner", path, "acme"}} {
		if output, err := exec.Command(javatest.Tool(t, command[0]), append(store, command[1:]...)...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command[0], err, output)
		}
	}
	jar, err := jarscan.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	files := javatest.Files{}
	for _, entry := range jar.Entries() {
		if files[entry.Name], err = jar.Read(entry); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestStaleSignature(t *testing.T) {
	signed := signedJar(t)
	manifest := string(signed[jarscan.ManifestName])
	shaded := signed.With(jarscan.ManifestName, "Manifest-Version: 1.0\r\nMain-Class: com.shop.Job\r\n\r\n")
	blockless := maps.Clone(shaded)
	delete(blockless, "META-INF/ACME.EC")
	for name, c := range map[string]struct {
		files javatest.Files
		want  string
	}{
		"as signed":                 {signed, ""},
		"with an entry added":       {signed.With(jarscan.ManifestName, manifest+"Name: later.txt\r\nSealed: true\r\n\r\n"), ""},
		"with a main class added":   {signed.With(jarscan.ManifestName, strings.Replace(manifest, "\r\n", "\r\nMain-Class: Job\r\n", 1)), "META-INF/ACME.SF"},
		"under the job's manifest":  {shaded, "META-INF/ACME.SF"},
		"without its block as well": {blockless, ""},
	} {
		if got, stale := jarscan.StaleSignature(jarscan.FromFiles(c.files)); got != c.want || stale != (c.want != "") {
			t.Errorf("%s: got %q, %v; want %q", name, got, stale, c.want)
		}
	}
}
