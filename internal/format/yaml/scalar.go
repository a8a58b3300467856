package yaml

import (
	"encoding/base64"
	"math"
	"math/big"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"marceau/internal/format/infer"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	numberForm    = lazily(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)
	radixForm     = lazily(`^0(x[0-9a-fA-F]{1,1000}|o[0-7]{1,1000})$`)
	timestampForm = lazily(`^\d{4}-\d\d-\d\d([Tt ]\d\d:\d\d:\d\d(\.\d{1,6}0*)? ?(Z|[-+]\d\d(:\d\d)?)?)?$`)
)

func isKnown(tag string) bool {
	switch tag {
	case "", "!", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!binary", "!!timestamp", "!!map", "!!seq":
		return true
	}
	return false
}

func scalar(n *yaml.Node, tag string) (any, error) {
	if tag == "!!str" || tag == "!" || n.Tag == "!" || tag == "" && n.Style&^yaml.TaggedStyle != 0 {
		return n.Value, nil
	}
	v, fits := plain(n.Value), true
	switch tag {
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(n.Value), ""))
		v, fits = value.Bytes(data), err == nil
	case "!!float":
		if numberForm().MatchString(n.Value) {
			v = infer.Fraction(n.Value)
		}
	case "!!int":
		if numberForm().MatchString(n.Value) {
			v = infer.Number(n.Value)
		}
	}
	if _, isText := v.(string); !fits || isText && tag != "" {
		return nil, faultAt(n, "%.40q is not a valid %s", n.Value, tag)
	}
	return v, nil
}

// plain resolves a scalar without quotes by the core schema, and takes ISO dates too. A number with a needless
// leading zero stays text: it is octal to some programs, decimal to others, and usually a code.
func plain(text string) any {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1)
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1)
	case ".nan", ".NaN", ".NAN":
		return math.NaN()
	}
	switch {
	case text[0] > '9':
	case numberForm().MatchString(text) && !hasLeadingZero(text):
		return infer.Number(text)
	case radixForm().MatchString(text):
		n, _ := new(big.Int).SetString(text, 0)
		return value.FromBig(n)
	case timestampForm().MatchString(text):
		return timestamp(text)
	}
	return text
}

func hasLeadingZero(number string) bool {
	digits := strings.TrimLeft(number, "+-")
	return len(digits) > 1 && digits[0] == '0' && '0' <= digits[1] && digits[1] <= '9'
}

// timestamp leaves a day that the calendar lacks as text.
func timestamp(text string) (v any) {
	const dateLength = len("2006-01-02")
	v = text
	_ = value.Try(func() {
		if len(text) == dateLength {
			v, _ = datetime.ParseISODate(text)
			return
		}
		moment, ok := datetime.ParseISO(text[:dateLength] + "T" + strings.ReplaceAll(text[dateLength+1:], " ", ""))
		if ok {
			v = moment
		}
	})
	return v
}
