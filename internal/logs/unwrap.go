package logs

import "bytes"

const (
	escape = 0x1b
	// maxPrefix bounds the search for a container's name or a log level at the start of a line.
	maxPrefix = 160
)

// withoutColour drops ANSI control sequences. Its result is valid until the next call.
func (r *reader) withoutColour(line []byte) []byte {
	if bytes.IndexByte(line, escape) < 0 {
		return line
	}
	r.plain = r.plain[:0]
	for {
		before, after, found := bytes.Cut(line, []byte{escape})
		r.plain = append(r.plain, before...)
		if !found {
			return r.plain
		}
		if line = after; hasPrefix(line, "[") {
			line = bytes.TrimLeft(line[1:], "0123456789;:?")
			line = line[min(1, len(line)):]
		}
	}
}

// unwrap removes what kubectl, Docker Compose and container runtimes put before a line. It returns the
// container's name, and whether the runtime split the line here. Frames and exceptions are found
// behind other prefixes too.
func unwrap(line []byte) (container, text []byte, partial bool) {
	head := line[:min(len(line), maxPrefix)]
	if hasPrefix(line, "[pod/") {
		if end := bytes.IndexByte(head, ']'); end > 0 {
			container, line = line[:end], afterSpace(line[end+1:])
		}
	} else if bar := bytes.IndexByte(head, '|'); bar > 0 && line[bar-1] == ' ' && isLetter(line[0]) {
		if name := bytes.TrimRight(line[:bar], " "); bytes.IndexByte(name, ' ') < 0 && levelOf(name) == noLevel {
			container, line = name, afterSpace(line[bar+1:])
		}
	}
	if len(line) > 19 && line[4] == '-' && line[10] == 'T' && line[13] == ':' && isDigit(line[0]) {
		_, line, _ = bytes.Cut(line, []byte{' '})
		if (hasPrefix(line, "stdout ") || hasPrefix(line, "stderr ")) && len(line) > len("stdout ") {
			return container, afterSpace(line[len("stdout F"):]), line[len("stdout ")] == 'P'
		}
	}
	return container, line, false
}

// withoutMargin removes a prefix of unknown form, such as journald's, which differs from line to line only in its digits.
func withoutMargin(line, margin []byte) []byte {
	if len(margin) == 0 || len(line) < len(margin) {
		return line
	}
	for i, c := range margin {
		if c != line[i] && (!isDigit(c) || !isDigit(line[i])) {
			return line
		}
	}
	return afterSpace(line[len(margin):])
}

func afterSpace(line []byte) []byte { return bytes.TrimPrefix(line, []byte{' '}) }

func hasPrefix(line []byte, prefix string) bool {
	return len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix
}

func hasSuffix(line []byte, suffix string) bool {
	return len(line) >= len(suffix) && string(line[len(line)-len(suffix):]) == suffix
}

func contains(line []byte, text string) bool { return bytes.Contains(line, []byte(text)) }

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isUpper(c &^ 0x20) }

// isNamePart reports whether c can stand in a qualified class name.
func isNamePart(c byte) bool { return isLetter(c) || isDigit(c) || c == '.' || c == '$' || c == '_' }
