// Package lab builds class path cases with Maven, runs them on real Flink clusters and marks flinkvet's reports against the outcomes.
package lab

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// complaintBytes is how much of a failed tool's output an error repeats.
const complaintBytes = 2500

// Lab is a cache of downloads, builds and logs. Any number of goroutines and processes may share one.
type Lab struct {
	Cache string
}

// Open returns the lab in $FLINKVET_LAB, or else the one in the user's cache directory.
func Open() (Lab, error) {
	cache := os.Getenv("FLINKVET_LAB")
	if cache == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return Lab{}, fmt.Errorf("set FLINKVET_LAB: %w", err)
		}
		cache = filepath.Join(user, "flinkvet-lab")
	}
	cache, err := filepath.Abs(cache)
	if err != nil {
		return Lab{}, err
	}
	return Lab{Cache: cache}, os.MkdirAll(filepath.Join(cache, "locks"), 0o755)
}

func (l Lab) path(parts ...string) string {
	return filepath.Join(append([]string{l.Cache}, parts...)...)
}

// locked runs work while no other goroutine or process holds the named lock.
func (l Lab) locked(name string, work func() error) error {
	unlock, err := lockedfile.MutexAt(l.path("locks", name)).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// provide fills dir unless it exists. The folder appears only once it is whole, so an interrupted download is never used.
func (l Lab) provide(lock, dir string, fill func(partial string) error) error {
	return l.locked(lock, func() error {
		if exists(dir) {
			return nil
		}
		partial := dir + ".partial"
		if err := emptyDir(partial); err != nil {
			return err
		}
		if err := fill(partial); err != nil {
			return err
		}
		return os.Rename(partial, dir)
	})
}

// digest names a cached result after the plain data that it is made from.
func digest(parts ...any) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(parts); err != nil {
		panic(err)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// tool runs a program in dir, with env added to this process's environment, and returns what it printed.
func tool(ctx context.Context, dir string, env []string, words ...string) (string, error) {
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir = dir
	command.Env = append(command.Environ(), env...)
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s in %s: %w\n%s", words[0], dir, err, output[max(0, len(output)-complaintBytes):])
	}
	return string(output), nil
}
