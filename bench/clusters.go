package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/mod/semver"

	"flinkvet/e2e/lab"
)

const (
	stock   = "stock"
	crowded = "crowded"
)

//go:embed connectors.toml
var connectorLists string

// install returns an installation. The lab lays it out, and keeps it, as a variant whose job is empty.
func (b *bench) install(ctx context.Context, kind, flink string, java int) (lab.Layout, error) {
	setup := lab.Setup{Flink: flink, Java: java, Target: "session", Packaging: "thin", Release: 8, JobName: "job"}
	if kind == crowded {
		bundles, err := connectors(flink)
		if err != nil {
			return lab.Layout{}, err
		}
		setup.Hadoop, setup.Add = true, map[string][]string{"lib": bundles}
	}
	return b.lab.Build(ctx, lab.Variant{Name: fmt.Sprintf("bench-%s-%s-java%d", kind, flink, java), Setup: setup})
}

func connectors(flink string) ([]string, error) {
	var lists map[string][]string
	if _, err := toml.Decode(connectorLists, &lists); err != nil {
		return nil, err
	}
	bundles, listed := lists[strings.TrimPrefix(semver.MajorMinor("v"+flink), "v")]
	if !listed {
		return nil, fmt.Errorf("bench/connectors.toml lists nothing for Flink %s", flink)
	}
	return bundles, nil
}

// classPath lists the cluster's JARs in Flink's order: lib/ by name, flink-dist, then Hadoop.
func classPath(cluster lab.Layout) ([]string, error) {
	lib, err := jarsIn(filepath.Join(cluster.FlinkHome(), "lib"))
	if err != nil {
		return nil, err
	}
	var jars, last []string
	for _, jar := range lib {
		if strings.HasPrefix(filepath.Base(jar), "flink-dist") {
			last = append(last, jar)
		} else {
			jars = append(jars, jar)
		}
	}
	for _, entry := range filepath.SplitList(cluster.HadoopClasspath) {
		if filepath.Base(entry) != "*" {
			continue
		}
		hadoop, err := jarsIn(filepath.Dir(entry))
		if err != nil {
			return nil, err
		}
		last = append(last, hadoop...)
	}
	return slices.Concat(jars, last), nil
}

func jarsIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var jars []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".jar" {
			jars = append(jars, filepath.Join(dir, entry.Name()))
		}
	}
	return jars, err
}
