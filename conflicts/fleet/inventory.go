package fleet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"flinkvet/conflicts"
	"flinkvet/conflicts/analysis"
	"flinkvet/internal/flink"
	"flinkvet/internal/flink/stock"
	"flinkvet/internal/snapshot"
	"flinkvet/jarscan"
)

// Subjects of drift besides JARs and configuration keys.
const (
	flinkRelease = "Flink release"
	javaRelease  = "Java release"
	hadoopPath   = "Hadoop class path"
)

// inventory is what nodes are compared by.
type inventory struct {
	// identity is equal for installations that get the same verdict.
	identity [sha256.Size]byte
	// jars and settings are by subject. A JAR's subject is its path less its version.
	jars, settings map[string]variant
}

// variant is what one node has of a subject. The zero value stands for nothing.
type variant struct {
	label, content string
	// stock is set for what came with the release, and unknown for what could not be read.
	stock, unknown bool
}

var loaderKeys = []string{
	flink.KeyParentFirst, flink.KeyMoreParentFirst, flink.KeyPluginParentFirst, flink.KeyMorePluginPatterns,
	flink.KeyClasspaths, flink.KeyShipFiles, flink.KeyProvidedLib, flink.KeyProvidedUsrlib,
}

func takeInventory(d *flink.Deployment, digests *sync.Map) inventory {
	inst := d.Installation
	digest := func(source jarscan.Source) string {
		if source == nil {
			return ""
		}
		source = jarscan.Stored(source)
		once, _ := digests.LoadOrStore(source, sync.OnceValue(func() string { return snapshot.Digest(source).String() }))
		return once.(func() string)()
	}
	v := inventory{jars: map[string]variant{}, settings: settingsOf(d)}
	identity := sha256.New()
	var hadoop []string
	for jar := range inst.Jars() {
		content := ""
		if jar.Role != flink.RoleOpt { // It is on no class path, and is opened only for advice.
			content = digest(jar.Source)
		}
		fmt.Fprintf(identity, "%q %s\n", jar.Name, content)
		switch {
		case jar.Role == flink.RoleHadoop && strings.HasSuffix(jar.Name, ".jar"):
			hadoop = append(hadoop, content)
		case jar.Role != flink.RoleHadoop && jar.Role != flink.RoleOpt:
			v.add(jar.Name, variant{path.Base(jar.Name), content, jar.Trusted, false})
		}
	}
	for _, jar := range inst.Unreadable {
		if jar.Role != flink.RoleHadoop && jar.Role != flink.RoleOpt {
			v.add(jar.Name, variant{label: path.Base(jar.Name), content: "damaged", unknown: !jar.Damaged})
		}
	}
	slices.Sort(hadoop)
	v.settings[hadoopPath] = variant{label: fmt.Sprint(len(hadoop), " JARs"), content: strings.Join(hadoop, ""), unknown: inst.Hadoop == nil}
	for _, plugin := range inst.Plugins {
		fmt.Fprintf(identity, "%q\n", plugin.Name)
	}
	fmt.Fprintln(identity, v.settings, inst.Unreadable, inst.Locale, digest(inst.JDK.Classes), startUp(inst.Config))
	v.identity = [sha256.Size]byte(identity.Sum(nil))
	return v
}

func (v inventory) add(name string, jar variant) {
	subject := subjectOf(name)
	if other, twice := v.jars[subject]; twice {
		jar = variant{other.label + " and " + jar.label, other.content + jar.content, other.stock && jar.stock, other.unknown || jar.unknown}
	}
	v.jars[subject] = jar
}

// subjectOf returns a JAR's path with * for its version.
func subjectOf(name string) string {
	folder, file := path.Split(name)
	if artifact := conflicts.ArchiveIdentity(file); strings.HasPrefix(file, artifact+"-") {
		return folder + artifact + "-*.jar"
	}
	return name
}

func settingsOf(d *flink.Deployment) map[string]variant {
	inst := d.Installation
	config := inst.Config.With(d.Submission.Properties)
	settings := map[string]variant{
		flinkRelease:            {label: inst.Version.String()},
		javaRelease:             {label: strconv.Itoa(inst.JDK.Release), unknown: inst.JDK.Release == 0},
		flink.KeyTarget:         {label: string(d.Target)},
		flink.KeyResolveOrder:   {label: config.ResolveOrder()},
		flink.KeyIncludeUserJar: {label: config.Inclusion()},
	}
	for _, key := range loaderKeys {
		items := config.List(key)
		if flink.NamesLocations(key) {
			items = flink.WithoutCredentials(items)
		}
		settings[key] = variant{label: cmp.Or(strings.Join(items, ";"), "not set")}
	}
	return settings
}

// startUp returns the other settings that bear on an audit, with their places. Host names and the like do not.
func startUp(config flink.Config) []string {
	var settings []string
	add := func(key, value string) {
		file, line := config.Where(key)
		settings = append(settings, fmt.Sprintf("%s %q %q %d", key, value, file, line))
	}
	for _, key := range slices.Concat(stock.HighAvailabilityKeys, stock.JavaOptionKeys, []string{stock.FallbackKey, stock.TokensKey}) {
		add(key, config.Get(key))
	}
	for _, key := range config.Keys() {
		if strings.HasPrefix(key, stock.TokenProviderKeys) && strings.HasSuffix(key, ".enabled") {
			add(key, config.Get(key))
		}
	}
	for _, key := range stock.PathKeys {
		value := config.Get(key.Key)
		add(key.Key, fmt.Sprint(value != "", analysis.SchemeOf(value))) // A local path still overrules an older key.
	}
	return settings
}
