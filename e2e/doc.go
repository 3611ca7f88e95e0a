// Package e2e marks flinkvet against what real Flink clusters did with the jobs in cases/.
// Its tests need the build tag e2e, and those that boot a cluster also the tag clusters.
package e2e
