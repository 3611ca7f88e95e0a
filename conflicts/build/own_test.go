package build_test

import (
	"testing"

	"flinkvet/conflicts/build"
)

func TestOwnCodeWithoutAPOM(t *testing.T) {
	var unknown *build.Build
	for _, c := range []struct {
		entry, class string
		want         bool
	}{
		{"com/shop/orders/Job", "com/shop/orders/Job$1", true},
		{"com/shop/orders/Job", "com/shop/common/Money", true},
		{"com/shop/orders/Job", "com/shopify/Client", false},
		{"com/shop/orders/Job", "com/shop/shaded/guava/Strings", false},
		{"com/shop/orders/Job", "com/shop/libs/org/json/Parser", false},
		{"com/shop/orders/Job", "com/shop/ShadowOrder", true},
		{"io/github/ada/Job", "io/github/ada/model/Order", true},
		{"io/github/ada/Job", "io/github/resilience4j/Retry", false},
		{"com/alibaba/orders/Job", "com/alibaba/fastjson/JSON", false},
		{"org/apache/flink/Job", "org/apache/flink/Helper", true},
		{"org/apache/flink/Job", "org/apache/flink/connector/kafka/KafkaSource", false},
		{"Job", "Helper", true},
		{"Job", "com/google/gson/Gson", false},
	} {
		if got := unknown.OwnCode(c.entry)(c.class); got != c.want {
			t.Errorf("with the entry class %s, OwnCode(%s) = %v", c.entry, c.class, got)
		}
	}
}
