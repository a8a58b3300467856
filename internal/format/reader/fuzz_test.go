package reader

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"marceau/internal/format/json"
	"marceau/internal/format/writer"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// trickle gives its input a few bytes at a time, with a wait before each lot, as a slow pipe does.
type trickle struct {
	decodedReader
	step    int
	waiting bool
}

func (r *trickle) Read(into []byte) (int, error) {
	r.waiting = !r.waiting
	if r.waiting {
		return 0, errNotYet
	}
	return r.decodedReader.Read(into[:min(len(into), r.step)])
}

// readAll gives the rows, with an error's text for its value. A step makes the input trickle.
func readAll(t *testing.T, data string, options Options, step int) []stream.Row {
	t.Helper()
	s := Open(t.Context(), Input{Reader: strings.NewReader(data), Name: "input", Size: int64(len(data)/2 + 1)}, options)
	if step > 0 {
		s.blocks.input = &trickle{decodedReader: s.blocks.input, step: step}
	}
	return rowsOf(t, s)
}

func rowsOf(t *testing.T, s *Source) []stream.Row {
	t.Helper()
	defer s.Close()
	var rows []stream.Row
	var b stream.Batch
	for !s.Ended() {
		chunk, err := s.Next(0)
		if err != nil {
			t.Fatal(err)
		} else if chunk != nil {
			chunk.Fill(&b)
			rows = appendRows(rows, &b)
		}
	}
	return rows
}

func appendRows(rows []stream.Row, b *stream.Batch) []stream.Row {
	odd := b.Odd
	for i := 0; i <= b.Len(); i++ {
		for ; len(odd) > 0 && odd[0].Before == i; odd = odd[1:] {
			rows = append(rows, odd[0].Row)
			if odd[0].Err != nil {
				rows[len(rows)-1].Value = "error: " + odd[0].Err.Error()
			}
		}
		if i < b.Len() {
			rows = append(rows, stream.Row{Value: b.Value(i), Origin: b.Origin(i)})
		}
	}
	return rows
}

func describe(rows []stream.Row) []string {
	var lines []string
	for _, row := range rows {
		lines = append(lines, fmt.Sprintf("%d: %s", row.Origin.Line, value.Repr(row.Value)))
	}
	return lines
}

func FuzzCSV(f *testing.F) {
	for _, seed := range []string{
		"", "a,b\n1,2\n", "a,b\r\n\r\n\"x\r\ny\",\"\"\"\"\r\n", "a\rb,c\r", "a,\"b\nc,d\n", "a,\"b\nc,\"d\"\n\"e\"f,g",
		"sep=;\nTitle;;\n;;\na;b;c\n1,5;2;3\n", "name\nBo,dog\n", ",,\na,a,,class\n1\n1,2,3,4,5\n", "K\xf6ln,é\n",
		"\xff\xfea\x00\t\x00b\x00\n\x00\x00\xd8", "\xef\xbb\xbf\"a\",b", "\x1f\x8b\x08\x00", "a§\"b§\"§c\n",
		"{\"a\": [1, 2.5, null]}\n\n{\"a\":\n[\"\\ud83d\"]\r\n", "{\n \"a\": 1\n}\n",
	} {
		f.Add(seed, uint8(len(seed)))
	}
	f.Fuzz(func(t *testing.T, data string, choice uint8) {
		separator := []string{",", ";", "\t", "§"}[choice%4]
		// What is found out from the start of a file may rightly depend on how much has arrived.
		if isIndented(data) {
			data = "\n" + data
		}
		for _, options := range []Options{
			{Format: Text},
			{Format: JSONLines},
			{Format: Table, Separator: separator},
			{Format: Table, Separator: separator, Headings: UseHeadings, Skip: new(int(choice) / 128)},
		} {
			whole := describe(readAll(t, data, options, 0))
			slow := describe(readAll(t, data, options, 1+int(choice)/4%8))
			if diff := cmp.Diff(whole, slow); diff != "" {
				t.Fatalf("with %+v, the rows depend on how the bytes arrive:\n%s", options, diff)
			}
		}
		for _, options := range []Options{{Format: JSON}, {Format: Table}, {Format: Table, Headings: UseHeadings}} {
			checkOrder(t, readAll(t, data, options, int(choice)%3))
		}
		if utf8.ValidString(data) && !strings.ContainsAny(data, "\x00\x03\x18\ufeff") &&
			!strings.HasPrefix(data, "BZh") {
			checkRoundTrip(t, data)
			if !strings.Contains(data, "\r") {
				compareWithLibrary(t, data)
				compareWithDecoder(t, data)
			}
		}
	})
}

func checkOrder(t *testing.T, rows []stream.Row) {
	for i := 1; i < len(rows); i++ {
		if rows[i].Origin.Line <= rows[i-1].Origin.Line {
			t.Fatalf("the lines are out of order: %q", describe(rows))
		}
	}
}

// checkRoundTrip writes the data as cells, and reads them back.
func checkRoundTrip(t *testing.T, data string) {
	cells := append(value.Tuple{"first"}, value.ListOf(strings.Split(data, "|")).Items...)
	written := (&writer.CSV{Separator: ','}).Append(nil, stream.Of(cells))
	rows := readAll(t, string(written), Options{Format: Table, Separator: ","}, 0)
	if diff := cmp.Diff([]string{"1: " + value.Repr(cells)}, describe(rows)); diff != "" {
		t.Fatalf("what was written reads otherwise:\n%s", diff)
	}
}

// compareWithLibrary holds a table that keeps to the standard against encoding/csv.
func compareWithLibrary(t *testing.T, data string) {
	library := csv.NewReader(strings.NewReader(data))
	library.FieldsPerRecord = -1
	var want []string
	for {
		cells, err := library.Read()
		if err == io.EOF {
			break
		} else if err != nil || declaredSeparator(data) != "" {
			return
		}
		line, _ := library.FieldPos(0)
		want = append(want, fmt.Sprintf("%d: %s", line, value.Repr(value.Tuple(value.ListOf(cells).Items))))
	}
	got := describe(readAll(t, data, Options{Format: Table, Separator: ","}, 0))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("encoding/csv reads otherwise:\n%s", diff)
	}
}

// compareWithDecoder checks that every line of JSON Lines is its value or an error.
func compareWithDecoder(t *testing.T, data string) {
	got := describe(readAll(t, data, Options{Format: JSONLines}, 0))
	for i, line := range strings.Split(data, "\n") {
		want := "error: "
		if v, err := new(json.Decoder).Decode(line); err == nil {
			want = value.Repr(v)
		} else if strings.Trim(line, jsonSpace) == "" {
			continue
		}
		if len(got) == 0 || !strings.HasPrefix(got[0], fmt.Sprint(i+1, ": ")) || !strings.Contains(got[0], want) {
			t.Fatalf("line %d should give %s, but the rows left are %q", i+1, want, got)
		}
		got = got[1:]
	}
	if len(got) > 0 {
		t.Fatalf("rows from nowhere: %q", got)
	}
}
