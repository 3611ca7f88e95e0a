package textfile

import "path/filepath"

// RealPath returns a path that is absolute and has no links in it, as far as the file exists.
func RealPath(file string) string {
	if absolute, err := filepath.Abs(file); err == nil {
		file = absolute
	}
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return resolved
	}
	return file
}
