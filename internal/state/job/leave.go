package job

import (
	"slices"
	"time"

	"marceau/internal/value"
)

// startTime is how long a new job is given to start its first program.
const startTime = 500 * time.Millisecond

// awaitProgram waits for a job that has only just been started to run a program, or to finish.
func (j *Job) awaitProgram(caller *value.Thread) {
	caller.Wait(func() {
		for j.family.Leader() == 0 && time.Since(j.started) < startTime {
			select {
			case <-j.done:
				return
			case <-time.After(time.Millisecond):
			}
		}
	})
}

// Disown lets a job's programs run on, and forgets the job.
func (t *Table) Disown(caller *value.Thread, j *Job) error {
	j.awaitProgram(caller)
	err := j.family.Release()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err != nil && j.state != Finished {
		return err
	}
	j.resume(Background)
	t.listed = slices.DeleteFunc(t.listed, func(other *Job) bool { return other == j })
	return nil
}

// ReleaseLasting forgets the jobs that should outlive the shell, so that nobody waits for them.
func (t *Table) ReleaseLasting(caller *value.Thread) {
	t.mutex.Lock()
	listed := slices.Clone(t.listed)
	t.mutex.Unlock()
	for _, j := range listed {
		j.awaitProgram(caller)
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.listed = slices.DeleteFunc(t.listed, func(j *Job) bool { return j.family.Lasts() })
}

// AtRisk describes the jobs that leaving the shell would end.
func (t *Table) AtRisk() []string {
	return t.show(func(j *Job) bool { return j.state != Finished && !j.family.Lasts() })
}

// HangUp is for when the shell must end. A job that should outlive it is no longer
// waited for, and any other is interrupted.
func (j *Job) HangUp() {
	if !j.family.Lasts() {
		j.Interrupted()
		return
	}
	j.table.mutex.Lock()
	defer j.table.mutex.Unlock()
	close(j.paused)
	j.paused = make(chan struct{})
}

// Newest gives the job that was last started with &, or paused, and has not been forgotten.
func (t *Table) Newest() *Job {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.listed) == 0 {
		return nil
	}
	return t.listed[len(t.listed)-1]
}
