package urlparse

import (
	"strings"

	"marceau/internal/value"
)

func queryFunctions() []*value.Builtin {
	const parameters = "(qs, keep_blank_values=False, strict_parsing=False, encoding='utf-8', errors='replace', max_num_fields=None, separator='&')"
	return []*value.Builtin{
		value.Pure("parse_qsl"+parameters, "A query's names and values, as a list of pairs.",
			func(_ *value.Thread, args []any) any {
				return value.ListOf(parseQuery(args))
			}),
		value.Pure("parse_qs"+parameters, "A query as a dict, with a list of values for each name.",
			func(_ *value.Thread, args []any) any {
				fields := &value.Dict{}
				for _, pair := range parseQuery(args) {
					place, added := fields.Insert(pair[0])
					if added {
						*place = &value.List{}
					}
					values := (*place).(*value.List)
					values.Items = append(values.Items, pair[1])
				}
				return fields
			}),
		value.Pure("urlencode(query, doseq=False, safe='', encoding=None, errors=None, quote_via=?)",
			"A query from a dict or from pairs.", encodeQuery),
	}
}

func parseQuery(args []any) []value.Tuple {
	query := toText(args[0])
	keepBlanks := value.Truth(args[1])
	strict := value.Truth(args[2])
	if query == "" {
		return nil
	}
	fields := value.Split(nil, query, value.ToStr(args[6], "separator"), -1)
	if args[5] != nil && len(fields) > value.ToInt(args[5]) {
		panic(value.ValueError.New("Max number of fields exceeded"))
	}
	c := newCodec(args[3], args[4], "replace")
	var pairs []value.Tuple
	for _, field := range fields {
		name, text, found := strings.Cut(field, "=")
		if strict && !found {
			panic(value.ValueError.New("bad query field: %s", value.Repr(field)))
		}
		if text != "" || keepBlanks && field != "" {
			pairs = append(pairs, value.Tuple{c.unquotePlus(name), c.unquotePlus(text)})
		}
	}
	return pairs
}

func encodeQuery(t *value.Thread, args []any) any {
	encode := func(v any) string {
		var encoding, errors any
		if _, isBytes := value.AsBytes(v); !isBytes {
			v, encoding, errors = value.Str(v), args[3], args[4]
		}
		if value.Given(args[5]) {
			return value.ToStr(value.Call(t, args[5], v, args[2], encoding, errors), "the result of quote_via")
		}
		return quote(toData(v, encoding, errors), value.ToPath(args[2]), true)
	}
	var fields []string
	size := 0
	for _, item := range queryItems(t, args[0]) {
		pair := value.Unpack(t, item, 2, -1)
		values := pair[1:]
		_, isBytes := value.AsBytes(pair[1])
		if _, sized := pair[1].(value.Sized); sized && !isBytes && value.Truth(args[1]) {
			values = value.Collect(t, pair[1])
		}
		for _, v := range values {
			field := encode(pair[0]) + "=" + encode(v)
			size += len(field)
			value.CheckSize(size, 1)
			fields = value.Append(fields, field)
		}
	}
	return value.Join(fields, "&")
}

func queryItems(t *value.Thread, query any) []any {
	if d, ok := value.AsDict(query); ok {
		return value.Collect(t, d.View(value.ItemsView))
	}
	if items, ok := value.FindAttr(t, query, "items"); ok {
		return value.Collect(t, value.Call(t, items))
	}
	items, ok := value.AsItems(query)
	if ok && len(items) > 0 {
		_, ok = value.AsTuple(items[0])
	}
	if !ok {
		panic(value.TypeError.New("urlencode() wants a mapping or a sequence of tuples, not %s", value.TypeName(query)))
	}
	return items
}
