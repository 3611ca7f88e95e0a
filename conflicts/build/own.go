package build

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flinkvet/jarscan"
	"flinkvet/jarscan/classfile"
)

// umbrellas are packages that many unrelated projects share, so that sharing one says nothing.
var umbrellas = []string{
	"com", "org", "io", "net", "cn", "de", "dev", "ai", "co", "uk", "uk/co", "cn/com", "com/cn", "org/apache", "org/apache/flink", "com/github", "io/github",
	"com/alibaba", "com/aliyun", "com/google", "com/amazonaws", "com/amazonaws/services", "software", "software/amazon", "com/ververica",
	"io/confluent", "com/microsoft", "com/tencent", "com/huawei", "com/twitter", "com/linkedin", "com/netflix", "com/facebook",
	"org/springframework", "org/apache/flink/streaming", "org/apache/flink/table",
}

// OwnCode returns the test of whether a class of the job JAR is the job's own, rather than a library's.
// entry is the entry class's internal name. The test is not safe for concurrent use.
func (b *Build) OwnCode(entry string) func(class string) bool {
	root := ""
	for segment := range strings.SplitSeq(classfile.Package(entry), "/") {
		if root += segment; !slices.Contains(umbrellas, root) {
			break
		}
		root += "/"
	}
	root = strings.TrimSuffix(root, "/")
	compiled, hasPackage := b.ownFolder(), map[string]bool{}
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(compiled, filepath.FromSlash(name)))
		return err == nil
	}
	return func(class string) bool {
		if b.Unrelocated(class) != class {
			return false
		}
		if rest, ok := strings.CutPrefix(class, root+"/"); ok && !slices.Contains(umbrellas, root) {
			return !looksRelocated(classfile.Package(rest))
		}
		if classfile.Package(class) == classfile.Package(entry) {
			return true
		}
		if compiled == "" || !filepath.IsLocal(class) {
			return false
		}
		pkg := classfile.Package(class)
		if _, known := hasPackage[pkg]; !known {
			hasPackage[pkg] = exists(pkg)
		}
		return hasPackage[pkg] && exists(class+".class")
	}
}

func looksRelocated(pkg string) bool {
	for segment := range strings.SplitSeq(pkg, "/") {
		if segment == "com" || segment == "org" || segment == "vendor" || segment == "thirdparty" ||
			strings.Contains(segment, "shad") || strings.HasPrefix(segment, "relocat") || strings.HasPrefix(segment, "repack") {
			return true
		}
	}
	return false
}

// ownFolder returns the folder of the project's compiled classes and resources, or "".
func (b *Build) ownFolder() string {
	if !b.Editable() {
		return ""
	}
	folder := filepath.Join(b.Model.BuildDir(), "classes")
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return ""
	}
	return folder
}

// ownSource returns the project's compiled classes and resources, or nil.
func (b *Build) ownSource() jarscan.Source {
	if folder := b.ownFolder(); folder != "" {
		return b.shelf.open(folder)
	}
	return nil
}

// CompiledHere returns the test of whether an entry of the job JAR comes from no dependency. Where the
// project's compiled classes are at hand it asks them, which spares a search of every dependency.
func (b *Build) CompiledHere() func(jarscan.Entry) bool {
	own := b.ownSource()
	return func(entry jarscan.Entry) bool {
		if own == nil || len(own.Entries()) == 0 {
			return b.Origin(entry) == nil
		}
		_, found := own.Find(jarscan.KeyOf(b.Unrelocated(entry.Name)))
		return found
	}
}
