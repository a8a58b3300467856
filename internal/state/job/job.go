// Package job keeps a session's jobs: commands that run on goroutines of their own,
// with the programs that they start, and that can be paused, resumed and ended.
package job

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"marceau/internal/base/textual"
	"marceau/internal/stream/diag"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// State is what a job is doing. Its value is the mark that a listing shows.
type State byte

// The states.
const (
	Foreground State = '*'
	Background State = '+'
	Paused     State = '-'
	Finished   State = 'f'
)

// Job is one job. Its methods are safe for concurrent use.
type Job struct {
	// Control pauses the job's threads.
	Control value.Control

	table   *Table
	text    string
	ctx     context.Context
	cancel  context.CancelFunc
	family  *process.Family
	done    chan struct{}
	started time.Time

	// The table's mutex guards the rest.
	number int
	state  State
	status int
	// paused is closed when the job next pauses.
	paused chan struct{}
	// news is set until the user has been shown the state.
	news bool
}

type jobKey struct{}

// Running gives the job that a thread is part of. A script itself is none.
func Running(t *value.Thread) *Job {
	j, _ := t.Context().Value(jobKey{}).(*Job)
	return j
}

// Context is what the job must run under.
func (j *Job) Context() context.Context { return j.ctx }

// Finish records that the job's work is over.
func (j *Job) Finish(status int) {
	j.table.mutex.Lock()
	defer j.table.mutex.Unlock()
	j.state, j.status, j.news = Finished, status, true
	close(j.done)
}

// State gives the job's state, and its status if that is Finished.
func (j *Job) State() (state State, status int) {
	j.table.mutex.Lock()
	defer j.table.mutex.Unlock()
	return j.state, j.status
}

// Interrupted ends the job, as Ctrl-C does, without waiting for it.
func (j *Job) Interrupted() { j.cancel() }

// Stopped pauses the job, as Ctrl-Z does.
func (j *Job) Stopped() {
	j.table.mutex.Lock()
	defer j.table.mutex.Unlock()
	if j.state == Paused || j.state == Finished || j.ctx.Err() != nil {
		return
	}
	j.Control.Pause()
	j.family.Pause()
	j.state, j.news = Paused, true
	j.table.list(j)
	close(j.paused)
	j.paused = make(chan struct{})
}

// Resume lets the job run in the background.
func (j *Job) Resume() {
	j.table.mutex.Lock()
	defer j.table.mutex.Unlock()
	j.resume(Background)
}

func (j *Job) resume(state State) {
	if j.state == Finished || j.state == state {
		return
	}
	j.state, j.news = state, false
	j.family.Resume(state == Foreground)
	j.Control.Resume()
	if state == Background {
		j.table.list(j)
	}
}

// Text is the command, on one line that is safe to show.
func (j *Job) Text() string {
	lines := strings.Split(strings.TrimSpace(textual.Redact(j.text)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return diag.Escape(strings.Join(lines, " "))
}

// String is the job's line in a listing.
func (j *Job) String() string {
	j.table.mutex.Lock()
	defer j.table.mutex.Unlock()
	return j.line()
}

func (j *Job) line() string {
	line := fmt.Sprintf("%d(%c): %d  %s", j.number, j.state, cmp.Or(j.family.Leader(), os.Getpid()), j.Text())
	if j.status != 0 {
		line += fmt.Sprintf("  [status %d]", j.status)
	}
	return line
}
