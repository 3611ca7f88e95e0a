package flink

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"flinkvet/internal/link"
)

// DeployOptions says where to find what a submission names.
type DeployOptions struct {
	// Copies maps a remote folder or file, such as hdfs:///flink/lib, to a local copy of it.
	Copies map[string]string
}

// Deploy opens the files that a submission and the configuration name. What is not on this machine becomes Unseen.
func Deploy(inst *Installation, s Submission, o DeployOptions) (*Deployment, error) {
	if s.yarnLine != nil && inst.Config.Get(KeyTarget) != "" {
		s = s.overruled()
	}
	d := &Deployment{Installation: inst, Submission: s, Target: s.Target, containerPaths: map[string]string{}}
	if err := d.settleTarget(); err != nil {
		return nil, err
	}
	if err := d.checkSettings(); err != nil {
		return nil, err
	}
	l := &locator{DeployOptions: o, d: d, files: newOpener(nil, inst.JDK.Release), jars: map[Jar]*Jar{}}
	config := d.clientConfig()
	d.Configured = l.classpath(config.List(KeyClasspaths))
	for i := range d.Unseen {
		d.Unseen[i].configured = true
	}
	d.Classpath = l.classpath(s.Classpaths)
	d.Added = l.classpath(s.Jars)
	for _, folder := range s.Libraries {
		for _, found := range l.tree(folder, RoleClasspath) {
			if strings.Count(found.path, "/") <= 1 {
				d.Added = append(d.Added, found.jar)
			}
		}
	}
	if d.Target.Application() && !d.Target.OnYarn() && inst.Version.behavesLike(sinceFetchedJars) {
		d.Added = append(d.Added, l.classpath(slices.Concat(s.Artifacts, config.List(KeyArtifacts)))...)
	}
	if d.Target.OnYarn() {
		l.ship(d.clusterConfig())
	}
	return d, nil
}

func (d *Deployment) settleTarget() error {
	if d.Target == "" {
		d.Target = Session
		if text := d.clientConfig().Get(KeyTarget); text != "" {
			var err error
			if d.Target, err = ParseTarget(text); err != nil {
				return fmt.Errorf("%s: %w", d.clientConfig().describe(KeyTarget), err)
			}
		}
	}
	if version := d.Installation.Version; d.Target == YarnPerJob && version.AtLeast(sinceNoPerJob) {
		return fmt.Errorf("the target %s is gone from Flink %s: use %s", YarnPerJob, version, YarnApplication)
	}
	return nil
}

// checkSettings refuses the values that Flink refuses, since no loaders follow from them.
func (d *Deployment) checkSettings() error {
	check := func(config Config, key string, allowed ...string) error {
		value := config.Get(key)
		if value == "" || slices.ContainsFunc(allowed, func(a string) bool { return strings.EqualFold(a, value) }) {
			return nil
		}
		return fmt.Errorf("%s is %q, which Flink refuses: use %s", config.describe(key), value, strings.Join(allowed, " or "))
	}
	if err := check(d.clientConfig(), KeyResolveOrder, childFirst, parentFirst); err != nil || !d.Target.OnYarn() {
		return err
	}
	return check(d.clusterConfig(), KeyIncludeUserJar, includeByName, includeFirst, includeLast, includeDisabled)
}

// describe names a key, and the place that sets it.
func (c Config) describe(key string) string {
	if file, line := c.Where(key); file != "" {
		return fmt.Sprintf("%s:%d: %s", file, line, key)
	}
	return key
}

func (d *Deployment) clientConfig() Config {
	config := d.Installation.Config
	config.version = d.Installation.Version
	return config.With(d.Submission.Properties)
}

func (d *Deployment) clusterConfig() Config {
	if d.Target.Shared() {
		return d.Installation.Config
	}
	return d.clientConfig()
}

// ship finds what YARN puts into the containers besides the local installation.
func (l *locator) ship(config Config) {
	d := l.d
	for _, location := range config.List(KeyShipFiles) {
		for _, found := range l.tree(location, RoleShipped) {
			if !isDist(found.path) {
				d.Shipped = append(d.Shipped, found.jar)
				d.containerPaths[found.jar.Name] = found.path
			}
		}
	}
	if folders := config.List(KeyProvidedLib); len(folders) > 0 {
		l.provide(folders)
	}
	if folder := config.Get(KeyProvidedUsrlib); folder != "" && d.Installation.Version.behavesLike(sinceProvidedUsrlib) {
		d.providedUsrlib = []*Jar{}
		for _, found := range l.tree(folder, RoleUsrlib) {
			d.providedUsrlib = append(d.providedUsrlib, found.jar)
			d.containerPaths[found.jar.Name] = found.path
		}
	}
}

// provide builds the cluster's installation from yarn.provided.lib.dirs. While a folder is unseen and the others
// hold no flink-dist, the local installation stands in for it, since it must be of the same release.
func (l *locator) provide(folders []string) {
	d, unseenBefore := l.d, len(l.d.Unseen)
	var jars, fresh []*Jar
	for _, folder := range folders {
		for _, found := range l.tree(folder, RoleLib) {
			// Only plugins/ at the container's root is searched, but any folder of that name stays off the class path.
			isPlugin := strings.HasPrefix(found.path, "plugins/")
			if !isPlugin && (strings.Contains("/"+path.Dir(found.path)+"/", "/plugins/") || strings.Contains(folder, "/plugins/")) {
				continue
			}
			jar := &Jar{Name: found.jar.Name, Role: RoleLib, Source: found.jar.Source}
			if isPlugin {
				jar.Name, jar.Role = found.path, RolePlugin
			} else if !strings.HasPrefix(jar.Name, "lib/") {
				jar.Name = path.Join("lib", strings.TrimPrefix(found.path, "lib/"))
			}
			if jar.Name == found.jar.Name && jar.Role == found.jar.Role && found.installed {
				jar = found.jar
			} else {
				fresh = append(fresh, jar)
			}
			jars = append(jars, jar)
			d.containerPaths[jar.Name] = found.path
		}
	}
	if len(jars) == 0 {
		return
	}
	base := *d.Installation
	if len(d.Unseen) == unseenBefore || slices.ContainsFunc(jars, func(jar *Jar) bool { return isDist(jar.Name) }) {
		base.Lib, base.Plugins, base.Loose, base.Assumed = nil, nil, nil, false
		base.Unreadable = slices.DeleteFunc(slices.Clone(base.Unreadable), func(u Unreadable) bool { return u.Role == RoleLib || u.Role == RolePlugin })
	}
	d.Provided = base.With(jars...)
	for _, jar := range fresh {
		jar.Trusted = d.Provided.Trusts(jar)
	}
}

func (d *Deployment) hasUnseen(roles ...link.Role) bool {
	return slices.ContainsFunc(d.Unseen, func(u Unseen) bool { return slices.Contains(roles, u.Role) })
}
