// Package ps reads the table of processes, and holds the Process value.
package ps

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Type is the type of a Process.
var Type = value.NewType("Process", nil)

// Process is a snapshot of a process.
type Process struct {
	Pid int
	// Members is a record of the attributes. One that could not be read is None.
	Members *value.Dict
}

// Type implements value.Object.
func (p *Process) Type() *value.Type { return Type }

// Duplicate implements value.Duplicable.
func (p *Process) Duplicate(c *value.Copier) any {
	return &Process{p.Pid, c.Copy(p.Members).(*value.Dict)}
}

// Repr implements value.Representable.
func (p *Process) Repr(printer *value.Printer) { printer.Text(fmt.Sprintf("process(%d)", p.Pid)) }

// Format implements value.Formattable.
func (p *Process) Format(spec string) string { return value.Format(value.Repr(p), spec) }

// Field implements value.HasFields.
func (p *Process) Field(name string) (any, bool) { return p.Members.Field(name) }

// FieldNames implements value.HasFields.
func (p *Process) FieldNames() []string { return p.Members.FieldNames() }

// Member gives an attribute.
func (p *Process) Member(name string) any {
	v, _ := p.Field(name)
	return v
}

// Equal implements value.Comparable.
func (p *Process) Equal(other any, _ value.Nesting) bool {
	that, ok := other.(*Process)
	return ok && p.Pid == that.Pid
}

// Hash implements value.Hashable.
func (p *Process) Hash(value.Nesting) int { return value.HashInt(p.Pid) }

// Compare implements value.Ordered.
func (p *Process) Compare(op syntax.CompareOp, other any, _ value.Nesting) (result, ok bool) {
	that, ok := other.(*Process)
	return ok && op.Holds(p.Pid-that.Pid), ok
}

func init() {
	Type.Define(func(m *value.Members) {
		m.Methods(value.IO("signal(self, signal)", "Send the process a signal, by its number.", signal))
	})
}

func signal(_ *value.Thread, args []any) any {
	p, number := args[0].(*Process), value.ToInt(args[1])
	err := error(syscall.ESRCH)
	if p.stillRuns() {
		err = syscall.Kill(p.Pid, syscall.Signal(number))
	}
	if err != nil {
		panic(value.NewOSError(err))
	}
	return nil
}

// stillRuns keeps a signal from a newer process that has been given the same pid.
func (p *Process) stillRuns() bool {
	// To kill(2), a pid that is not positive means a whole group.
	if p.Pid <= 0 {
		return false
	}
	started, err := (&process.Process{Pid: int32(p.Pid)}).CreateTime()
	then, known := p.Member("create_time").(float64)
	return err == nil && (!known || sameStart(then, seconds(started)))
}

func seconds(milliseconds int64) float64 { return float64(milliseconds) / 1000 }

// sameStart allows for the boot time, which start times count from, being known only to a second.
func sameStart(a, b float64) bool { return math.Abs(a-b) < 1.5 }

// Filter chooses processes by a cheap look at each.
type Filter func(p *process.Process) bool

// WithPid chooses one process.
func WithPid(pid int) Filter { return func(p *process.Process) bool { return int(p.Pid) == pid } }

// WithUser chooses by real, effective or saved user.
func WithUser(uid int) Filter { return withID((*process.Process).Uids, uid) }

// WithGroup chooses by real, effective or saved group.
func WithGroup(gid int) Filter { return withID((*process.Process).Gids, gid) }

func withID(read func(*process.Process) ([]uint32, error), id int) Filter {
	return func(p *process.Process) bool {
		ids, _ := read(p)
		return slices.ContainsFunc(ids[:min(len(ids), len(idFields))], func(has uint32) bool { return int(has) == id })
	}
}

// WithCommand chooses by text in the name, the executable's path or an argument.
func WithCommand(text string) Filter {
	return func(p *process.Process) bool {
		name, _ := p.Name()
		exe, _ := p.Exe()
		words, _ := p.CmdlineSlice()
		return slices.ContainsFunc(append(words, name, exe), func(word string) bool {
			return strings.Contains(word, text)
		})
	}
}
