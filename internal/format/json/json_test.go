package json

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"marceau/internal/stream"
	"marceau/internal/value"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		``, ` null `, `[1, -0, 2.5e-3, 1E400, 123456789012345678901234567890]`, `{"a": {"b": [true, false]}, "a": 2}`,
		`"\u00e9\ud83d\ude00\n\/"`, `"\ud83d"`, `"\udc80"`, `"\udcc3\udca9"`, "\"\xff\xed\xa0\x80\"", `"\u12"`, `"\`,
		"\"\t\"",
		`{"k": [0, -1, 12.5e3, {"k": "\n"}], "\u006b": 01}`,
		"\"\\ud800\xf2\"", "\"\xed\xb2\x80\"",
		`[1,]`, `{"a" 1}`, `{,}`, `01`, `-`, `1.`, `1e+`, `[NaN, -Infinity]`, `{} {}`, "\ufeff1", "[\x00]",
		strings.Repeat("[", 1001), `-0`, `[-0.0,1.50,0.00001,100.0]`, `[0.1, 0.0]`, `"\\u\/"`, `{ }`,
	} {
		f.Add(seed)
	}
	var d Decoder // Shared, so that what one text leaves behind would show in the next.
	f.Fuzz(func(t *testing.T, text string) {
		decoded, err := d.Decode(text)
		refusal, isRefusal := errors.AsType[*Error](err)
		if err != nil && !isRefusal {
			t.Fatalf("Decode(%q) raised %v", text, err)
		}
		checkTable(t, text)
		checkTable(t, `{"cell": `+text+"}")
		comparable := !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity") &&
			(err == nil || refusal.Reason != TooDeep)
		if valid := stdjson.Valid([]byte(text)); comparable && valid != (err == nil) {
			t.Fatalf("Decode(%q) gave the error %v, but encoding/json says valid is %v", text, err, valid)
		}
		if err != nil {
			return
		}
		for _, e := range []Encoder{{}, {Unicode: true, Indented: true}} {
			written := string(e.Append(nil, decoded))
			if again, err := d.Decode(written); err != nil || !value.Same(again, decoded) {
				t.Fatalf("%q was written as %q, which reads as %s, %v", text, written, value.Repr(again), err)
			}
		}
	})
}

func BenchmarkDecodeLine(b *testing.B) {
	const line = `{"id": 123456, "user": {"name": "user 17", "age": 41}, "tags": ["a", "b"], "price": 12.75, "ok": true}`
	d := Decoder{Records: true}
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		if _, err := d.Decode(line); err != nil {
			b.Fatal(err)
		}
	}
}

func TestDamagedTextFailsAlikeHoweverItIsRead(t *testing.T) {
	const line = `{"id": -12.5e3, "who": {"name": "a long\tname \u00e9", "id":0},` +
		` "tags": ["a", [], {}, null], "ok":true}`
	const damage = "{}[]\",:\\ \t0-.eu\x01é"
	r := rand.New(rand.NewPCG(1, 2))
	var seasoned Decoder
	for range 20000 {
		at := r.IntN(len(line))
		text := line[:at] + string(damage[r.IntN(len(damage))]) + line[at+r.IntN(2):]
		want, wantErr := new(Decoder).Decode(text)
		if valid := stdjson.Valid([]byte(text)); valid != (wantErr == nil) {
			t.Fatalf("%q gave the error %v, but encoding/json says valid is %v", text, wantErr, valid)
		}
		got, err := seasoned.Decode(text)
		if !value.Same(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("%q gave %s, %v; want %s, %v", text, value.Repr(got), err, value.Repr(want), wantErr)
		}
		checkTable(t, text)
	}
}

// checkTable holds a Table's row, as text and once parsed, to what the decoder and the encoder make of a text.
func checkTable(t *testing.T, text string) {
	t.Helper()
	if !utf8.ValidString(text) {
		return
	}
	b := stream.Batch{Shape: stream.Shape{Single: true}, Columns: make([]stream.Column, 1)}
	table := NewTable(text, 1, nil)
	if added := table.Add(0, len(text)); !table.Finish(&b.Columns[0]) || !added {
		return
	}
	decoded, err := (&Decoder{Records: true}).Decode(text)
	if err != nil {
		t.Fatalf("a table took %q, which has the error %v", text, err)
	}
	e := BatchEncoder{Encoder: Encoder{Rich: true, Unicode: true}}
	want := string(e.Append(nil, decoded))
	for range 2 {
		copied, boxed := string(e.AppendRow(nil, &b, 0)), string(e.Append(nil, b.Value(0)))
		if copied != want || boxed != want {
			t.Fatalf("%q was written as %q, and once boxed as %q; want %q", text, copied, boxed, want)
		}
		for j := range b.Columns[0].Items {
			if cell := &b.Columns[0].Items[j]; cell.IsDocuments() {
				cell.Parse()
			}
		}
	}
}
