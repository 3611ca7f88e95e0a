package conflicts

import (
	"fmt"
	"strings"
)

// Abridge lists a few names, or the first three of many and a count of the rest.
func Abridge(names []string) string {
	const shown = 3
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
