package xlsx

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"marceau/internal/format"
	"marceau/internal/format/nested"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// maxSharedStrings bounds their table, which takes four bytes for each besides its text.
const maxSharedStrings = 50_000_000

type sheet struct {
	name, part string
	hidden     bool
}

type workbook struct {
	archive
	sheets   []sheet
	from1904 bool
	styles   []numberFormat
	// The shared strings lie end to end. Each starts at its bound and stops at the next.
	shared string
	bounds []uint32
}

func read(in format.Input) error {
	file, err := in.Whole()
	if err != nil {
		return err
	}
	parts, err := openArchive(file)
	if err != nil {
		return err
	}
	w := &workbook{archive: parts, bounds: []uint32{0}}
	if err := w.load(); err != nil {
		return err
	}
	chosen, err := w.choose(in)
	if err != nil {
		return err
	}
	r := &sheetReader{workbook: w, in: in, grid: in.Grid(format.GridOptions{})}
	return w.scan(chosen.part, maxSheetSize, r.read)
}

func (w *workbook) load() error {
	main, err := w.mainPart()
	if err != nil {
		return err
	}
	related, err := w.relationships(main)
	if err != nil {
		return err
	}
	err = w.eachTag(main, func(s *scanner) {
		if s.opens("workbookPr") && s.depth <= 2 {
			w.from1904, _ = strconv.ParseBool(s.attribute("date1904"))
		} else if to := related[s.attribute("id")]; s.opens("sheet") && to.kind != "chartsheet" {
			hidden := strings.Contains(strings.ToLower(s.attribute("state")), "hidden")
			w.sheets = append(w.sheets, sheet{unescapeText([]byte(s.attribute("name"))), to.target, hidden})
		}
	})
	if err != nil {
		return err
	} else if len(w.sheets) == 0 {
		return errors.New("it is an Office document with no sheet of cells")
	}
	if part := targetOf(related, "styles"); part != "" {
		if err := w.loadStyles(part); err != nil {
			return err
		}
	}
	// Some writers name a table of strings that they leave out.
	if part := targetOf(related, "sharedStrings"); w.archive[partName(part)] != nil {
		return w.scan(part, maxHeldSize, w.loadStrings)
	}
	return nil
}

func (w *workbook) mainPart() (string, error) {
	if w.archive["content.xml"] != nil && w.archive["mimetype"] != nil {
		return "", refuse("it is an OpenDocument file (.ods), which marceau cannot read", saveHint)
	} else if w.archive["_rels/.rels"] == nil {
		return "", errors.New("it is a zip archive, but not an Excel workbook")
	}
	related, err := w.relationships("")
	main := targetOf(related, "officeDocument")
	switch {
	case err != nil:
		return "", err
	case strings.HasSuffix(main, ".bin"):
		return "", refuse("it is a binary workbook (.xlsb), which marceau cannot read", saveHint)
	case main == "":
		return "", errors.New("it is a zip archive, but not an Excel workbook")
	}
	return main, nil
}

func (w *workbook) loadStyles(part string) error {
	custom := map[string]numberFormat{}
	var ids []string
	err := w.eachTag(part, func(s *scanner) {
		isFormats, isCells := s.opens("numFmts"), s.opens("cellXfs")
		for level := s.inside(); (isFormats || isCells) && s.nextWithin(level); {
			if isFormats && s.opens("numFmt") {
				custom[s.attribute("numFmtId")] = parseFormat(s.attribute("formatCode"))
			} else if isCells && s.opens("xf") {
				ids = append(ids, s.attribute("numFmtId"))
			}
		}
	})
	for _, id := range ids {
		style, ok := custom[id]
		if !ok {
			style = builtinFormat(id)
		}
		w.styles = append(w.styles, style)
	}
	return err
}

func (w *workbook) loadStrings(s *scanner) error {
	var all strings.Builder
	var text []byte
	for s.next() {
		if !s.opens("si") {
			continue
		} else if len(w.bounds) > maxSharedStrings {
			return fmt.Errorf("it has more than the limit of %d shared strings", maxSharedStrings)
		}
		text = appendRichText(text[:0], s)
		all.WriteString(unescapeText(text))
		w.bounds = append(w.bounds, uint32(all.Len()))
	}
	w.shared = all.String()
	return nil
}

func (w *workbook) choose(in format.Input) (sheet, error) {
	if in.Flags().Has("sheet") {
		return w.find(in.Flags()["sheet"])
	}
	first := max(0, slices.IndexFunc(w.sheets, func(s sheet) bool { return !s.hidden }))
	var others []string
	for i, other := range w.sheets {
		if i != first && w.holdsData(other) {
			others = append(others, value.Repr(other.name))
		}
	}
	if len(others) > 0 {
		in.Warn(fmt.Sprintf("%s: only the sheet %s is read, and there is also data in %s",
			in.Name(), value.Repr(w.sheets[first].name), strings.Join(others, ", ")), "choose one with --sheet NAME")
	}
	return w.sheets[first], nil
}

// find takes a name in any case, or else a position from one.
func (w *workbook) find(name string) (sheet, error) {
	names := make([]string, len(w.sheets))
	for i, s := range w.sheets {
		if strings.EqualFold(s.name, name) {
			return s, nil
		}
		names[i] = s.name
	}
	if position, err := strconv.Atoi(name); err == nil && 1 <= position && position <= len(w.sheets) {
		return w.sheets[position-1], nil
	}
	return sheet{}, &diag.Error{Cause: fmt.Errorf("it has no sheet %s", value.Repr(name)),
		Hint: nested.Choices("sheets", name, names)}
}

// holdsData takes a sheet that cannot be read to hold some.
func (w *workbook) holdsData(other sheet) (found bool) {
	err := w.scan(other.part, maxSheetSize, func(s *scanner) error {
		for !found && s.next() {
			found = !s.empty && (s.opens("v") || s.opens("is") || s.opens("f"))
		}
		return nil
	})
	return found || err != nil
}
