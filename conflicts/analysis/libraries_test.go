package analysis

import (
	"strings"
	"testing"

	"flinkvet/pom"
)

func TestOfTwoModulesTheOneNamedAfterTheDeeperPackageIsMoreLike(t *testing.T) {
	like := func(artifact string) int {
		return likeness(strings.Split("com/acme/cdc/debezium/table", "/"), pom.Coordinates{Group: "com.acme", Artifact: artifact})
	}
	if base, own := like("acme2-cdc-base"), like("acme2-connector-debezium"); base == 0 || own <= base {
		t.Errorf("%d for the base and %d for the connector", base, own)
	}
}

func TestAReleaseInAnArtifactsNameDoesNotCountAgainstIt(t *testing.T) {
	like := func(artifact string) int {
		return likeness(strings.Split("org/lake/flink", "/"), pom.Coordinates{Group: "org.lake", Artifact: artifact})
	}
	if own, other := like("lake-flink-1.20"), like("lake-flink-cdc"); own <= other {
		t.Errorf("%d for the build for a release and %d for another module", own, other)
	}
}
