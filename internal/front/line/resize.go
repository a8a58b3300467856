package line

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// replyTime is how long a terminal gets to say where its cursor is.
const replyTime = 300 * time.Millisecond

// resized finds the cursor again after the terminal has changed size. Most
// terminals rewrap their lines then, and some do not; the cursor's column tells.
func (e *Editor) resized() {
	d := &e.display
	d.measure()
	_, rewrapped := d.shown.wrap(d.width)
	rewrapped.row = max(rewrapped.row-d.hidden, 0)
	if rewrapped.row == d.cursor.row {
		return
	}
	column, answered := e.cursorColumn()
	kept := column == min(d.cursor.column, d.width-1)
	switch {
	case !answered, kept && column != rewrapped.column:
	case !kept, knownToRewrap():
		d.cursor = rewrapped
	default: // Going up too little leaves a stale row, but too much would erase output.
		d.cursor.row = min(d.cursor.row, rewrapped.row)
	}
}

// cursorColumn asks the terminal. Keys that arrive before the answer are kept.
func (e *Editor) cursorColumn() (column int, answered bool) {
	e.display.write("\x1b[6n")
	var typed strings.Builder
	defer func() { e.input.putBack(typed.String()) }()
	for deadline := time.Now().Add(replyTime); time.Now().Before(deadline); {
		sent := e.input.sequence(max(time.Until(deadline), 0))
		var row int
		if _, err := fmt.Sscanf(sent, "\x1b[%d;%dR", &row, &column); err == nil {
			return column - 1, true
		}
		typed.WriteString(sent)
		if sent == "" {
			break
		}
	}
	return 0, false
}

// knownToRewrap looks for the variables that such terminals give their programs.
func knownToRewrap() bool {
	for _, name := range []string{"TMUX", "STY", "TERM_PROGRAM", "VTE_VERSION", "KONSOLE_VERSION",
		"KITTY_WINDOW_ID", "ALACRITTY_WINDOW_ID", "WT_SESSION"} {
		if os.Getenv(name) != "" {
			return true
		}
	}
	return false
}
