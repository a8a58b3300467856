package nested

import (
	"strconv"

	"marceau/internal/format/json"
	"marceau/internal/value"
)

// CellText is a value where only text fits, as in CSV: None is empty, a date is ISO, and a nested value is JSON.
func CellText(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	case json.Dated:
		return v.ISO()
	case value.PathLike:
		return v.FSPath()
	}
	_, isMapping := value.AsDict(v)
	if _, isList := Items(v); !isList && !isMapping {
		return value.Str(v)
	}
	encoder := json.Encoder{Rich: true, Unicode: true, Default: func(v any) any { return value.Str(v) }}
	return string(encoder.Append(nil, v))
}
