package yaml

import (
	"encoding/base64"
	"io"
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"marceau/internal/format"
	"marceau/internal/format/nested"
	"marceau/internal/stream"
	"marceau/internal/types/datetime"
	"marceau/internal/types/decimal"
	"marceau/internal/value"
)

// writer writes each row as a list of one item. Together they are one list.
type writer struct {
	out   *format.Output
	wrote bool
}

func newWriter(out *format.Output) (format.Writer, error) { return &writer{out: out}, nil }

// Write implements format.Writer.
func (w *writer) Write(row stream.Row) error {
	item := w.node(row.Whole(), 1)
	text, err := yaml.Dump(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{item}}, yaml.WithLineWidth(-1))
	if err != nil {
		return err
	}
	w.wrote = true
	_, err = w.out.Write(text)
	return err
}

// End implements format.Writer.
func (w *writer) End() (err error) {
	if !w.wrote {
		_, err = io.WriteString(w.out, "[]\n")
	}
	return err
}

func (w *writer) node(v any, depth int) *yaml.Node {
	nested.CheckDepth(depth, value.MaxNesting-1)
	if dict, ok := nested.Mapping(v); ok {
		n := &yaml.Node{Kind: yaml.MappingNode}
		for key, held := range dict.All() {
			n.Content = append(n.Content, w.node(key, depth+1), w.node(held, depth+1))
		}
		return n
	}
	if items, ok := nested.Items(v); ok {
		n := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range items {
			n.Content = append(n.Content, w.node(item, depth+1))
		}
		return n
	}
	return scalarNode(v)
}

func scalarNode(v any) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch v := v.(type) {
	case nil:
		n.Value = "null"
	case bool:
		n.Value = strings.ToLower(value.Str(v))
	case int, *big.Int:
		n.Value = value.Str(v)
	case float64, *decimal.Decimal:
		n.Value = fraction(value.Str(v))
	case datetime.Date:
		n.Value = v.ISO()
	case datetime.DateTime:
		n.Value = v.ISO()
	case value.Bytes:
		n.Tag = "!!binary"
		n.Style = yaml.TaggedStyle
		n.Value = base64.StdEncoding.EncodeToString([]byte(v))
	case string:
		n.Value, n.Style = v, styleFor(v)
	case datetime.Time:
		return scalarNode(v.ISO())
	case value.PathLike:
		return scalarNode(v.FSPath())
	default:
		panic(nested.CannotHold("YAML", v))
	}
	return n
}

// fraction spells a number so that YAML 1.1 takes it too, which wants a point before an exponent.
func fraction(text string) string {
	text = strings.ToLower(text)
	switch digits, exponent, found := strings.Cut(text, "e"); {
	case strings.Contains(text, "nan"):
		return ".nan"
	case strings.HasPrefix(text, "inf"):
		return ".inf"
	case strings.HasPrefix(text, "-inf"):
		return "-.inf"
	case found && !strings.Contains(digits, "."):
		return digits + ".0e" + exponent
	}
	return text
}

// styleFor quotes whatever any version of YAML might take for something else. The library quotes for syntax.
func styleFor(text string) yaml.Style {
	first, _ := utf8.DecodeRuneInString(text)
	startsPlainly := unicode.IsLetter(first) || first == '/'
	isUnprintable := func(char rune) bool { return char != '\n' && !unicode.IsPrint(char) }
	switch {
	case !utf8.ValidString(text):
		panic(value.ValueError.New("YAML cannot hold text that is not valid Unicode").
			WithHint("name the encoding of its source with --encoding"))
	case strings.ContainsFunc(text, isUnprintable):
		return yaml.DoubleQuotedStyle
	case strings.Contains(text, "\n"):
		// More line ends at the end would need a marker that ends the document.
		if first == ' ' || first == '\n' || strings.HasSuffix(text, "\n\n") {
			return yaml.DoubleQuotedStyle
		}
		return yaml.LiteralStyle
	case !startsPlainly:
		return yaml.SingleQuotedStyle
	}
	switch strings.ToLower(text) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return yaml.SingleQuotedStyle
	}
	return 0
}
