package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"unsafe"
)

// onTerminal starts a command on a new pseudo-terminal, and returns what the terminal receives.
func (s *site) onTerminal(cmd *exec.Cmd) *bufio.Reader {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	s.must(err)
	var number uint32 // Zero unlocks the terminal, and then it receives the terminal's number.
	for _, request := range []uintptr{syscall.TIOCSPTLCK, syscall.TIOCGPTN} {
		if _, _, failure := syscall.Syscall(syscall.SYS_IOCTL, screen.Fd(), request, uintptr(unsafe.Pointer(&number))); failure != 0 {
			s.Fatal(failure)
		}
	}
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	s.must(err)
	cmd.Stdout, cmd.Stderr = terminal, terminal
	s.must(cmd.Start())
	s.must(terminal.Close())
	s.Cleanup(func() { _, _ = cmd.Wait(), screen.Close() })
	return bufio.NewReader(screen)
}

func TestColourIsOnlyForTextOnATerminal(t *testing.T) {
	s := newSite(t)
	for line, coloured := range map[string]bool{
		"flinkvet check app":                                              true,
		"NO_COLOR=1 flinkvet check app":                                   false,
		"TERM=dumb flinkvet check app":                                    false,
		"flinkvet check app | cat":                                        false,
		"flinkvet check app --format json":                                false,
		"flinkvet check app --output text=report > /dev/null; cat report": false,
	} {
		shown, _ := io.ReadAll(s.onTerminal(s.shell(line))) // A terminal ends with an error.
		if text := string(shown); strings.Contains(text, "\x1b[") != coloured || !strings.Contains(text, "missing-class") {
			t.Errorf("%s: want colour to be %v in %q", line, coloured, text)
		}
	}
}

func TestTheProgressLineIsErasedBeforeTheReport(t *testing.T) {
	s := newSite(t)
	cmd := s.shell("flinkvet diagnose - --format json")
	log, err := cmd.StdinPipe()
	s.must(err)
	screen := s.onTerminal(cmd)
	first, err := screen.ReadString(']') // The command waits for its log until the line shows.
	s.must(err)
	_, err = io.WriteString(log, "INFO all is well\n")
	s.must(err)
	s.must(log.Close())
	rest, _ := io.ReadAll(screen)
	if shown := first + string(rest); !regexp.MustCompile(`(?s)^\r\[[\d.]+s\] .*\r +\r\{`).MatchString(shown) {
		t.Errorf("got %q", shown)
	}
}
