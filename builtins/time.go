package builtins

import (
	"math"
	"syscall"
	"time"

	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// asctimeFormat is how C writes a time.
const asctimeFormat = "%a %b %e %H:%M:%S %Y"

func init() { register("time", newTime) }

func newTime() *value.Module {
	m := value.NewModule("time",
		value.IO("sleep(seconds, /)", "Wait for some seconds.", timeSleep),
		value.IO("gmtime(seconds=None, /)", "The parts of a Unix time, or of now, in UTC.",
			func(_ *value.Thread, args []any) any {
				return datetime.StructTimeOf(instantOrNow(args[0]).In(time.FixedZone("GMT", 0)))
			}),
		value.IO("localtime(seconds=None, /)", "The parts of a Unix time, or of now, in the local zone.",
			func(t *value.Thread, args []any) any {
				return localTime(t, args[0])
			}),
		value.IO("mktime(parts, /)", "The Unix time of a local struct_time.", func(t *value.Thread, args []any) any {
			return float64(datetime.ToStructTime(args[0]).In(datetime.Local(t)).Unix())
		}),
		value.IO("strftime(format, parts=?, /)", "A struct_time, or now, in a format such as '%H:%M'.",
			func(t *value.Thread, args []any) any {
				return formatStructTime(t, value.ToStr(args[0], "strftime() argument 1"), args[1])
			}),
		value.IO("asctime(parts=?, /)", "A struct_time, or now, as C writes it.",
			func(t *value.Thread, args []any) any {
				return formatStructTime(t, asctimeFormat, args[0])
			}),
		value.IO("ctime(seconds=None, /)", "A Unix time, or now, as C writes it.",
			func(t *value.Thread, args []any) any {
				return formatStructTime(t, asctimeFormat, localTime(t, args[0]))
			}),
		value.Pure("strptime(text, format='%c', /)", "Read text as a struct_time.",
			func(t *value.Thread, args []any) any {
				return datetime.ParseStructTime(t, value.ToStr(args[0], "strptime() argument 1"),
					value.ToStr(args[1], "strptime() argument 2"))
			}),
	)
	start := time.Now()
	elapsed := func() time.Duration { return time.Since(start) }
	addClock(m, "time", "since 1970 began in UTC.", func() time.Duration {
		return time.Duration(time.Now().UnixNano())
	})
	addClock(m, "monotonic", "on a clock that never goes back.", elapsed)
	addClock(m, "perf_counter", "on a clock for timing things.", elapsed)
	addClock(m, "process_time", "of processor time that the shell has used.", processTime)
	m.Types(datetime.StructTimeType)
	return m
}

func addClock(m *value.Module, name, help string, read func() time.Duration) {
	m.Functions(
		value.IO(name+"()", "The seconds "+help, func(*value.Thread, []any) any { return read().Seconds() }),
		value.IO(name+"_ns()", "The nanoseconds "+help, func(*value.Thread, []any) any { return int(read()) }),
	)
}

func processTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(value.NewOSError(err))
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func timeSleep(t *value.Thread, args []any) any {
	nanoseconds := value.ToFloat(args[0]) * float64(time.Second)
	if nanoseconds < 0 || math.IsNaN(nanoseconds) {
		panic(value.ValueError.New("sleep length must be non-negative"))
	} else if nanoseconds >= math.MaxInt64 {
		panic(value.OverflowError.New("sleep length is too large"))
	}
	if err := t.Sleep(time.Duration(nanoseconds)); err != nil {
		panic(err)
	}
	return nil
}

func instantOrNow(seconds any) time.Time {
	if seconds == nil {
		return time.Now()
	}
	return datetime.Instant(math.Floor(value.ToFloat(seconds)))
}

func localTime(t *value.Thread, seconds any) *datetime.StructTime {
	return datetime.StructTimeOf(instantOrNow(seconds).In(datetime.Local(t).Location()))
}

func formatStructTime(t *value.Thread, format string, parts any) string {
	if !value.Given(parts) {
		parts = localTime(t, nil)
	}
	return datetime.ToStructTime(parts).Strftime(format, datetime.Local(t))
}
