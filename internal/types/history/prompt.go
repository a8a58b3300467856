package history

import "time"

// Prompt is what the prompt shares with the operators that use history. It is one
// of a session's services, and belongs to whoever holds the lock.
type Prompt struct {
	// History is nil in a session that has no prompt.
	History *History
	// Draft is the text with which the next entry starts.
	Draft string
	// Elapsed is how long the last entry took.
	Elapsed time.Duration
}
