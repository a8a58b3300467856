package toml

import (
	"errors"
	"io"
	"math"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"marceau/internal/format"
	"marceau/internal/format/infer"
	"marceau/internal/format/nested"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

const maxSize = 64 << 20

func read(in format.Input) error {
	text, err := io.ReadAll(&nested.Limited{Input: in, What: "it", Limit: maxSize})
	if err != nil {
		return err
	}
	document, err := parse(in, text)
	if err != nil {
		return err
	}
	path := in.Flags()["at"]
	if path == "" && isRows(document) {
		path = rowsKey
	}
	part, err := nested.At(document, path)
	if err != nil {
		return err
	}
	return nested.Emit(in, part)
}

// isRows says whether a table is nothing but a list under rowsKey.
func isRows(document *value.Dict) bool {
	rows, _ := document.Get(rowsKey)
	_, isList := nested.Items(rows)
	return isList && document.Len() == 1
}

// scalar leaves the finer rules for numbers and dates to the library.
func (b *builder) scalar(n *unstable.Node) (any, error) {
	text := string(n.Data)
	switch n.Kind {
	case unstable.String:
		return text, nil
	case unstable.Bool:
		return text == "true", nil
	}
	var checked struct{ V any }
	if err := toml.Unmarshal([]byte("V="+text), &checked); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	switch v := checked.V.(type) {
	case int64:
		return int(v), nil
	case float64:
		return float(text), nil
	}
	return b.moment(n.Kind, text), nil
}

func float(text string) any {
	switch {
	case strings.HasSuffix(text, "nan"):
		return math.NaN()
	case text == "-inf":
		return math.Inf(-1)
	case strings.HasSuffix(text, "inf"):
		return math.Inf(1)
	}
	return infer.Fraction(strings.ReplaceAll(text, "_", ""))
}

// moment reads a date, a time or both.
func (b *builder) moment(kind unstable.Kind, text string) any {
	const microDigits = 6
	iso := strings.ToUpper(text)
	if kind == unstable.LocalTime {
		iso = time.DateOnly + "T" + iso
	}
	_, fraction, _ := strings.Cut(iso, ".")
	if end := strings.IndexAny(fraction, "Z+-"); end >= 0 {
		fraction = fraction[:end]
	}
	var moment datetime.DateTime
	ok := false
	_ = value.Try(func() { moment, ok = datetime.ParseISO(iso) })
	switch {
	case !ok:
		b.in.Warn(b.in.Name()+": a leap second or a year 0, which no datetime holds, is given as text", "")
		return text
	case len(strings.TrimRight(fraction, "0")) > microDigits:
		b.in.Warn(b.in.Name()+": nanoseconds are cut to the microseconds that a time holds", "")
	}
	switch kind {
	case unstable.LocalDate:
		return moment.Date
	case unstable.LocalTime:
		return moment.Time
	}
	return moment
}
