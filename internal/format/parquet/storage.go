package parquet

import (
	"encoding/binary"
	"math"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"

	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// none stands for no converted type.
const none deprecated.ConvertedType = -1

// storage is how a leaf is written.
type storage struct {
	physical   meta.Type
	length     int
	annotation meta.LogicalTypeValue
	// converted says the same to older readers. It counts only with an annotation.
	converted deprecated.ConvertedType
	// encode appends a value in the plain encoding, but a bool as a whole byte. It raises if that would change it.
	encode func(data []byte, v any) []byte
}

func (f *field) storage() (storage, error) {
	micros := meta.TimeUnit{Value: &meta.MicroSeconds{}}
	switch f.kind {
	case numberKind:
		return f.numbers.storage(f.path)
	case boolKind:
		return storage{physical: meta.Boolean, encode: func(data []byte, v any) []byte {
			return append(data, byte(value.BoolToInt(v.(bool))))
		}}, nil
	case bytesKind:
		return storage{physical: meta.ByteArray, encode: func(data []byte, v any) []byte {
			return appendSized(data, string(v.(value.Bytes)))
		}}, nil
	case dateKind:
		return storage{meta.Int32, 0, &meta.DateType{}, deprecated.Date, func(data []byte, v any) []byte {
			return binary.LittleEndian.AppendUint32(data, uint32(v.(datetime.Date).Ordinal-epochOrdinal))
		}}, nil
	case dateTimeKind:
		return int64Storage(&meta.TimestampType{Unit: micros}, none, unixMicros), nil
	case instantKind:
		annotation := &meta.TimestampType{IsAdjustedToUTC: true, Unit: micros}
		return int64Storage(annotation, deprecated.TimestampMicros, unixMicros), nil
	case timeKind, utcTimeKind:
		annotation := &meta.TimeType{IsAdjustedToUTC: f.kind == utcTimeKind, Unit: micros}
		return int64Storage(annotation, none, func(v any) int { return v.(datetime.Time).Micros }), nil
	case deltaKind:
		return storage{meta.FixedLenByteArray, intervalSize, &intervalType{}, deprecated.Interval, f.encodeDelta}, nil
	}
	// A column of nothing but None is text too, which every reader knows.
	return storage{meta.ByteArray, 0, &meta.StringType{}, deprecated.UTF8, f.encodeText}, nil
}

func int64Storage(annotation meta.LogicalTypeValue, converted deprecated.ConvertedType, of func(any) int) storage {
	return storage{meta.Int64, 0, annotation, converted, func(data []byte, v any) []byte {
		return binary.LittleEndian.AppendUint64(data, uint64(of(v)))
	}}
}

func unixMicros(v any) int {
	if day, ok := v.(datetime.Date); ok {
		return (day.Ordinal - epochOrdinal) * datetime.MicrosPerDay
	}
	return int(v.(datetime.DateTime).GoTime().UnixMicro())
}

func appendSized(data []byte, s string) []byte {
	return append(binary.LittleEndian.AppendUint32(data, uint32(len(s))), s...)
}

func (f *field) encodeText(data []byte, v any) []byte {
	text, ok := v.(string)
	if !ok {
		text = v.(value.PathLike).FSPath()
	}
	if !utf8.ValidString(text) {
		panic(value.ValueError.New("column %q has text that is not valid Unicode, which Parquet cannot hold", f.path).
			WithHint("name the encoding of its source with --encoding"))
	}
	return appendSized(data, text)
}

func (f *field) encodeDelta(data []byte, v any) []byte {
	delta := v.(datetime.Delta)
	if delta.Days < 0 || delta.Days > math.MaxInt32 || delta.Micros%1000 != 0 {
		panic(value.ValueError.New("column %q has the timedelta %s, but Parquet's are whole milliseconds, from zero up",
			f.path, delta.Str()).WithHint("write its total_seconds()"))
	}
	for _, part := range [...]int{0, delta.Days, delta.Micros / 1000} {
		data = binary.LittleEndian.AppendUint32(data, uint32(part))
	}
	return data
}
