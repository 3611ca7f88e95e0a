package lab

import (
	"html"
	"strings"
)

// element nests children, which are whole lines of XML, one level deeper. With none it is left out.
func element(tag string, children ...string) string {
	body := strings.Join(children, "")
	if body == "" {
		return ""
	}
	return "<" + tag + ">\n" + indent(body) + "</" + strings.Fields(tag)[0] + ">\n"
}

// leaf is an element that holds text. With none it is left out.
func leaf(tag, text string) string {
	if text == "" {
		return ""
	}
	return "<" + tag + ">" + html.EscapeString(text) + "</" + tag + ">\n"
}

// verbatim makes whole lines of XML that a case spells out.
func verbatim(xml string) string {
	if xml = strings.TrimSpace(xml); xml == "" {
		return ""
	}
	return xml + "\n"
}

func indent(lines string) string {
	var deeper strings.Builder
	for line := range strings.Lines(lines) {
		if strings.TrimSpace(line) != "" {
			deeper.WriteString("  ")
		}
		deeper.WriteString(line)
	}
	return deeper.String()
}
