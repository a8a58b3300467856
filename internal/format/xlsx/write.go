package xlsx

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"

	"marceau/internal/format"
	"marceau/internal/stream/diag"
)

const (
	maxSheetName = 31
	// Columns are made wide enough for their first cells, within limits. A date that does not fit shows as ####.
	measuredRows, minWidth, maxWidth = 1000, 8, 60
)

func write(out *format.Output, table format.Table) error {
	name := cmp.Or(out.Flags["sheet"], "Sheet1")
	if !isSheetName(name) {
		return fmt.Errorf(`a sheet's name has up to %d characters, without \ / ? * [ ] : or a ' at either end`,
			maxSheetName)
	}
	w := &sheetWriter{out: out, table: table}
	if err := w.measure(); err != nil {
		return err
	}
	members := zip.NewWriter(out)
	for _, part := range fixedParts(name) {
		member, err := createPart(members, part.name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(member, declaration+part.content); err != nil {
			return err
		}
	}
	member, err := createPart(members, sheetPart)
	if err != nil {
		return err
	}
	if err := w.write(member); err != nil {
		return err
	}
	return members.Close()
}

func isSheetName(name string) bool {
	return utf8.ValidString(name) && textLength(name) <= maxSheetName && !strings.ContainsAny(name, `\/?*[]:`) &&
		!strings.ContainsFunc(name, unicode.IsControl) && name == strings.Trim(name, "'")
}

// createPart gives every part the same time, so that the same rows make the same file.
func createPart(members *zip.Writer, name string) (io.Writer, error) {
	modified := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	return members.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified})
}

type sheetWriter struct {
	out     *format.Output
	table   format.Table
	letters []string
	widths  []int
	rows    int // With the headings.
	row     int
	data    []byte
}

// each goes through the headings, if there are any, and the rows.
func (w *sheetWriter) each(visit func(cells []any) error) error {
	w.row = 0
	counted := func(cells []any) error {
		w.row++
		return visit(cells)
	}
	if len(w.table.Columns()) > 0 {
		headings := make([]any, w.table.Width())
		for i, name := range w.table.Columns() {
			headings[i] = heading(name)
		}
		if err := counted(headings); err != nil {
			return err
		}
	}
	return w.table.Each(counted)
}

func errTooLarge(what string, limit int) error {
	return &diag.Error{Cause: fmt.Errorf("a sheet holds no more than %d %s", limit, what),
		Hint: "write Parquet or CSV instead"}
}

func (w *sheetWriter) measure() error {
	if w.table.Width() > maxColumns {
		return errTooLarge("columns", maxColumns)
	}
	for i := range w.table.Width() {
		w.letters, w.widths = append(w.letters, columnName(i)), append(w.widths, minWidth)
	}
	return w.each(func(cells []any) error {
		w.rows = w.row
		if w.row > maxRows {
			return errTooLarge("rows", maxRows)
		}
		for i := 0; i < len(cells) && w.row <= measuredRows; i++ {
			w.widths[i] = max(w.widths[i], min(maxWidth, shownWidth(cells[i])))
		}
		return nil
	})
}

func (w *sheetWriter) write(member io.Writer) error {
	const flushSize = 64 << 10
	w.startSheet()
	err := w.each(func(cells []any) error {
		number := strconv.Itoa(w.row)
		w.add(`<row r="`, number, `">`)
		for i, cell := range cells {
			if cell != nil {
				w.add(`<c r="`, w.letters[i], number, `"`)
				w.cell(i, cell)
			}
		}
		w.add("</row>")
		if len(w.data) < flushSize {
			return nil
		}
		_, err := member.Write(w.data)
		w.data = w.data[:0]
		return err
	})
	if err != nil {
		return err
	}
	w.add("</sheetData></worksheet>")
	_, err = member.Write(w.data)
	return err
}

func (w *sheetWriter) add(texts ...string) {
	for _, text := range texts {
		w.data = append(w.data, text...)
	}
}

func (w *sheetWriter) startSheet() {
	w.add(declaration, `<worksheet xmlns="`, mainNamespace, `">`)
	if w.rows > 0 && len(w.letters) > 0 {
		w.add(`<dimension ref="A1:`, w.letters[len(w.letters)-1], strconv.Itoa(w.rows), `"/>`)
		if len(w.table.Columns()) > 0 {
			w.add(frozenHeadings)
		}
		w.add("<cols>")
		for i, width := range w.widths {
			w.data = fmt.Appendf(w.data, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width+2)
		}
		w.add("</cols>")
	}
	w.add("<sheetData>")
}
