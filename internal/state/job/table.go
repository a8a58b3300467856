package job

import (
	"context"
	"slices"
	"sync"
	"syscall"
	"time"

	"marceau/internal/pipeline/op"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// endTimeout is how long an interrupted job is waited for. Only one that is stuck in
// a system call needs it all.
const endTimeout = time.Second

// Table is a session's jobs. It is safe for concurrent use.
type Table struct {
	mutex sync.Mutex
	// listed has the jobs that have been paused or in the background, oldest first.
	listed []*Job
	// foreground has the entry being run, and then the job that its fg waits for.
	foreground []*Job
}

// Of gives a session's table.
func Of(shell op.Shell) *Table { return op.Service[Table](shell.Services()) }

// New makes a job, in the foreground or the background, for the caller to run.
func New(shell op.Shell, text string, state State) *Job {
	j := &Job{table: Of(shell), text: text, state: Foreground, done: make(chan struct{}), paused: make(chan struct{})}
	j.started = time.Now()
	j.family = op.Service[process.Supervisor](shell.Services()).NewFamily(j)
	j.ctx, j.cancel = context.WithCancel(process.WithFamily(context.WithValue(context.Background(), jobKey{}, j),
		j.family))
	if state == Background {
		j.Resume()
		return j
	}
	// Not left to Await, because the job may run fg before that is called.
	j.table.mutex.Lock()
	defer j.table.mutex.Unlock()
	j.table.foreground = append(j.table.foreground, j)
	return j
}

// list gives a job the lowest free number, unless it has one.
func (t *Table) list(j *Job) {
	if slices.Contains(t.listed, j) {
		return
	}
	j.number = 0
	for t.find(j.number) != nil {
		j.number++
	}
	t.listed = append(t.listed, j)
}

func (t *Table) find(number int) *Job {
	if i := slices.IndexFunc(t.listed, func(j *Job) bool { return j.number == number }); i >= 0 {
		return t.listed[i]
	}
	return nil
}

// Find finds a job by its number, or gives nil.
func (t *Table) Find(number int) *Job {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.find(number)
}

// Latest gives the newest paused job, else the newest that still runs, else nil.
func (t *Table) Latest() *Job {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, state := range []State{Paused, Background} {
		for _, j := range slices.Backward(t.listed) {
			if j.state == state {
				return j
			}
		}
	}
	return nil
}

// Foreground gives the job that Ctrl-C and Ctrl-Z are for, or nil.
func (t *Table) Foreground() *Job {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.foreground) == 0 {
		return nil
	}
	return t.foreground[len(t.foreground)-1]
}

// ListsTheShell says whether a live job is shown with the shell's own process id.
func (t *Table) ListsTheShell() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.ContainsFunc(t.listed, func(j *Job) bool { return j.state != Finished && j.family.Leader() == 0 })
}

// Lines describes every job, by number. A finished job is shown once, and forgotten.
func (t *Table) Lines() []string { return t.show(func(*Job) bool { return true }) }

// News is Lines for the jobs that have paused or finished since they were last shown.
func (t *Table) News() []string { return t.show(func(j *Job) bool { return j.news }) }

func (t *Table) show(wanted func(*Job) bool) (lines []string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, j := range slices.SortedFunc(slices.Values(t.listed), func(a, b *Job) int { return a.number - b.number }) {
		if wanted(j) {
			lines, j.news = append(lines, j.line()), false
		}
	}
	t.listed = slices.DeleteFunc(t.listed, func(j *Job) bool { return j.state == Finished })
	return lines
}

// Await makes a job the foreground until it finishes or pauses, or ctx ends, and says
// whether it was interrupted. The caller must not hold the lock.
func (t *Table) Await(ctx context.Context, j *Job) (interrupted bool) {
	t.mutex.Lock()
	paused := j.paused
	if !slices.Contains(t.foreground, j) {
		t.foreground = append(t.foreground, j)
	}
	j.resume(Foreground)
	t.mutex.Unlock()
	defer context.AfterFunc(ctx, j.cancel)()
	select {
	case <-paused:
	case <-j.done:
	case <-j.ctx.Done():
		j.awaitEnd(time.Now().Add(endTimeout))
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	isThis := func(other *Job) bool { return other == j }
	t.foreground = slices.DeleteFunc(t.foreground, isThis)
	if j.state == Finished {
		t.listed = slices.DeleteFunc(t.listed, isThis)
	} else if j.state == Foreground {
		j.resume(Background)
		j.news = true
	}
	return j.ctx.Err() != nil
}

// StatusPaused is the status of a command that Ctrl-Z paused, as in sh.
const StatusPaused = 128 + int(syscall.SIGTSTP)

// Bring is Await for a command that waits for a job. It gives the job's status, and
// an interrupt of either is one of both.
func (t *Table) Bring(caller *value.Thread, j *Job) (status int, err error) {
	var interrupted bool
	caller.Wait(func() { interrupted = t.Await(caller.Context(), j) })
	if interrupted {
		return 0, &value.Interrupt{Cause: context.Canceled}
	}
	if state, status := j.State(); state == Finished {
		return status, nil
	}
	return StatusPaused, nil
}

func (j *Job) awaitEnd(deadline time.Time) {
	select {
	case <-j.done:
	case <-time.After(time.Until(deadline)):
	}
}

// KillAll ends every job but the caller's own and those that should outlive the shell, and waits for them.
func (t *Table) KillAll(caller *value.Thread) {
	t.mutex.Lock()
	var doomed, spared []*Job
	for _, j := range t.listed {
		if j == Running(caller) {
			spared = append(spared, j)
		} else if !j.family.Lasts() {
			doomed = append(doomed, j)
			j.cancel()
		}
	}
	t.listed = spared
	t.mutex.Unlock()
	deadline := time.Now().Add(endTimeout)
	for _, j := range doomed {
		caller.Wait(func() { j.awaitEnd(deadline) })
	}
}
