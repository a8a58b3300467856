package ps

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"marceau/internal/sys/account"
	"marceau/internal/value"
)

// Table reads processes. It remembers each one's use of the processor, for the
// next reading's cpu_percent. The zero Table is ready.
type Table struct{ samples map[int32]sample }

type sample struct {
	started, used float64 // In seconds.
	taken         time.Time
}

// Each visits the processes that a filter, unless nil, chooses, in order of pid.
func (t *Table) Each(wanted Filter, visit func(*Process) error) error {
	pids, err := process.Pids()
	if err != nil {
		return err
	}
	slices.Sort(pids)
	maps.DeleteFunc(t.samples, func(pid int32, _ sample) bool {
		_, runs := slices.BinarySearch(pids, pid)
		return !runs
	})
	for _, pid := range pids {
		p := &process.Process{Pid: pid}
		if wanted != nil && !wanted(p) {
			continue
		}
		if snapshot := t.snapshot(p); snapshot != nil {
			if err := visit(snapshot); err != nil {
				return err
			}
		}
	}
	return nil
}

var (
	idFields   = []string{"real", "effective", "saved"}
	uidsClass  = value.NewTupleClass("puids", idFields)
	gidsClass  = value.NewTupleClass("pgids", idFields)
	timesClass = value.NewTupleClass("pcputimes",
		[]string{"user", "system", "children_user", "children_system", "iowait"})
	memoryClass = value.NewTupleClass("pmem", []string{"rss", "vms", "shared", "text", "lib", "data", "dirty"})
)

// snapshot gives nil for a process that has just ended.
func (t *Table) snapshot(p *process.Process) *Process {
	ppid, err := p.Ppid()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	members := &value.Dict{Record: true}
	members.Set("pid", int(p.Pid))
	members.Set("ppid", orNone(int(ppid), err))
	members.Set("name", orNone(p.Name()))
	members.Set("exe", orNone(p.Exe()))
	members.Set("cwd", orNone(p.Cwd()))
	members.Set("status", status(p))
	members.Set("environ", environ(p))
	members.Set("memory_info", memoryInfo(p))
	words, err := p.CmdlineSlice()
	members.Set("cmdline", orNone(value.ListOf(words), err))
	members.Set("command", orNone(strings.Join(words, " "), err))
	addOwners(members, p)
	t.addTimes(members, p)
	return &Process{int(p.Pid), members}
}

func orNone[T any](v T, err error) any {
	if err != nil {
		return nil
	}
	return v
}

// psutilStatuses has the words that marcel's scripts know, where gopsutil's differ.
var psutilStatuses = map[string]string{
	process.Sleep: "sleeping", process.Blocked: "disk-sleep", process.Stop: "stopped", process.Wait: "waiting",
	process.Lock: "locked",
}

func status(p *process.Process) any {
	words, err := p.Status()
	if err != nil || len(words) == 0 {
		return nil
	}
	return cmp.Or(psutilStatuses[words[0]], words[0])
}

func environ(p *process.Process) any {
	entries, err := p.Environ()
	variables := &value.Dict{}
	for _, entry := range entries {
		if name, text, ok := strings.Cut(entry, "="); ok {
			variables.Set(name, text)
		}
	}
	return orNone(variables, err)
}

func addOwners(members *value.Dict, p *process.Process) {
	uids, _ := p.Uids()
	gids, _ := p.Gids()
	members.Set("uids", idTuple(uidsClass, uids))
	members.Set("gids", idTuple(gidsClass, gids))
	members.Set("username", nil)
	if len(uids) > 0 {
		members.Set("username", account.UserName(int(uids[0])))
	}
}

func idTuple(class *value.TupleClass, ids []uint32) any {
	if len(ids) == 0 {
		return nil
	}
	items := make([]any, len(idFields))
	for i := range min(len(ids), len(items)) {
		items[i] = int(ids[i])
	}
	return class.New(items...)
}

func (t *Table) addTimes(members *value.Dict, p *process.Process) {
	started, err := p.CreateTime()
	members.Set("create_time", orNone(seconds(started), err))
	times, err := p.Times()
	if err != nil {
		members.Set("cpu_times", nil)
		members.Set("cpu_percent", nil)
		return
	}
	childrenUser, childrenSystem := childrenTimes(p)
	members.Set("cpu_times", timesClass.New(times.User, times.System, childrenUser, childrenSystem, times.Iowait))
	members.Set("cpu_percent", t.percent(p.Pid, sample{seconds(started), times.User + times.System, time.Now()}))
}

func (t *Table) percent(pid int32, now sample) float64 {
	if t.samples == nil {
		t.samples = map[int32]sample{}
	}
	before, seen := t.samples[pid]
	t.samples[pid] = now
	if !seen || !sameStart(before.started, now.started) || !now.taken.After(before.taken) {
		return 0
	}
	return value.RoundFloat(100*(now.used-before.used)/now.taken.Sub(before.taken).Seconds(), 1)
}
