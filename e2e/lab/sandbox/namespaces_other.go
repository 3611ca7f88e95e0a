//go:build !linux

package sandbox

import (
	"errors"
	"os/exec"
)

var errNotLinux = errors.New("running a cluster needs Linux")

func isolate(*exec.Cmd) error { return errNotLinux }

func furnish() error { return errNotLinux }

func childDied() bool { return true }
