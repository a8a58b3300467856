// Package xml reads XML elements as records. Every value is text, and nothing outside the file is ever read.
package xml

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"marceau/internal/base/charset"
	"marceau/internal/format"
	"marceau/internal/format/nested"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

const (
	// maxElementSize and maxElementParts bound one emitted element.
	maxElementSize, maxElementParts = 256 << 20, 5_000_000
	// maxEntityLength bounds how far entities can swell a file.
	maxEntityLength = 200
	// mostNames is how many are remembered for a hint.
	mostNames = 1000
)

func init() {
	format.Register(&format.Format{
		Name: "xml", Extensions: []string{".xml", ".rss", ".atom", ".gpx", ".kml"},
		Sniff: func(head string) bool { return strings.HasPrefix(head, "<?xml ") },
		Reading: &format.Reading{Help: "Read XML, as one record of the root's attributes and children.",
			Flags: []format.Flag{nested.AtFlag("In XML, each element of that name.")}, Read: read},
	})
}

type reader struct {
	in      format.Input
	text    *nested.Limited
	decoder *xml.Decoder
	at      string
	// path names the open elements, and open has those of them that are being gathered.
	path []string
	open []*element
	line int // That of open[0].
	// content is all the text of open[0] so far, and parts counts its elements and attributes.
	content []byte
	parts   int
	names   []string
	found   bool
}

func read(in format.Input) error {
	r := &reader{in: in, at: in.Flags()["at"]}
	r.text = &nested.Limited{Input: in, What: "an element", Limit: maxElementSize}
	r.decoder = xml.NewDecoder(r.text)
	r.decoder.CharsetReader = r.transcode
	for {
		// Token would replace each prefix by its namespace.
		token, err := r.decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return r.finish()
		} else if err != nil {
			return r.explain(err)
		}
		if err := r.take(token); err != nil {
			return err
		}
	}
}

// transcode follows the document's declaration, unless the text has been decoded already.
func (r *reader) transcode(name string, input io.Reader) (io.Reader, error) {
	encoding, known := charset.Lookup(name)
	switch {
	case r.in.Flags().Has("encoding"), known && !encoding.KeepsASCII:
		return input, nil
	case !known:
		return nil, errors.New("it is unknown; name it with --encoding")
	}
	return encoding.NewReader(input), nil
}

func (r *reader) fault(format string, args ...any) error {
	line, _ := r.decoder.InputPos()
	return fmt.Errorf("line %d is not valid XML: %s", line, fmt.Sprintf(format, args...))
}

func (r *reader) explain(err error) error {
	const badEntity = "invalid character entity "
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case r.text.Err != nil:
		return r.text.Err
	case !ok:
		return errors.New(strings.TrimPrefix(err.Error(), "xml: "))
	case strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return fmt.Errorf("it is cut short at line %d", syntax.Line)
	case strings.HasPrefix(syntax.Msg, badEntity) && strings.HasSuffix(syntax.Msg, ";"):
		return fmt.Errorf("line %d: the entity %s is not expanded: only those are that the file itself declares "+
			"as plain text of up to %d bytes", syntax.Line, strings.TrimPrefix(syntax.Msg, badEntity),
			maxEntityLength)
	}
	return r.fault("%s", syntax.Msg)
}

func (r *reader) finish() error {
	switch {
	case len(r.path) > 0:
		return fmt.Errorf("it is cut short: <%s> is never closed", r.path[len(r.path)-1])
	case len(r.names) == 0:
		return errors.New("it holds no XML element")
	case !r.found:
		// A feed with no items is no fault, but neither should a misspelt name pass in silence.
		r.in.Warn(fmt.Sprintf("%s has no element %s", r.in.Name(), r.at), nested.Choices("elements", r.at, r.names))
	}
	return nil
}

func (r *reader) take(token xml.Token) error {
	if len(r.open) == 0 {
		r.text.Count = 0
	}
	switch token := token.(type) {
	case xml.StartElement:
		return r.start(token)
	case xml.EndElement:
		return r.end(written(token.Name))
	case xml.CharData:
		isBlank := len(strings.TrimSpace(string(token))) == 0
		if len(r.path) == 0 && !isBlank {
			return r.fault("there is text outside any element")
		} else if len(r.open) > 0 {
			inner := r.open[len(r.open)-1]
			r.content, inner.hasText = append(r.content, token...), inner.hasText || !isBlank
		}
	case xml.Directive:
		r.declareEntities(string(token))
	}
	return nil
}

func (r *reader) declareEntities(directive string) {
	if r.decoder.Entity != nil || !strings.HasPrefix(directive, "DOCTYPE") {
		return
	}
	r.decoder.Entity = map[string]string{}
	declaration := regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+(?:"([^"&%<]*)"|'([^'&%<]*)')\s*>`)
	for _, match := range slices.Backward(declaration.FindAllStringSubmatch(directive, -1)) {
		if text := match[2] + match[3]; len(text) <= maxEntityLength {
			r.decoder.Entity[match[1]] = text
		}
	}
}

func written(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

func (r *reader) start(tag xml.StartElement) error {
	name := written(tag.Name)
	r.path = append(r.path, name)
	if len(r.path) > value.MaxNesting/2 {
		return fmt.Errorf("it is nested deeper than the limit of %d", value.MaxNesting/2)
	}
	if !r.found && len(r.names) < mostNames && !slices.Contains(r.names, name) {
		r.names = append(r.names, name)
	}
	if len(r.open) == 0 {
		if !isAt(r.path, r.at) {
			return nil
		}
		r.line, _ = r.decoder.InputPos()
		r.found, r.content, r.parts = true, r.content[:0], 0
	}
	r.parts += 1 + len(tag.Attr)
	if r.parts > maxElementParts {
		return &diag.Error{Cause: fmt.Errorf("an element has more than the limit of %d parts", maxElementParts),
			Hint: "read the elements inside it one by one, with --at NAME"}
	}
	r.open = append(r.open, &element{attributes: tag.Attr, start: len(r.content)})
	return nil
}

// isAt says whether a path ends in the names of at, which are joined by dots and may leave out their prefixes.
func isAt(path []string, at string) bool {
	if at == "" || len(path) == 0 {
		return at == ""
	}
	last := path[len(path)-1]
	for _, name := range []string{last, last[strings.IndexByte(last, ':')+1:]} {
		before, ends := strings.CutSuffix(at, name)
		outer, joined := strings.CutSuffix(before, ".")
		if ends && (before == "" || joined) {
			return isAt(path[:len(path)-1], outer)
		}
	}
	return false
}

func (r *reader) end(name string) error {
	if len(r.path) == 0 {
		return r.fault("</%s> closes nothing", name)
	} else if open := r.path[len(r.path)-1]; open != name {
		return r.fault("<%s> is closed by </%s>", open, name)
	}
	r.path = r.path[:len(r.path)-1]
	if len(r.open) == 0 {
		return nil
	}
	closed := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	text := closed.text(r.content)
	if closed.children != nil {
		r.text.Count += len(text) // It is a second copy.
	}
	if r.text.Count+len(r.content) > 2*maxElementSize {
		return fmt.Errorf("an element is larger than the limit of %d MiB", maxElementSize>>20)
	}
	if len(r.open) == 0 {
		return r.in.Emit(r.line, closed.record(text))
	}
	r.open[len(r.open)-1].add(name, closed.value(text))
	return nil
}
