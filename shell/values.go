package shell

import (
	"math"
	"math/big"
	"reflect"
	"slices"
	"time"

	"marceau/internal/syntax"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// Opaque is a shell value that has no Go counterpart, such as a File or a
// function. It can be given back to the session that it came from.
type Opaque struct {
	owner *Session
	held  any
	text  string
}

// String is the value's str, or the path of a File, as it was when it left the session.
func (o Opaque) String() string { return o.text }

func (s *Session) fieldsToGo(t *value.Thread, fields []any) []any {
	return s.itemsToGo(t, fields, value.Nesting{})
}

func (s *Session) itemsToGo(t *value.Thread, items []any, depth value.Nesting) []any {
	converted := make([]any, len(items))
	for i, item := range items {
		converted[i] = s.toGo(t, item, depth.Deeper())
	}
	return converted
}

func (s *Session) toGo(t *value.Thread, v any, depth value.Nesting) any {
	switch v := v.(type) {
	case nil, bool, int, float64, string:
		return v
	case *big.Int:
		return new(big.Int).Set(v)
	case value.Bytes:
		return []byte(v)
	case value.Tuple, *value.List, *value.Set:
		return s.itemsToGo(t, value.Collect(t, v), depth)
	case *value.NamedTuple:
		return s.mapToGo(t, v.Class.Fields, v.Tuple, depth)
	case datetime.DateTime:
		return v.GoTime()
	case datetime.Delta:
		if duration, fits := durationOf(v); fits {
			return duration
		}
	case value.PathLike:
		return Opaque{s, v, v.FSPath()}
	}
	if d, ok := value.AsDict(v); ok {
		if keys, ok := stringKeys(d); ok {
			return s.mapToGo(t, keys, value.Collect(t, d.View(value.ValuesView)), depth)
		}
	}
	return Opaque{s, v, value.Str(v)}
}

func durationOf(delta datetime.Delta) (time.Duration, bool) {
	micros, ok := value.Binary(syntax.FloorDiv, delta, datetime.NewDelta(0, 1)).(int)
	return time.Duration(micros) * time.Microsecond, ok && max(micros, -micros) <= math.MaxInt/int(time.Microsecond)
}

func stringKeys(d *value.Dict) (keys []string, ok bool) {
	for key := range d.All() {
		name, ok := key.(string)
		if !ok {
			return nil, false
		}
		keys = append(keys, name)
	}
	return keys, true
}

func (s *Session) mapToGo(t *value.Thread, keys []string, values []any, depth value.Nesting) map[string]any {
	converted := make(map[string]any, len(keys))
	for i, item := range s.itemsToGo(t, values, depth) {
		converted[keys[i]] = item
	}
	return converted
}

func (s *Session) fromGo(v any, depth value.Nesting) any {
	switch v := v.(type) {
	case nil:
		return nil
	case *big.Int:
		return value.FromBig(new(big.Int).Set(v))
	case []byte:
		return value.Bytes(v)
	case time.Time:
		return datetime.Aware(v)
	case time.Duration:
		return datetime.NewDelta(0, int(v.Microseconds()))
	case Opaque:
		if v.owner != s {
			panic(value.ValueError.New("%s belongs to another session", v.text))
		}
		return v.held
	}
	return s.fromReflected(reflect.ValueOf(v), depth.Deeper())
}

func (s *Session) fromReflected(v reflect.Value, depth value.Nesting) any {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return v.Bool()
	case kind == reflect.String:
		return v.String()
	case v.CanInt():
		return int(v.Int())
	case v.CanUint():
		return value.FromBig(new(big.Int).SetUint64(v.Uint()))
	case v.CanFloat():
		return v.Float()
	case kind == reflect.Slice || kind == reflect.Array:
		list := &value.List{Items: make([]any, v.Len())}
		for i := range list.Items {
			list.Items[i] = s.fromGo(v.Index(i).Interface(), depth)
		}
		return list
	case kind == reflect.Map:
		return s.fromMap(v, depth)
	}
	panic(value.TypeError.New("a Go value of type %s cannot be given to the shell", v.Type()))
}

// fromMap sorts the keys, since a dict has an order and a Go map has none.
func (s *Session) fromMap(v reflect.Value, depth value.Nesting) *value.Dict {
	var pairs [][2]any
	for key, item := range v.Seq2() {
		pairs = append(pairs, [2]any{s.fromGo(key.Interface(), depth), s.fromGo(item.Interface(), depth)})
	}
	slices.SortFunc(pairs, func(a, b [2]any) int {
		return value.BoolToInt(value.Less(b[0], a[0])) - value.BoolToInt(value.Less(a[0], b[0]))
	})
	d := &value.Dict{Record: v.Type().Key().Kind() == reflect.String}
	for _, pair := range pairs {
		d.Set(pair[0], pair[1])
	}
	return d
}
