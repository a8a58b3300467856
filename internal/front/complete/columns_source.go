package complete

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"marceau/internal/base/charset"
	"marceau/internal/format"
	"marceau/internal/format/reader"
	"marceau/internal/pipeline/op"
	"marceau/internal/storage/spool"
	"marceau/internal/syntax/lex"
	"marceau/internal/sys/account"
)

// How much of a file is read for its columns, and for how long.
const (
	headSize = 128 << 10
	headTime = 500 * time.Millisecond
)

// source is the stage that reads a pipeline's file, and the columns that later stages name before an =.
type source struct {
	words []word
	added []string
}

// sourceOf finds the source of the stage that some tokens end in.
func sourceOf(tokens []lex.Token) (found source) {
	var p place
	var around []enclosing
	var outer []source
	for _, token := range tokens {
		switch {
		case token.Kind == lex.PipelineOpen, token.Kind == lex.CaptureOpen:
			outer = append(outer, found)
		case token.Kind == lex.PipelineClose, token.Kind == lex.CaptureClose:
			found, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case token.Kind == lex.Bar && len(p.words) > 1 && (p.words[0].text == "from" || p.words[0].text == "read"):
			found = source{words: p.words}
		case slices.Contains([]lex.Kind{lex.Newline, lex.Semicolon, lex.Background, lex.And, lex.Or}, token.Kind):
			found = source{}
		case token.Kind == lex.Bare && strings.HasSuffix(token.Text, "=") && !token.Joined:
			found.added = append(found.added, strings.TrimSuffix(token.Text, "="))
		}
		around = p.read(token, around)
	}
	return found
}

// columnsOf reads the head of the first file that a from or a read names.
func (c completer) columnsOf(words []word) []string {
	flags, operands := splitFlags(c.shell.Operators().Find(words[0].text), words[1:])
	if len(operands) == 0 || operands[0].computed || words[0].text == "read" && !flags.Has("headings") {
		return nil
	}
	path := c.thread.Path(account.ExpandTilde(c.shell.Environ(), operands[0].text))
	if matches, _ := filepath.Glob(path); len(matches) > 0 && !operands[0].quoted { // A bad pattern is a plain name.
		path = matches[0]
	}
	// Anything but a regular file may block, or lose what is read of it.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	ctx, cancel := context.WithTimeout(c.thread.Context(), headTime)
	defer cancel()
	input := reader.Input{Reader: io.LimitReader(file, headSize), Name: path,
		Whole: io.NewSectionReader(file, 0, info.Size()), TempDir: spool.TempDir(c.shell.Environ())}
	return reader.Columns(ctx, input, optionsOf(flags))
}

// splitFlags gives the flags of a stage by their long names, and its operands.
func splitFlags(operator *op.Op, words []word) (flags format.Flags, operands []word) {
	flags = format.Flags{}
	for len(words) > 0 && strings.HasPrefix(words[0].text, "-") {
		typed := words[0].text
		words = words[1:]
		for _, flag := range operator.Flags {
			isShort := !strings.HasPrefix(typed, "--") && flag.Short != 0 && strings.IndexByte(typed, flag.Short) > 0
			if !isShort && typed != "--"+flag.Long {
				continue
			}
			flags[flag.Long] = ""
			if flag.Value != "" && len(words) > 0 {
				flags[flag.Long], words = words[0].text, words[1:]
			}
		}
	}
	return flags, words
}

func optionsOf(flags format.Flags) reader.Options {
	options := reader.Options{Format: reader.Unknown, Headings: reader.UseHeadings, Records: &reader.Records{},
		Comment: flags["comment"], Flags: format.Flags{}}
	options.Separator = strings.NewReplacer("tab", "\t", `\t`, "\t").Replace(flags["delimiter"])
	options.Encoding, _ = charset.Lookup(flags["encoding"])
	if skip, err := strconv.Atoi(flags["skip"]); err == nil {
		options.Skip = &skip
	}
	if flags.Has("names") {
		options.Records.Names = strings.Split(flags["names"], ",")
	}
	for _, f := range format.Readable() {
		if flags.Has(f.Name) {
			options = options.With(f)
		}
		for name, text := range flags {
			if name == f.Name || format.HasFlag(f.Reading.Flags, name) {
				options.Flags[name] = text
			}
		}
	}
	return options
}
