package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"
)

func largeJarFolders(s *site) {
	s.fill("many", 100_001)
	for _, folder := range []string{"flink/lib", "flink/usrlib", "flink/opt", "flink/plugins/p"} {
		s.refuses(fmt.Sprintf("mkdir -p %s; mv many %[1]s; flinkvet audit; status=$?; mv %[1]s/many .; exit $status", folder), folder+": more than 100000 files")
	}
}

func (s *site) refusesConfiguration(text, cause string) {
	s.Helper()
	s.write("flink/conf/config.yaml", text)
	s.refuses("flinkvet audit", cause)
}

func largeConfigurations(s *site) {
	s.refusesConfiguration(strings.Repeat("#", 4<<20+1), "config.yaml: larger than the limit of 4 MiB")
	s.refusesConfiguration(numbered(100_001, "a{n}: b\n"), "100000 values")
	s.refusesConfiguration("a: ["+strings.Repeat("b,", 100_001)+"]", "100000 values")
	s.refusesConfiguration("a0: &a0 {x: y}\n"+numbered(40, "a{next}: &a{next} {l: *a{n}, r: *a{n}}\n"), "100000 values")
	s.refusesConfiguration(strings.Repeat("{a: ", 70)+strings.Repeat("}", 70), "64 levels")
	s.refuses("ln -s /dev/zero flink/conf/flink-conf.yaml; flinkvet audit", "flink-conf.yaml: larger than the limit of 4 MiB")
}

func cycleOfAliases(s *site) { s.refusesConfiguration("a: &a {b: *a}", "64 levels") }

func cyclesOfLinks(s *site) {
	s.must(os.Symlink("loop.jar", s.path("flink/lib/loop.jar")))
	s.must(os.Symlink(".", s.path("flink/lib/here")))
	s.passes("flinkvet audit", "not checked: jar lib/loop.jar: too many levels of symbolic links")
	s.refuses("flinkvet check flink/lib/loop.jar", "too many levels of symbolic links")
	s.refuses("flinkvet snapshot --java 8 -o flink/lib/loop.jar", "symbolic links")
}

// largeSnapshots leaves the limit on a JAR's entries to the snapshot package, which alone can write such a file.
func largeSnapshots(s *site) {
	header := []byte("\x89flinkvet\r\n\x1a\n\x01\x00\x00\x00")
	s.writeSparse("file.flinkvet", header, 2<<30, nil)
	s.refuses("flinkvet audit file.flinkvet", "limit of 2 GiB")
	for _, sizes := range [][]uint32{{1, 128<<20 + 1}, {1 << 30, 1}} {
		trailer, err := binary.Append(nil, binary.LittleEndian, append(sizes, 0))
		s.must(err)
		s.writeSparse("part.flinkvet", header, int64(sizes[0]), trailer)
		s.refuses("flinkvet audit part.flinkvet", "limit of 128 MiB")
	}
}

// writeTar writes files that are empty, but for the last, which holds as many zeros as its header says.
func (s *site) writeTar(name string, headers ...tar.Header) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, header := range headers {
		s.must(writer.WriteHeader(&header))
	}
	const padding = 3 * 512
	s.writeSparse(name, archive.Bytes(), headers[len(headers)-1].Size/512*512+padding, nil)
}

func largeArchives(s *site) {
	for cause, header := range map[string]tar.Header{
		"limit of 64 GiB":      {Name: "data", Size: 65 << 30},
		"limit of 16 GiB":      {Name: dist, Size: 17 << 30},
		"limit of 16 MiB":      {Name: "manifest.json", Size: 1 << 30},
		"more than 4096 bytes": {Name: strings.Repeat("a", 4097)},
	} {
		s.writeTar("one.tar", header)
		s.refuses("flinkvet audit one.tar", cause)
	}
	// The folders on a file's path count too, and cost the most memory.
	var deep []tar.Header
	for i := range 200 {
		deep = append(deep, tar.Header{Name: fmt.Sprint(i, strings.Repeat("/a", 2000))})
	}
	s.writeTar("many.tar", deep...)
	s.refuses("flinkvet audit many.tar", "250000 folders")

	var entry, thousand bytes.Buffer
	s.must(tar.NewWriter(&entry).WriteHeader(&tar.Header{Name: "usr/a"}))
	compressor := gzip.NewWriter(&thousand)
	_, err := compressor.Write(bytes.Repeat(entry.Bytes(), 1000))
	s.must(errors.Join(err, compressor.Close()))
	s.write("many.tgz", strings.Repeat(thousand.String(), 1001))
	s.refuses("flinkvet audit many.tgz", "limit of 1000000 entries")
}
