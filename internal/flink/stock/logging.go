package stock

import (
	"flinkvet/internal/flink"
	"flinkvet/jarscan/classfile"
)

// LoggingPackages start the names of the logging libraries, which a job shares with the cluster.
var LoggingPackages = flink.LoggingPackages()

// Classes by which the logging set-up shows.
const (
	SLF4JBinding   = "org/slf4j/impl/StaticLoggerBinder"
	SLF4JToLog4j   = "org/apache/logging/slf4j/Log4jLoggerFactory"
	Log4jToSLF4J   = "org/apache/logging/slf4j/SLF4JLoggerContext"
	LogbackContext = "ch/qos/logback/classic/LoggerContext"
)

// StartsSpringBoot reports whether a method sets up Spring Boot's logging, which picks its back end by the classes that it finds.
func StartsSpringBoot(method classfile.Symbol) bool {
	return method.Class == "org/springframework/boot/SpringApplication" && method.Name == "run"
}
