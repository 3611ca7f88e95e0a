package conflicts

import "testing"

func TestFingerprintDropsVersionsAndNothingElse(t *testing.T) {
	for _, c := range []struct {
		a, b Finding
		same bool
	}{
		{Finding{Symbol: "g:a:1.0"}, Finding{Symbol: "g:a:2.0-SNAPSHOT"}, true},
		{Finding{Symbol: "g:a:1.0"}, Finding{Symbol: "g:b:1.0"}, false},
		{Finding{Symbol: "lib/flink-s3-fs-1.16.1.jar"}, Finding{Symbol: "lib/flink-s3-fs-1.20.0.jar"}, true},
		{Finding{Symbol: "org.apache.commons.lang3.X"}, Finding{Symbol: "org.apache.commons.lang.X"}, false},
		{Finding{Culprit: Culprit{Archive: "/a/x-1.jar"}}, Finding{Culprit: Culprit{Archive: "/b/x.jar"}}, true},
		{Finding{Culprit: Culprit{Archive: "x-s3-1.jar"}}, Finding{Culprit: Culprit{Archive: "x-s4-1.jar"}}, false},
		{Finding{Message: "job-1.0.jar is older than its POM"}, Finding{Message: "job-1.1.jar is older than its POM"}, true},
		{Finding{Message: "job-1.0.jar is older than its POM"}, Finding{Message: "job-1.0.jar is signed"}, false},
	} {
		if same := c.a.Fingerprint() == c.b.Fingerprint(); same != c.same {
			t.Errorf("%+v and %+v: same is %v", c.a, c.b, same)
		}
	}
}
