package classfile

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"runtime"
	"testing"

	"flinkvet/internal/javatest"
)

const shedSource = "package job; class J extends Thread implements Cloneable { String s = \"\"; public void run() {\n\nRunnable r = () -> run(); r.run(); } }"

// shedAndCollected returns a class whose bytes the collector has taken.
func shedAndCollected(t *testing.T, data []byte, reread func() ([]byte, error)) *Class {
	t.Helper()
	own := bytes.Clone(data)
	class := parse(t, own)
	class.Shed(reread)
	clear(own) // a name that still pointed here would show it
	runtime.GC()
	return class
}

func TestAShedClassReadsItsBytesAgain(t *testing.T) {
	data := javatest.Compile(t, shedSource)["job/J.class"]
	whole := parse(t, data)
	shed := shedAndCollected(t, data, func() ([]byte, error) { return data, nil })
	want, _ := whole.Code()
	got, err := shed.Code()
	if err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(shed.Methods, whole.Methods) || shed.Interfaces[0] != "java/lang/Cloneable" {
		t.Fatalf("got %+v and %v", got, err)
	}
	if line := shed.Line(1, got.Bodies[1][0]); line != 3 {
		t.Errorf("line %d", line)
	}
}

func TestAShedClassWhoseBytesAreLostHasNoCode(t *testing.T) {
	data := javatest.Compile(t, shedSource)["job/J.class"]
	if _, err := shedAndCollected(t, data, func() ([]byte, error) { return nil, io.ErrUnexpectedEOF }).Code(); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("unreadable: %v", err)
	}
	if _, err := shedAndCollected(t, data, func() ([]byte, error) { return data[:len(data)-1], nil }).Code(); err == nil {
		t.Error("changed: no error")
	}
}
