package analysis

import (
	"strings"

	"flinkvet/jarscan/classfile"
)

// unknownText stands for a part of a string that is not a constant, as it does in the JVM's own concatenation recipes.
const unknownText = "\x01"

// builderStack follows the StringBuilders of one method, so that SQL which is appended piece by piece is read whole.
// Each element is the mention that starts an open builder, or -1 while it has no constant.
type builderStack []int

// follow takes one call, with the index of the mention that it is given, or -1.
func (s *builderStack) follow(call classfile.Symbol, given int, mentions []mention) {
	if call.Class != "java/lang/StringBuilder" && call.Class != "java/lang/StringBuffer" {
		return
	}
	if call.Name == classfile.Constructor {
		*s = append(*s, -1)
	}
	if len(*s) == 0 {
		return
	}
	top := &(*s)[len(*s)-1]
	switch {
	case call.Name == "toString":
		*s = (*s)[:len(*s)-1]
	case given >= 0 && *top < 0:
		*top, mentions[given].built = given, mentions[given].text
	case given >= 0 && given != *top:
		mentions[*top].built += mentions[given].text
		mentions[given].continues = true
	case call.Name == "append" && *top >= 0:
		mentions[*top].built += unknownText
	}
}

func isFormatting(call classfile.Symbol) bool {
	return call.Class == "java/lang/String" && (call.Name == "format" || call.Name == "formatted")
}

// format fills in a format from the strings after it, if they are all its arguments.
func format(mentions []mention) {
	pieces := strings.Split(mentions[0].text, "%s")
	if len(pieces) != len(mentions) || strings.Count(mentions[0].text, "%") != len(mentions)-1 {
		return
	}
	mentions[0].built = pieces[0]
	for i := 1; i < len(mentions); i++ {
		mentions[0].built += mentions[i].text + pieces[i]
		mentions[i].continues = true
	}
}
