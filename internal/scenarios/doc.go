// Package scenarios has no code of its own. Its tests run flinkvet on the scenarios under the repository's testdata/,
// whose README describes them.
package scenarios
