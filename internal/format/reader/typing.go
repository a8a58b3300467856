package reader

import (
	"fmt"
	"slices"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/format/infer"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/types/wildcard"
	"marceau/internal/value"
)

// typedLines is how many lines of a table its types are judged from.
const typedLines = 10_000

// Records says how a table's lines become records.
type Records struct {
	// Text names the columns that stay text. A name may hold wildcards.
	Text []string
	// Order settles the dates that their column does not.
	Order infer.Order
	// Names, if set, are the headings of a table that has none.
	Names []string
}

// typing gives one table's columns their types. Once settled, it never changes.
type typing struct {
	source  *Source
	class   *value.TupleClass
	shape   stream.Shape
	surveys []infer.Survey
	asText  []bool
	types   []infer.Type
	// wasEmpty marks the columns that had no cell to be judged by.
	wasEmpty []bool
}

func (s *Source) newTyping(class *value.TupleClass) (*typing, error) {
	width := len(class.Keys())
	t := &typing{source: s, class: class, surveys: make([]infer.Survey, width), asText: make([]bool, width)}
	t.shape, t.wasEmpty = stream.RecordShape(class.Keys()), make([]bool, width)
	if s.options.Records == nil {
		return t, nil
	}
	for _, name := range s.options.Records.Text {
		if !t.keepAsText(name) {
			return nil, advise(textual.Suggest(name, class.Keys()), "--text names %s, but the headings are %s",
				value.Repr(name), listNames(class.Keys()))
		}
	}
	return t, nil
}

func listNames(names []string) string {
	listed := value.Repr(value.ListOf(names))
	return listed[1 : len(listed)-1]
}

func (t *typing) keepAsText(name string) (found bool) {
	if i := t.class.Column(name); i >= 0 && (t.class.Keys()[i] == name || !strings.ContainsAny(name, "*?")) {
		t.asText[i] = true
		return true
	}
	for i, key := range t.class.Keys() {
		if wildcard.Match(name, key) {
			t.asText[i], found = true, true
		}
	}
	return found
}

// observe takes the rows of a batch of text, from one position up to another.
func (t *typing) observe(b *stream.Batch, from, to int) {
	for i := range t.surveys {
		if t.asText[i] {
			continue
		}
		for _, cell := range b.Columns[i].Strs[from:to] {
			t.surveys[i].Add(cell)
		}
	}
}

// settle gives each column the type of what was observed.
func (t *typing) settle(decimalComma bool) {
	s := t.source
	for i, key := range t.class.Keys() {
		found := infer.Type{}
		if s.options.Records != nil && !t.asText[i] {
			t.wasEmpty[i] = t.surveys[i].IsEmpty()
			if t.wasEmpty[i] {
				t.surveys[i].Add("0") // Numbers that come later would otherwise be text, in silence.
			}
			found = t.surveys[i].Type(infer.Defaults{DecimalComma: decimalComma, Order: s.options.Records.Order})
		}
		switch found.Doubt {
		case infer.OpenOrder:
			s.warn("say which with --dayfirst or --monthfirst, or keep them with --text "+textFlag(key),
				"%s: the dates in column %s stay text, since either the day or the month could come first",
				s.input.Name, value.Repr(key))
		case infer.MixedOrders:
			s.warn("neither --dayfirst nor --monthfirst fits them all; keep them with --text "+textFlag(key),
				"%s: the dates in column %s stay text, since some have the day first and some the month",
				s.input.Name, value.Repr(key))
		}
		t.types = append(t.types, found)
	}
	t.surveys = nil
}

// textFlag gives the value of --text that names a column.
func textFlag(key string) string { return textual.ShellQuote(strings.ReplaceAll(key, ",", "?")) }

// convert makes records of a batch of text. Wanted, unless nil, is all that will be read of them.
func (t *typing) convert(b *stream.Batch, wanted *stream.KeyTree) {
	for i, read := range wanted.Columns(stream.Shape{Class: t.class}) {
		if !read {
			b.Columns[i].Reset(stream.Unread)
		} else if misfit, cell := t.types[i].Convert(&b.Columns[i]); misfit >= 0 {
			t.noteMisfit(b, i, misfit, cell)
		}
	}
	b.Shape = t.shape
}

func (t *typing) noteMisfit(b *stream.Batch, column, row int, cell string) {
	key := t.class.Keys()[column]
	held := "holds " + t.types[column].Kind.Plural()
	if t.wasEmpty[column] {
		held = "began empty and is taken to hold numbers"
	}
	warning := &diag.Warning{
		Topic: t.source.input.Name + "\x00" + key,
		Message: fmt.Sprintf("%s: column %s %s, so %s stays text, as will any other cell that does not fit",
			t.source.place(b.Lines[row]), value.Repr(key), held, diag.ShowRow(stream.Of(cell))),
		Hint: "keep the whole column as text with --text " + textFlag(key),
	}
	at := slices.IndexFunc(b.Odd, func(odd stream.OddRow) bool { return odd.Before > row })
	if at < 0 {
		at = len(b.Odd)
	}
	b.Odd = slices.Insert(b.Odd, at,
		stream.OddRow{Before: row, Row: stream.Of(diag.NoValue), Err: warning, Column: key})
}
