package main

import (
	"encoding/binary"
	"fmt"
)

// The parts of the class file format that generated classes use.
const (
	java8                              = 52
	tagText, tagClass                  = 1, 7
	tagMethod, tagNameAndType          = 10, 12
	accPublic, accStatic, accSuper     = 0x01, 0x08, 0x20
	opAload0, opInvokestatic, opReturn = 0x2a, 0xb8, 0xb1
)

func className(pkg string, i int) string { return fmt.Sprintf("generated/%s/Step%d", pkg, i) }

// writeJAR writes a runnable JAR whose classes' main methods call one another as a binary tree, so that all are reached.
func writeJAR(file, pkg string, classes int) error {
	manifest := fmt.Appendf(nil, "Manifest-Version: 1.0\nMain-Class: generated.%s.Step0\n", pkg)
	content := map[string][]byte{"META-INF/MANIFEST.MF": manifest}
	for i := range classes {
		var callees []string
		for _, callee := range children(i, classes) {
			callees = append(callees, className(pkg, callee))
		}
		content[className(pkg, i)+".class"] = classFile(className(pkg, i), callees)
	}
	return writeZip(file, content)
}

// children returns the nodes below node i of a binary tree that has size nodes.
func children(i, size int) []int {
	var below []int
	for child := 2*i + 1; child < min(2*i+3, size); child++ {
		below = append(below, child)
	}
	return below
}

// classFile returns a class whose one method, main, calls that of each callee.
func classFile(name string, callees []string) []byte {
	var pool constantPool
	self, object := pool.class(name), pool.class("java/lang/Object")
	method, descriptor, codeAttribute := pool.text("main"), pool.text("([Ljava/lang/String;)V"), pool.text("Code")
	signature := pool.add(shorts([]byte{tagNameAndType}, method, descriptor))
	var code []byte
	for _, callee := range callees {
		code = shorts(append(code, opAload0, opInvokestatic), pool.add(shorts([]byte{tagMethod}, pool.class(callee), signature)))
	}
	code = append(code, opReturn)

	const stack, locals, none, one = 1, 1, 0, 1
	body := shorts(sized(shorts(nil, stack, locals), code), none, none) // No handlers or attributes.
	file := append(shorts(nil, 0xcafe, 0xbabe, 0, java8, pool.count+1), pool.data...)
	file = shorts(file, accPublic|accSuper, self, object, none, none, one) // No interfaces or fields.
	file = sized(shorts(file, accPublic|accStatic, method, descriptor, one, codeAttribute), body)
	return shorts(file, none)
}

type constantPool struct {
	data  []byte
	count int
}

func (p *constantPool) add(entry []byte) int {
	p.data = append(p.data, entry...)
	p.count++
	return p.count
}

func (p *constantPool) text(text string) int {
	return p.add(append(shorts([]byte{tagText}, len(text)), text...))
}

func (p *constantPool) class(name string) int { return p.add(shorts([]byte{tagClass}, p.text(name))) }

func shorts(data []byte, values ...int) []byte {
	for _, value := range values {
		data = binary.BigEndian.AppendUint16(data, uint16(value))
	}
	return data
}

func sized(data, content []byte) []byte {
	return append(binary.BigEndian.AppendUint32(data, uint32(len(content))), content...)
}
