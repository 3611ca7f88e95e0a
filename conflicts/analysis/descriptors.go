package analysis

import (
	"strings"

	"flinkvet/internal/flink/stock"
	"flinkvet/internal/sqltext"
)

// readDescriptors takes the tables that the job describes with TableDescriptor, whose builder calls stand in for a WITH list.
func (c *collector) readDescriptors() {
	var options sqltext.Options
	flush := func() {
		if len(options) > 0 {
			c.readOptions(options, tableUse{certain: true})
		}
		options = nil
	}
	for i, m := range c.mentions {
		if !strings.HasPrefix(m.givenTo.Class, stock.Package+"table/api/") || !strings.Contains(m.givenTo.Class, "Descriptor") {
			continue
		}
		option := sqltext.Option{Place: sqltext.Place{Piece: len(c.pieces)}, Value: m.text, Literal: true}
		switch m.givenTo.Name {
		case "forConnector":
			flush()
			option.Key = "connector"
		case "format", "forFormat":
			option.Key = "format"
		case "option":
			// The key is the call's first constant. The value is the next one, if it went into no call of its own.
			if i+1 == len(c.mentions) || c.mentions[i+1].givenTo.Name != "" || c.mentions[i+1].Step != m.Step {
				continue
			}
			option.Key, option.Value = m.text, c.mentions[i+1].text
		default:
			continue
		}
		options, c.pieces = append(options, option), append(c.pieces, m.Place)
	}
	flush()
}
