package pom

import (
	"strings"

	"deps.dev/util/semver"
)

// CompareVersions orders two versions as Maven does, returning -1, 0 or 1.
func CompareVersions(a, b string) int { return semver.Maven.Compare(a, b) }

// IsRange reports whether a version is a range, such as "[1.3,2)".
func IsRange(version string) bool {
	return strings.HasPrefix(version, "[") || strings.HasPrefix(version, "(")
}

const releaseVersion, latestVersion = "RELEASE", "LATEST"

// IsFloating reports whether a version stands for the newest one. Unlike a range, it binds no other request.
func IsFloating(version string) bool { return version == releaseVersion || version == latestVersion }

// InRange reports whether version lies in a range or a union of ranges, such as "(,1.0],[1.2,)".
func InRange(version, ranges string) bool {
	for IsRange(ranges) {
		end := strings.IndexAny(ranges, "])")
		if end < 0 {
			return false
		}
		low, high, interval := strings.Cut(ranges[1:end], ",")
		if !interval {
			high = low
		}
		if withinBound(version, low, 1, ranges[0] == '[') && withinBound(version, high, -1, ranges[end] == ']') {
			return true
		}
		ranges = strings.TrimLeft(ranges[end+1:], ", ")
	}
	return false
}

func withinBound(version, bound string, side int, inclusive bool) bool {
	if bound = strings.TrimSpace(bound); bound == "" {
		return true
	}
	order := CompareVersions(version, bound)
	return order*side > 0 || order == 0 && inclusive
}
