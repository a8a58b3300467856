package history

import (
	"fmt"
	"strconv"
	"strings"
)

// Expand gives the entry that !N, !!, ! or a bare run stands for. Any other text
// stands for itself.
func (h *History) Expand(text string) (string, error) {
	typed := strings.TrimSpace(text)
	if typed == "!" || typed == "!!" || typed == "run" {
		return h.Latest(0)
	}
	digits, recalls := strings.CutPrefix(typed, "!")
	if !recalls || strings.HasPrefix(digits, "!") || strings.HasPrefix(digits, "$") {
		return text, nil
	}
	number, err := strconv.Atoi(strings.TrimSpace(digits))
	if err != nil {
		return "", fmt.Errorf("%s recalls nothing: write !!, !$, or ! and a number from history alone on the line",
			typed)
	}
	return h.Entry(number)
}
