package stock

import (
	"strings"

	"flinkvet/internal/link"
)

// removedModules maps the packages that left the JDK in Java 11 (JEP 320) to the artifacts that now hold them.
var removedModules = []struct {
	prefixes, artifacts []string
}{
	{[]string{"javax/xml/bind/", "com/sun/xml/internal/bind/"}, []string{"javax.xml.bind:jaxb-api:2.3.1", "org.glassfish.jaxb:jaxb-runtime:2.3.9"}},
	{[]string{"javax/activation/"}, []string{"com.sun.activation:javax.activation:1.2.0"}},
	{[]string{"javax/xml/ws/", "javax/jws/", "javax/xml/soap/"}, []string{"javax.xml.ws:jaxws-api:2.3.1"}},
	{[]string{"javax/annotation/Post", "javax/annotation/Pre", "javax/annotation/Resource", "javax/annotation/Generated"}, []string{"javax.annotation:javax.annotation-api:1.3.2"}},
	{[]string{"javax/transaction/Transaction", "javax/transaction/InvalidTransaction"}, []string{"javax.transaction:javax.transaction-api:1.3"}},
}

// LeftTheJDK returns the artifacts that replace a class which Java 8 had and Java 11 lacks.
func LeftTheJDK(class string) []string {
	for _, module := range removedModules {
		if link.HasPrefix(class, module.prefixes) {
			return module.artifacts
		}
	}
	return nil
}

// JDKOnly holds the prefixes of classes that only a JDK can supply.
var JDKOnly = []string{"java/", "jdk/", "sun/"}

// Hadoop starts the names of the classes that HADOOP_CLASSPATH supplies.
const Hadoop = "org/apache/hadoop/"

// IsHadoopCore reports whether a class is Hadoop's own, rather than that of a project which shares its package.
func IsHadoopCore(class string) bool {
	return strings.HasPrefix(class, Hadoop) && !link.HasPrefix(class[len(Hadoop):], []string{"hive/", "hbase/", "ozone/", "shaded/"})
}

// ModuleOf returns the module of the JDK-internal classes that libraries are known to use.
func ModuleOf(class string) string {
	for prefix, module := range map[string]string{
		"sun/security/krb5/": "java.security.jgss", "sun/security/jgss/": "java.security.jgss", "com/sun/org/apache/x": "java.xml",
		"sun/management/": "java.management", "com/sun/jmx/": "java.management", "com/sun/jndi/": "java.naming", "com/sun/tools/javac/": "jdk.compiler",
	} {
		if strings.HasPrefix(class, prefix) {
			return module
		}
	}
	return "java.base"
}
