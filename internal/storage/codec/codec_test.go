package codec_test

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"

	"marceau/internal/session"
	"marceau/internal/storage/codec"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

const setUp = `import collections *
import decimal Decimal
import fractions Fraction
import pathlib Path
import zoneinfo ZoneInfo
import functools
import math
import operator
import os
import re
import string
import time
import urllib.parse
Point = (namedtuple('Point', 'x y', defaults=[7]))
gen 2 | map (n: (n, len)) >$ rows
(3) | args (| n: assign captor (| gen (n) |) |)
short = (x, *rest: x + 1)
`

var data = []string{
	`None`, `True`, `0`, `-1`, `2**63 - 1`, `-2**63`, `2**63`, `-2**64 - 1`, `10**50`, `1.5`, `-0.0`, `math.nan`,
	`-math.inf`,
	`''`, `'é\U0001F600'`, `os.fsdecode(b'\xff\xfe')`, `b''`, `b'\x00\xff'`, `bytearray(b'ab')`,
	`()`, `(1,)`, `[]`, `[(1, [2]), (7, 8, 9)]`, `{}`, `{2: 1, (1, 'a'): [], None: {}, 1.5: 0}`,
	`json_parse('{"b": 1, "a": 2}')`,
	`set()`, `{3, 1, 2}`, `frozenset('ab')`, `range(9, 0, -2)`, `slice(1, None)`, `{1: 2}.items()`,
	`[Point(1), Point(Point(2, 3))]`, `Point`, `urllib.parse.urlsplit('http://a/b')`,
	`Counter('abb')`, `OrderedDict(b=1, a=2)`, `defaultdict(None, a=1)`, `deque([1, 2], 3)`, `deque()`,
	`ChainMap({1: 2}, {})`,
	`Decimal('1.50')`, `Decimal('-0E+3')`, `Decimal('NaN')`, `Fraction(-2**70, 3)`,
	`datetime.date(1, 1, 1)`, `datetime.time(23, 59, 59, 999999, fold=1)`, `datetime.timedelta(-1, 5)`,
	`datetime.timezone.utc`,
	`datetime.datetime(2024, 10, 27, 2, 30, tzinfo=ZoneInfo('Europe/Paris'), fold=1)`,
	`datetime.datetime(9999, 12, 31, tzinfo=datetime.timezone(datetime.timedelta(hours=-3), 'X'))`, `time.gmtime(0)`,
	`Path('a/b')`, `File('/no where')`, `os.stat('/')`, `Color(1, 2, 3, BOLD)`, `re.compile('a+', re.I)`,
	`re.compile(b'a')`,
	`string.Template('$a')`,
}

var code = []string{
	`len`, `math`, `os.path`, `math.sqrt`, `os.path.join`, `str.split`, `datetime.datetime.now`, `int`, `type(None)`,
	`int | None`,
	`...`, `'a'.join`, `KeyError('k')`, `defaultdict(list, a=[1])`, `short`, `captor`, `queens`, `rows`,
	"(lambda x,\n y=[1]: x)", `(lambda n: lambda: n)(4)`, `functools.partial(max, 1, key=abs)`,
	`operator.itemgetter(1, 2)`,
}

// within runs a test in a session that has run setUp.
func within(tb testing.TB, test func(s *session.Session, eval func(text string) any)) {
	var output strings.Builder
	s := session.New(session.Config{Stdin: strings.NewReader(""), Stdout: &output, Stderr: &output, Dir: "/"})
	defer s.Close()
	if s.RunScript(tb.Context(), &syntax.Source{Name: "setUp", Text: setUp}) != 0 {
		tb.Fatal(output.String())
	}
	err := s.Do(tb.Context(), nil, func(t *value.Thread) error {
		test(s, func(text string) any { return s.Eval(t, text, nil) })
		return nil
	})
	if err != nil {
		tb.Fatal(err)
	}
}

func roundTrip(t *testing.T, v any, options codec.Options) any {
	t.Helper()
	encoded, err := codec.Marshal(v, options)
	if err != nil {
		t.Fatalf("%s: %v", value.Repr(v), err)
	}
	decoded, err := codec.Unmarshal(encoded, options)
	if err != nil || value.Repr(decoded) != value.Repr(v) || value.TypeName(decoded) != value.TypeName(v) {
		t.Errorf("%s came back as %s, %v", value.Repr(v), value.Repr(decoded), err)
	}
	return decoded
}

func TestDataComesBack(t *testing.T) {
	within(t, func(_ *session.Session, eval func(string) any) {
		for _, text := range data {
			roundTrip(t, eval(text), codec.Options{})
		}
		const signalling = 0x7ff0000000000001
		if bits := math.Float64bits(roundTrip(t, math.Float64frombits(signalling),
			codec.Options{}).(float64)); bits != signalling {
			t.Errorf("a NaN came back as %x", bits)
		}
	})
}

func TestCodeNeedsASession(t *testing.T) {
	within(t, func(s *session.Session, eval func(string) any) {
		for _, text := range code {
			v := eval(text)
			roundTrip(t, v, codec.Options{Session: s})
			if _, err := codec.Marshal(v, codec.Options{}); err == nil {
				t.Errorf("%s was encoded as data", text)
			}
			encoded, _ := codec.Marshal(v, codec.Options{Session: s})
			if _, err := codec.Unmarshal(encoded, codec.Options{}); err == nil {
				t.Errorf("%s was decoded as data", text)
			}
		}
	})
}

func TestValuesStillWork(t *testing.T) {
	within(t, func(s *session.Session, eval func(string) any) {
		for _, c := range []struct{ value, use, want string }{
			{`(lambda n: lambda a, b=[5]: (n, a, b))(4)`, `v(1)`, `(4, 1, [5])`},
			{`functools.cache(short)`, `v(1)`, `2`},
			{`Point`, `v(1), v._field_defaults`, `(Point(x=1, y=7), {'y': 7})`},
			{`urllib.parse.urlsplit('http://a:8/b')`, `v.port`, `8`},
			{`rows`, `list(v)[1][1]('abc')`, `3`},
			{`File('/')`, `v.inode == os.stat('/').st_ino`, `True`},
		} {
			encoded, err := codec.Marshal(eval(c.value), codec.Options{Session: s, ForExport: true})
			v, undecoded := codec.Unmarshal(encoded, codec.Options{Session: s})
			s.Globals().Set("v", v)
			if err != nil || undecoded != nil || value.Repr(eval(c.use)) != c.want {
				t.Errorf("%s with v = %s is not %s: %v, %v", c.use, c.value, c.want, err, undecoded)
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	within(t, func(s *session.Session, eval func(string) any) {
		for text, want := range map[string]string{
			`[(n for n in [])]`:                                   "an iterator (generator)",
			`re.match('', '')`:                                    "of type Match",
			`object()`:                                            "has no name",
			`functools.cmp_to_key(min)`:                           "has no name",
			`(lambda x: x.append({1: x}) or x)([])`:               "holds itself",
			`reduce(lambda x, _: (x,), range(2000), 0)`:           "nested over 1000 deep",
			`reduce(lambda x, _: [x, x], range(50), 'x' * 10**6)`: "over 256 MiB",
		} {
			if _, err := codec.Marshal(eval(text), codec.Options{Session: s}); err == nil ||
				!strings.Contains(err.Error(), want) {
				t.Errorf("%s gave %v, not %s", text, err, want)
			}
		}
		deepest := eval(`10**30`)
		for range value.MaxNesting {
			deepest = value.Tuple{deepest}
		}
		roundTrip(t, deepest, codec.Options{})
	})
}

func TestAStreamOfRows(t *testing.T) {
	table, file := value.NewTableClass([]string{"First Name", "First Name"}), "people.csv"
	var rows []stream.Row
	for i := range 600 {
		rows = append(rows,
			stream.Row{Value: table.New(i, "x"), Origin: stream.Origin{File: &file, Line: i}},
			stream.Of(value.NewTupleClass("C"+strconv.Itoa(i), []string{"a"}).New(strings.Repeat("y", 10*i))))
	}
	var encoder codec.Encoder
	// The class that a refused row would have introduced must still be sent.
	encoded, err := encoder.AppendRow(nil, stream.Of(table.New(1, value.NewSentinel())))
	if err == nil {
		t.Fatal("an object was encoded")
	}
	for _, row := range rows {
		encoded, _ = encoder.AppendRow(encoded, row)
	}
	if headings := bytes.Count(encoded, []byte("First Name")); headings > 10 ||
		bytes.Count(encoded, []byte(file)) != 1 {
		t.Errorf("the headings were sent %d times, or the file's name again", headings)
	}
	var decoder codec.Decoder
	input := bufio.NewReader(bytes.NewReader(append(encoded, 5, 0)))
	for _, want := range rows {
		got, err := decoder.ReadRow(input)
		if err != nil || value.Repr(got.Value) != value.Repr(want.Value) ||
			want.Origin.File != nil && got.Origin.String() != want.Origin.String() {
			t.Fatalf("got %v, %v for %v", got, err, want)
		}
	}
	if _, err := decoder.ReadRow(input); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("half a row gave %v", err)
	}
}

// FuzzDecode wants any bytes to give an error, or a value that can be used and encoded again.
func FuzzDecode(f *testing.F) {
	var shell *session.Session
	within(f, func(s *session.Session, eval func(string) any) {
		shell = s
		for _, text := range append(data, code...) {
			encoder := codec.Encoder{Options: codec.Options{Session: s, ForExport: true}}
			row := stream.Row{Value: eval(text), Origin: stream.Origin{File: &text, Line: 1}}
			encoded, _ := encoder.AppendRow(nil, stream.Of(row.Value))
			f.Add(encoded)
			encoded, _ = encoder.AppendRow(encoded, row)
			f.Add(encoded)
		}
	})
	f.Fuzz(func(t *testing.T, encoded []byte) {
		for _, options := range []codec.Options{{}, {Session: shell, Classes: map[string]*value.TupleClass{}}} {
			decoder, input := codec.Decoder{Options: options}, bufio.NewReader(bytes.NewReader(encoded))
			row, err := decoder.ReadRow(input)
			for ; err == nil; row, err = decoder.ReadRow(input) {
				checkUsable(t, row.Value, options)
			}
			checkNoBug(t, err)
			// Without a length before it, more of what the fuzzer makes gets through.
			if v, err := codec.Unmarshal(encoded[min(1, len(encoded)):], options); err == nil {
				checkUsable(t, v, options)
			} else {
				checkNoBug(t, err)
			}
		}
	})
}

func checkUsable(t *testing.T, v any, options codec.Options) {
	checkNoBug(t, value.Try(func() { value.Repr(v) }))
	checkNoBug(t, value.Try(func() { value.Equal(v, v) }))
	checkNoBug(t, value.Try(func() { value.Hash(v) }))
	encoded, err := codec.Marshal(v, options)
	checkNoBug(t, err)
	if _, undecoded := codec.Unmarshal(encoded, options); err == nil && undecoded != nil {
		t.Fatalf("a value was encoded that cannot be decoded: %v", undecoded)
	}
}

func checkNoBug(t *testing.T, err error) {
	t.Helper()
	if err != nil && strings.Contains(err.Error(), "SystemError: a ") {
		t.Fatal(err)
	}
}
