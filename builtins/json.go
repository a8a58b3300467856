package builtins

import (
	"errors"
	"strings"
	"sync"

	"marceau/internal/format/json"
	"marceau/internal/value"
)

const (
	loadOptions = "*, object_hook=None, object_pairs_hook=None, parse_int=None, parse_float=None, parse_constant=None, strict=True)"
	dumpOptions = "*, skipkeys=False, ensure_ascii=True, allow_nan=True, sort_keys=False, " +
		"indent=None, separators=None, default=None, check_circular=True)"
)

func init() {
	register("json", newJSON)
	predefine(func(m *value.Module) {
		m.Functions(
			value.Pure("json_parse(text)", "Decode JSON text, with its objects as records.",
				func(t *value.Thread, args []any) any {
					return decodeJSON(t, args[0], func(d *json.Decoder) { d.Records = true })
				}),
			value.Pure("json_format(value)", "A value as JSON text.", func(t *value.Thread, args []any) any {
				return string((&json.Encoder{Poll: t.Poll}).Append(nil, args[0]))
			}),
		)
	})
}

func newJSON() *value.Module {
	m := value.NewModule("json",
		value.Pure("loads(s, "+loadOptions, "Decode JSON text.", func(t *value.Thread, args []any) any {
			return loadJSON(t, args[0], args[1:])
		}),
		value.Pure("load(fp, "+loadOptions, "Decode the JSON in an open file.", func(t *value.Thread, args []any) any {
			return loadJSON(t, value.Call(t, value.Attr(t, args[0], "read")), args[1:])
		}),
		value.Pure("dumps(obj, "+dumpOptions, "A value as JSON text.", func(t *value.Thread, args []any) any {
			return dumpJSON(t, args[0], args[1:])
		}),
		value.Pure("dump(obj, fp, "+dumpOptions, "Write a value to an open file as JSON.",
			func(t *value.Thread, args []any) any {
				value.Call(t, value.Attr(t, args[1], "write"), dumpJSON(t, args[0], args[2:]))
				return nil
			}),
	)
	m.Types(json.DecodeError)
	return m
}

// jsonDecoders keeps what decoders have learnt about keys from one row to the next.
var jsonDecoders = sync.Pool{New: func() any { return new(json.Decoder) }}

func decodeJSON(t *value.Thread, source any, configure func(*json.Decoder)) any {
	text, ok := source.(string)
	if data, isBytes := source.(value.Bytes); isBytes {
		text = strings.TrimPrefix(string(data), "\ufeff")
	} else if !ok {
		panic(value.TypeError.New("the JSON object must be str or bytes, not %s", value.TypeName(source)))
	}
	d := jsonDecoders.Get().(*json.Decoder)
	configure(d)
	d.Poll = t.Poll
	decoded, err := d.Decode(text)
	d.Records = false
	d.Lenient = false
	d.Poll = nil
	d.Hooks = json.Hooks{}
	jsonDecoders.Put(d)
	if malformed, ok := errors.AsType[*json.Error](err); ok {
		panic(malformed.Exception())
	} else if err != nil {
		panic(err)
	}
	return decoded
}

func loadJSON(t *value.Thread, source any, options []any) any {
	return decodeJSON(t, source, func(d *json.Decoder) {
		d.Hooks = json.Hooks{
			Object: jsonHook(t, options[0]), Pairs: jsonHook(t, options[1]),
			Int: jsonHook(t, options[2]), Float: jsonHook(t, options[3]), Constant: jsonHook(t, options[4]),
		}
		d.Lenient = !value.Truth(options[5])
	})
}

func jsonHook(t *value.Thread, function any) func(any) any {
	if function == nil {
		return nil
	}
	return func(v any) any { return value.Call(t, function, v) }
}

// usualJSON is the room that a row takes, as a rule.
const usualJSON = 128

func dumpJSON(t *value.Thread, v any, options []any) string {
	indent, separators := options[4], options[5]
	e := json.Encoder{
		SkipKeys: value.Truth(options[0]), Unicode: !value.Truth(options[1]),
		RefuseNaN: !value.Truth(options[2]), SortKeys: value.Truth(options[3]),
		Indented: indent != nil, Default: jsonHook(t, options[6]), Poll: t.Poll,
	}
	if text, ok := indent.(string); ok {
		e.Indent = text
	} else if e.Indented {
		e.Indent = value.Repeat(" ", value.ToInt(indent))
	}
	if separators != nil {
		pair := value.Unpack(t, separators, 2, -1)
		e.Comma, e.Colon = new(value.ToStr(pair[0], "a separator")), new(value.ToStr(pair[1], "a separator"))
	}
	return string(e.Append(make([]byte, 0, usualJSON), v))
}
