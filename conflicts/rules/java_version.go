package rules

import (
	"fmt"

	"flinkvet/conflicts/analysis"
	"flinkvet/internal/link"
)

var javaVersion = Rule{
	ID:    "java-version",
	Title: "Code needs another Java than the cluster has",
	Explanation: "A class file is too new for the cluster's Java, or it uses a class or method that this Java lacks. Compiling on a new JDK with `source` and `target` " +
		"but no `release` gives the second kind. JAXB and its neighbours left the JDK in 11, and JDK-internal packages are closed from 16.",
	Exceptions: []string{
		"java.lang.UnsupportedClassVersionError", "java.lang.NoSuchMethodError: java.nio.ByteBuffer.flip()",
		"java.lang.NoClassDefFoundError: javax/xml/bind/", "java.lang.IllegalAccessError: … does not export",
	},
	Cures:  "Set `maven.compiler.release` to the cluster's Java, use a release of the library that supports it, or add the module that left the JDK as a dependency.",
	Claims: func(c *analysis.Cause) bool { return c.Blame == analysis.OtherJava },
	Words: func(f *analysis.Facts, c *analysis.Cause) string {
		release := f.Installation().JDK.Release
		switch {
		case c.Kind == link.TooNew:
			return fmt.Sprintf("%s is compiled for Java %d, but the cluster runs Java %d", c.Culprit, c.Target.Release(), release)
		case c.Kind == link.Incompatible:
			return fmt.Sprintf("%s uses %s in a way that Java %d does not allow", c.User, link.Describe(c.Symbol), release)
		}
		return fmt.Sprintf("%s uses %s, which Java %d lacks", c.User, link.Describe(c.Symbol), release)
	},
}
