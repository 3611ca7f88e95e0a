package flink

import "strings"

// What is known of the cluster's JVMs from outside its configuration file is kept under keys, so that a snapshot has it too.
const (
	// KeyOuterJavaOptions holds the JVM options that come from the environment or from the Kubernetes Operator.
	KeyOuterJavaOptions = "flinkvet.java.opts"
	keyJavaGuessed      = "flinkvet.java.guessed"
)

// javaOptionVariables reach a JVM that Flink's scripts start.
var javaOptionVariables = []string{"FLINK_ENV_JAVA_OPTS", "JVM_ARGS", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"}

// From 1.18 the operator's default configuration opens what Flink's own does.
const (
	sinceOperatorOptions = "1.18"
	operatorOptions      = "--add-exports=java.base/sun.net.util=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED"
)

// JavaIsGuessed reports whether the JDK is merely the one that was found on the machine.
func (c Config) JavaIsGuessed() bool { return c.Get(keyJavaGuessed) != "" }

// WithMachine returns a configuration that was read with these options, with what the machine and its environment add.
func (c Config) WithMachine(o Options) Config {
	values := map[string]string{}
	if o.JavaHome == "" && o.Java == 0 && !isDir(o.hostPath(c, keyJavaHome)) {
		values[keyJavaGuessed] = "true"
	}
	var options []string
	for _, name := range javaOptionVariables {
		options = append(options, strings.Fields(o.getenv(name))...)
	}
	if options != nil {
		values[KeyOuterJavaOptions] = strings.Join(options, " ")
	}
	return c.With(values)
}

// WithRequest returns a configuration with what the options themselves say of the JVMs.
func (c Config) WithRequest(o Options) Config {
	values := map[string]string{}
	if c.JavaIsGuessed() && (o.JavaHome != "" || o.Java != 0) {
		values[keyJavaGuessed] = ""
	}
	if o.SkipConfigFile && c.version.behavesLike(sinceOperatorOptions) {
		values[KeyOuterJavaOptions] = operatorOptions
	}
	return c.With(values)
}
