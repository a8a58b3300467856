package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"sync"
	"time"

	meta "github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"

	"marceau/internal/stream"
	"marceau/internal/types/datetime"
	"marceau/internal/types/decimal"
	"marceau/internal/value"
)

// converter turns stored values into the shell's. It sets doubt, the end of a sentence about the column, if one
// could not be kept as it was.
type converter func(stored stream.Column, doubt *string) stream.Column

const (
	secondsPerDay = 24 * 60 * 60
	epochOrdinal  = 719163  // That of 1970-01-01.
	epochJulian   = 2440588 // Likewise.
	// maxDecimalDigits is far beyond the 76 of any other program.
	maxDecimalDigits = 10_000
)

const (
	doubtOfNanoseconds = "has nanoseconds, which are cut to the microseconds that a time holds"
	doubtOfRange       = "has dates or times beyond those that marceau holds (years 1 to 9999), which are given as text"
)

// converterFor gives the conversion of a leaf. If its type is not known, that is the one of its physical type.
func converterFor(e *element) (convert converter, known bool) {
	if convert := annotatedConverter(e); convert != nil {
		return convert, true
	}
	_, isNull := e.annotation.(*meta.NullType)
	known = isNull || e.annotation == nil && !e.unknown
	switch e.Type.V {
	case meta.Int96:
		return eachStr(int96), known
	case meta.ByteArray, meta.FixedLenByteArray:
		return eachStr(func(s string, _ *string) any { return value.Bytes(strings.Clone(s)) }), known
	}
	return unchanged, known
}

func annotatedConverter(e *element) converter {
	switch e.Type.V {
	case meta.Int32, meta.Int64:
		return intConverter(e)
	case meta.ByteArray, meta.FixedLenByteArray:
		return bytesConverter(e)
	}
	return nil
}

func intConverter(e *element) converter {
	switch t := e.annotation.(type) {
	case *meta.IntType:
		if t.IsSigned {
			return unchanged
		} else if e.Type.V == meta.Int32 {
			return unsigned32
		}
		return unsigned64
	case *meta.DecimalType:
		if isSound(t) {
			return eachInt(func(n int, _ *string) any { return scaled(strconv.Itoa(n), t.Scale) })
		}
	case *meta.DateType:
		return eachInt(date)
	case *meta.TimeType:
		if t.Unit.Value != nil {
			return eachInt(timeOfDay(t.Unit.Value.Duration(), t.IsAdjustedToUTC))
		}
	case *meta.TimestampType:
		if t.Unit.Value != nil {
			return eachInt(timestamp(t.Unit.Value.Duration(), t.IsAdjustedToUTC))
		}
	}
	return nil
}

func bytesConverter(e *element) converter {
	hasLength := func(length int32) bool { return e.Type.V == meta.FixedLenByteArray && e.TypeLength.V == length }
	switch t := e.annotation.(type) {
	case *meta.StringType, *meta.EnumType, *meta.JsonType:
		return unchanged
	case *meta.DecimalType:
		if isSound(t) {
			return eachStr(func(s string, _ *string) any { return scaled(twosComplement(s).String(), t.Scale) })
		}
	case *meta.UUIDType:
		if hasLength(16) {
			return eachStr(uuid)
		}
	case *meta.Float16Type:
		if hasLength(2) {
			return eachStr(halfFloat)
		}
	case *intervalType:
		if hasLength(intervalSize) {
			return eachStr(interval)
		}
	}
	return nil
}

func unchanged(stored stream.Column, _ *string) stream.Column { return stored }

func eachInt(convert func(n int, doubt *string) any) converter {
	return func(stored stream.Column, doubt *string) stream.Column { return each(stored.Ints, convert, doubt) }
}

func eachStr(convert func(s string, doubt *string) any) converter {
	return func(stored stream.Column, doubt *string) stream.Column { return each(stored.Strs, convert, doubt) }
}

func each[T any](stored []T, convert func(T, *string) any, doubt *string) stream.Column {
	values := make([]any, len(stored))
	for i, v := range stored {
		values[i] = convert(v, doubt)
	}
	return stream.Column{Kind: stream.Values, Values: values}
}

func unsigned32(stored stream.Column, _ *string) stream.Column {
	for i, n := range stored.Ints {
		stored.Ints[i] = int(uint32(n))
	}
	return stored
}

func unsigned64(stored stream.Column, doubt *string) stream.Column {
	for _, n := range stored.Ints {
		if n < 0 {
			return each(stored.Ints, func(n int, _ *string) any {
				return value.FromBig(new(big.Int).SetUint64(uint64(n)))
			}, doubt)
		}
	}
	return stored
}

func isSound(t *meta.DecimalType) bool {
	return -maxDecimalDigits <= t.Scale && t.Scale <= maxDecimalDigits
}

func scaled(digits string, scale int32) any {
	d, _ := decimal.Parse(digits + "e" + strconv.Itoa(-int(scale)))
	return d
}

func twosComplement(bigEndian string) *big.Int {
	if len(bigEndian) > maxDecimalDigits {
		panic(fault{fmt.Errorf("a decimal is longer than the limit of %d bytes", maxDecimalDigits)})
	}
	n := new(big.Int).SetBytes([]byte(bigEndian))
	if bigEndian != "" && bigEndian[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bigEndian))))
	}
	return n
}

func date(days int, doubt *string) any {
	if ordinal := days + epochOrdinal; ordinal >= 1 && ordinal <= datetime.MaxOrdinal {
		return datetime.Date{Ordinal: ordinal}.Boxed()
	}
	*doubt = doubtOfRange
	if days == math.MaxInt32 || days == -math.MaxInt32 {
		return infinity(days)
	}
	return time.Unix(int64(days)*secondsPerDay, 0).UTC().Format(time.DateOnly)
}

// infinity names what DuckDB and PostgreSQL store as the greatest number or its negative.
func infinity(sign int) string {
	if sign < 0 {
		return "-infinity"
	}
	return "infinity"
}

func zoneFor(inUTC bool) *datetime.Zone {
	if inUTC {
		return datetime.UTC
	}
	return nil
}

func timeOfDay(unit time.Duration, inUTC bool) func(int, *string) any {
	perDay := int(24 * time.Hour / unit)
	return func(n int, doubt *string) any {
		if n == perDay {
			*doubt = doubtOfRange
			return "24:00:00"
		} else if n < 0 || n > perDay {
			panic(fault{damaged("a time of day is out of range")})
		}
		nanos := n * int(unit)
		if nanos%1000 != 0 {
			*doubt = doubtOfNanoseconds
		}
		return datetime.Time{Micros: nanos / 1000, Zone: zoneFor(inUTC)}
	}
}

func timestamp(unit time.Duration, inUTC bool) func(int, *string) any {
	perSecond := int(time.Second / unit)
	return func(n int, doubt *string) any {
		if n == math.MaxInt64 || n == -math.MaxInt64 {
			*doubt = doubtOfRange
			return infinity(n)
		}
		return moment(time.Unix(int64(n/perSecond), int64(n%perSecond)*int64(unit)), inUTC, doubt)
	}
}

// int96 reads Impala's timestamp: the nanoseconds of the day, and the Julian day.
func int96(s string, doubt *string) any {
	nanos := int64(binary.LittleEndian.Uint64([]byte(s)))
	days := int64(int32(binary.LittleEndian.Uint32([]byte(s[8:])))) - epochJulian
	return moment(time.Unix(days*secondsPerDay, nanos), false, doubt)
}

func moment(t time.Time, inUTC bool, doubt *string) any {
	t = t.UTC()
	ordinal := value.FloorDivInts(int(t.Unix()), secondsPerDay) + epochOrdinal
	if ordinal < 1 || ordinal > datetime.MaxOrdinal {
		*doubt = doubtOfRange
		return t.Format("2006-01-02T15:04:05.999999999")
	}
	if t.Nanosecond()%1000 != 0 {
		*doubt = doubtOfNanoseconds
	}
	return datetime.Naive(t).Assuming(zoneFor(inUTC))
}

func uuid(s string, _ *string) any {
	return fmt.Sprintf("%x-%x-%x-%x-%x", s[:4], s[4:6], s[6:8], s[8:10], s[10:])
}

func halfFloat(s string, _ *string) any {
	return float64(float16.Frombits(binary.LittleEndian.Uint16([]byte(s))).Float32())
}

const intervalSize = 12

// intervalClass makes named tuples, since rows share the values of a page, and so must not be able to change them.
var intervalClass = sync.OnceValue(func() *value.TupleClass {
	return value.NewTupleClass("interval", []string{"months", "days", "milliseconds"})
})

// interval gives a timedelta, or a record if there are months, whose length is not fixed.
func interval(s string, doubt *string) any {
	part := func(i int) int { return int(int32(binary.LittleEndian.Uint32([]byte(s[4*i:])))) }
	months := part(0)
	days := part(1)
	millis := int(uint32(part(2)))
	if months == 0 {
		return datetime.NewDelta(days, millis*1000)
	}
	*doubt = "has intervals with months, which no timedelta holds, so those are given as records"
	return intervalClass().New(months, days, millis)
}
