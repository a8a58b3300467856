package reader

import (
	"cmp"
	"fmt"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/format/json"
	"marceau/internal/value"
)

// mostKeysNamed is how many of an object's keys a message lists.
const mostKeysNamed = 30

// elementReader emits the elements of JSON arrays as they are read.
type elementReader struct {
	jsonScanner
	host *host
	// ends has the end of each whole element in the data. The first starts at start, and the others after a comma.
	ends []int
	// start is where the data that is still needed starts, or -1 if none is.
	start int
}

// readElements reads one document after another. An array gives its elements, and any other value itself.
func readElements(h *host) error {
	r := &elementReader{jsonScanner: jsonScanner{input: h, position: textPosition{line: 1}}, host: h, start: -1}
	r.beforeRead = r.emit
	var err error
	for skipped := 0; h.options.Skip != nil && skipped < *h.options.Skip && err == nil; skipped++ {
		err = r.passLine()
	}
	for err == nil {
		var first byte
		first, err = r.peek(betweenDocuments + endMark)
		if err != nil {
			break
		}
		err = r.document(first)
		if isEnd(err) && first != fence[0] {
			return advise("a bracket or a quote may be missing", "it ends at line %d, in the middle of a JSON value",
				r.here().line)
		}
	}
	if isEnd(err) {
		return nil
	}
	return err
}

func (r *elementReader) document(first byte) error {
	switch path := r.host.Flags()["at"]; {
	case first == fence[0]:
		return r.passLine()
	case path != "":
		return r.descend(first, "", path)
	case first == '[':
		return r.array()
	case first == '{':
		r.start = r.at
		r.at++
		if err := r.passRest('}'); err != nil {
			return err
		}
		return r.emitLast()
	}
	return r.errAt("an array or an object should start here")
}

func (r *elementReader) errAt(reason string) error {
	at := r.here()
	text := string(r.data[r.at:min(r.at+2, len(r.data))])
	return fmt.Errorf("it is not valid JSON at line %d, column %d: %s", at.line, at.indent+1,
		nameMistake(reason, "", text))
}

// passRest goes past the bracket that closes the array or the object that the scanner is in.
func (r *elementReader) passRest(closer byte) error {
	for {
		after, err := r.passValue()
		if err != nil {
			return err
		} else if after != closer && after != ',' {
			return r.errAt("Expecting ',' delimiter")
		}
		r.at++
		if after == closer {
			return nil
		}
	}
}

func (r *elementReader) array() error {
	r.at++
	first, err := r.peek(jsonSpace)
	if err != nil || first == ']' {
		r.at++
		return err
	}
	for r.start = r.at; ; r.at++ {
		after, err := r.passValue()
		switch {
		case err != nil:
			return err
		case after == ',':
			r.ends = append(r.ends, r.at)
			continue
		}
		if err := r.emitLast(); err != nil {
			return err
		} else if after != ']' {
			return r.errAt("Expecting ',' delimiter")
		}
		r.at++
		return nil
	}
}

// emitLast emits the elements, of which the last ends where the scanner is.
func (r *elementReader) emitLast() error {
	r.ends = append(r.ends, r.at)
	err := r.emitWhole()
	r.start = -1
	return err
}

// emit emits the whole elements, and drops all that is done with.
func (r *elementReader) emit() error {
	if err := r.emitWhole(); err != nil {
		return err
	}
	if r.start < 0 {
		r.drop(min(r.at, len(r.data)))
	} else if r.start > 0 {
		r.drop(r.start)
		r.start = 0
	}
	return nil
}

func (r *elementReader) emitWhole() error {
	if len(r.ends) == 0 {
		return nil
	}
	end, position := r.ends[len(r.ends)-1], r.position.after(r.data[:r.start])
	text := block{text: string(r.data[r.start:end]), line: position.line, transcoded: r.host.blocks.input.transcoded()}
	elements := &jsonElements{chunk{block: text, source: r.host.Source}, r.ends, r.start, position.indent}
	r.ends, r.start = nil, end+1
	return r.host.send(elements)
}

// descend reads the value that is reached by some keys, and has an array at the rest of the path.
func (r *elementReader) descend(first byte, reached, path string) error {
	switch {
	case path == "" && first == '[':
		return r.array()
	case first == '[':
		return advise("to reach into its elements, leave out the rest of --at, and go on with flatten or expand",
			"%s is an array, which has no key %s", nameValue(reached), value.Repr(path))
	case first != '{':
		return fmt.Errorf("%s is neither an array nor an object", nameValue(reached))
	}
	var keys []string
	for r.at++; ; r.at++ {
		key, found, err := r.key()
		if err != nil {
			return err
		} else if !found {
			return errNoArray(reached, path, keys)
		}
		// A key may hold dots itself.
		if rest, leads := strings.CutPrefix(path+".", key+"."); leads && path != "" {
			return r.descendInto(strings.TrimPrefix(reached+"."+key, "."), strings.TrimSuffix(rest, "."))
		}
		if len(keys) < mostKeysNamed {
			keys = append(keys, key)
		}
		after, err := r.passValue()
		if err != nil {
			return err
		} else if after != ',' {
			return errNoArray(reached, path, keys)
		}
	}
}

// descendInto reads the value of a member that is on the path, and passes over the members after it.
func (r *elementReader) descendInto(reached, path string) error {
	first, err := r.peek(jsonSpace)
	if err == nil {
		err = r.descend(first, reached, path)
	}
	if err != nil {
		return err
	}
	return r.passRest('}')
}

// key reads a member's key and its colon, unless the object ends instead.
func (r *elementReader) key() (key string, found bool, err error) {
	first, err := r.peek(jsonSpace)
	if err != nil || first == '}' {
		return "", false, err
	} else if first != '"' {
		return "", false, r.errAt("Expecting property name enclosed in double quotes")
	}
	r.start = r.at
	if err := r.passString(); err != nil {
		return "", false, err
	}
	decoded, _ := (&json.Decoder{}).Decode(string(r.data[r.start:r.at]))
	key, _ = decoded.(string)
	r.start = -1
	colon, err := r.peek(jsonSpace)
	if err == nil && colon != ':' {
		err = r.errAt("Expecting ':' delimiter")
	}
	r.at++
	return key, true, err
}

func nameValue(reached string) string {
	if reached == "" {
		return "the document"
	}
	return value.Repr(reached)
}

func errNoArray(reached, path string, keys []string) error {
	listed := cmp.Or(listNames(keys), "none")
	if path == "" {
		return advise("add a key to --at", "%s is an object, not an array; its keys are %s", nameValue(reached), listed)
	}
	wanted, _, _ := strings.Cut(path, ".")
	return advise(textual.Suggest(wanted, keys), "%s has no key %s for --at; its keys are %s", nameValue(reached),
		value.Repr(wanted), listed)
}
