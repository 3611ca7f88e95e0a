package analysis_test

import (
	"strings"
	"testing"

	"flinkvet/conflicts/analysis"
	"flinkvet/pom"
)

func TestLibraryPackage(t *testing.T) {
	for class, want := range map[string]string{
		"com/google/common/collect/ImmutableList":         "com/google/common",
		"com/fasterxml/jackson/databind/node/ObjectNode":  "com/fasterxml/jackson/databind",
		"com/github/benmanes/caffeine/cache/Caffeine":     "com/github/benmanes/caffeine",
		"org/apache/kafka/clients/producer/Producer":      "org/apache/kafka",
		"org/apache/commons/lang3/time/DateUtils":         "org/apache/commons/lang3",
		"org/apache/flink/connector/kafka/source/Offsets": "org/apache/flink/connector/kafka",
		"org/apache/flink/util/Collector":                 "org/apache/flink/util",
		"org/postgresql/jdbc/PgConnection":                "org/postgresql",
		"io/netty/buffer/ByteBuf":                         "io/netty",
		"io/github/resilience4j/retry/Retry":              "io/github/resilience4j",
		"software/amazon/awssdk/services/s3/S3Client":     "software/amazon/awssdk",
		"okhttp3/internal/Util":                           "okhttp3",
		"javax/servlet/http/HttpServlet":                  "javax/servlet",
		"redis/clients/jedis/Jedis":                       "redis",
		"org/Lone":                                        "org",
		"Unpackaged":                                      "",
	} {
		if got := analysis.LibraryPackage(class); got != want {
			t.Errorf("LibraryPackage(%s) = %q, want %q", class, got, want)
		}
	}
}

func TestResembles(t *testing.T) {
	for _, c := range []struct {
		class, artifact string
		want            bool
	}{
		{"org/apache/kafka/clients/producer/Producer", "org.apache.kafka:kafka-clients", true},
		{"com/google/common/base/Strings", "com.google.guava:guava", true},
		{"org/apache/commons/lang3/StringUtils", "org.apache.commons:commons-lang3", true},
		{"org/apache/commons/lang3/StringUtils", "org.apache.commons:commons-text", false},
		{"org/apache/flink/connector/kafka/KafkaSource", "org.apache.flink:flink-connector-kafka_2.12", true},
		{"org/apache/flink/connector/kafka/KafkaSource", "org.apache.flink:flink-json", false},
		{"com/google/gson/Gson", "com.google.guava:guava", false},
	} {
		group, artifact, _ := strings.Cut(c.artifact, ":")
		if got := analysis.Resembles(c.class, pom.Coordinates{Group: group, Artifact: artifact}); got != c.want {
			t.Errorf("Resembles(%s, %s) = %v", c.class, c.artifact, got)
		}
	}
}

func TestSchemeOf(t *testing.T) {
	for text, want := range map[string]string{
		"oss://bucket/orders":     "oss",
		"S3A://key:secret@bucket": "s3a",
		"hdfs:///checkpoints":     "hdfs",
		"hdfs:/checkpoints":       "hdfs",
		"file:///tmp/orders":      "",
		"/tmp/orders":             "",
		"C:/orders":               "",
		"localhost:9092":          "",
		"jdbc:mysql://db/shop":    "",
		"writing to s3://bucket":  "",
		"%s://bucket":             "",
		"\x01://bucket":           "",
		"://bucket":               "",
	} {
		if got := analysis.SchemeOf(text); got != want {
			t.Errorf("SchemeOf(%q) = %q, want %q", text, got, want)
		}
	}
}
