package all

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"marceau/internal/format"
	"marceau/internal/format/reader"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// readAs gives the repr of each row, and the text of each error. A panic, which a user would be told is damage, fails
// the test: these readers are our own, and should know what is wrong.
func readAs(t *testing.T, name string, flags format.Flags, data []byte) (rows []string) {
	t.Helper()
	const mostRows = 10_000
	formats := format.Readable()
	chosen := formats[slices.IndexFunc(formats, func(f *format.Format) bool { return f.Name == name })]
	input := reader.Input{Reader: bytes.NewReader(data), Name: "input", TempDir: os.TempDir(),
		Whole: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}
	source := reader.Open(t.Context(), input, reader.Options{Flags: flags, Records: &reader.Records{}}.With(chosen))
	defer source.Close()
	var b stream.Batch
	for !source.Ended() && len(rows) < mostRows {
		chunk, err := source.Next(0)
		if err != nil {
			t.Fatal(err)
		} else if chunk == nil {
			continue
		}
		chunk.Fill(&b)
		for _, odd := range b.Odd {
			if _, isWarning := odd.Err.(*diag.Warning); odd.Err == nil || isWarning { //nolint:errorlint // It is bare.
				continue
			} else if strings.Contains(odd.Err.Error(), "its "+name+" data is damaged (") {
				t.Fatal(odd.Err)
			}
			rows = append(rows, odd.Err.Error())
		}
		for i := range b.Len() {
			rows = append(rows, value.Repr(b.Value(i)))
		}
	}
	return rows
}

// parquetSample was written by DuckDB, with no compression or checksum to hide a change from the decoders.
func parquetSample(tb testing.TB) []byte {
	data, err := os.ReadFile("testdata/nested.parquet")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func FuzzParquet(f *testing.F) {
	f.Add(parquetSample(f))
	f.Fuzz(func(t *testing.T, data []byte) { readAs(t, "parquet", nil, data) })
}

func TestParquetSurvivesAnyChangedByte(t *testing.T) {
	data := parquetSample(t)
	if rows := readAs(t, "parquet", nil, data); len(rows) != 9 || !strings.HasSuffix(rows[8], "{'a': {8: 'v'}}}") {
		t.Fatalf("the sample gives %q", rows)
	}
	for i := range data {
		changed := slices.Clone(data)
		changed[i] ^= 1 << (i % 8)
		readAs(t, "parquet", nil, changed)
	}
}

// The parts of a workbook as other writers than ours make them.
const (
	sampleSheet = `<?xml version="1.0"?><x:worksheet xmlns:x="u"><!-- > --><x:sheetData>
		<x:row><x:c t="s"><x:v>0</x:v></x:c><x:c t='inlineStr'><x:is><x:t><![CDATA[<b>]]></x:t></x:is></x:c></x:row>
		<x:row r="3" note="a>b"><x:c r="A3"><x:f>1/3</x:f><x:v>0.33333333333333331</x:v></x:c>
			<x:c r = "B3" t="str"><x:f>"a"&amp;"b"</x:f><x:v>ab</x:v></x:c></x:row>
		<x:row r="4"><x:c s="1"><x:v>59</x:v></x:c><x:c s="2"><x:v>12345678</x:v></x:c></x:row><x:row r="5"/>
		</x:sheetData></x:worksheet>`
	sampleStrings = `<sst><si><r><rPr><b/></rPr><t>to</t></r><r><t>tal_x000A_&#233;</t></r>
		<rPh><t>no</t></rPh></si></sst>`
	sampleStyles = `<styleSheet><numFmts><numFmt numFmtId="170" formatCode="000\-00\-0000"/></numFmts>
		<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
		<cellXfs><xf numFmtId="0"/><xf numFmtId="14"><alignment/></xf><xf numFmtId="170"/></cellXfs></styleSheet>`
)

func workbook(t *testing.T, sheet, shared, styles string) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, part := range [][2]string{
		{"_rels/.rels", `<Relationship Id="1" Type="x/officeDocument" Target="/book.xml"/>`},
		{"book.xml", `<workbook><sheets><sheet name="One" r:id="a"/></sheets></workbook>`},
		{"_rels/book.xml.rels", `<Relationship Id="a" Type="x/worksheet" Target="a"/>
			<Relationship Id="b" Type="x/sharedStrings" Target="b"/><Relationship Id="c" Type="x/styles" Target="c"/>`},
		{"a", sheet}, {"b", shared}, {"c", styles},
	} {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: part[0]})
		if err == nil {
			_, err = io.WriteString(member, part[1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestSheetWithFormulasAndRichAndInlineStrings(t *testing.T) {
	got := readAs(t, "xlsx", nil, workbook(t, sampleSheet, sampleStrings, sampleStyles))
	want := []string{
		`{'total\né': 0.3333333333333333, '<b>': 'ab'}`,
		`{'total\né': datetime.date(1900, 2, 28), '<b>': '012-34-5678'}`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSheetThatIsCutAnywhereIsAnError(t *testing.T) {
	for end := range len(sampleSheet) {
		got := readAs(t, "xlsx", nil, workbook(t, sampleSheet[:end], sampleStrings, sampleStyles))
		if len(got) == 0 || !strings.Contains(got[len(got)-1], "the workbook is damaged") {
			t.Fatalf("cut at %d, it gives %q", end, got)
		}
	}
}

func FuzzXLSX(f *testing.F) {
	f.Add(sampleSheet, sampleStrings, sampleStyles)
	f.Fuzz(func(t *testing.T, sheet, shared, styles string) {
		readAs(t, "xlsx", nil, workbook(t, sheet, shared, styles))
	})
}

// FuzzText gives one text to each reader that we wrote, or that builds on a library's parser.
func FuzzText(f *testing.F) {
	f.Add("NAME  Use% Mounted on\n----  ---\na b     3% /x y\n\t日本 1 2 3\n")
	f.Add("- &a {b: [1, 0x2, 2025-01-31T01:02:03Z], ? [c] : !!binary YQ==}\n- <<: *a\n---\n!x d\n")
	f.Add("a.b = [1, {c = 1979-05-27T07:32:00.1234567Z}]\n[[d.e]]\nf = 1_0.5\n[d.e.g]\nh = 23:59:60\n")
	f.Add(`<!DOCTYPE a [<!ENTITY e "x">]><a b="1"><b>&e;<b/>c</b></a>`)
	f.Add("\x89marceau rows 1\n\x03\x82\x00\x01\x00")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"columns", "yaml", "toml", "xml", "rows"} {
			readAs(t, name, nil, []byte(text))
		}
		readAs(t, "xml", format.Flags{"at": "a.b"}, []byte(text))
	})
}
