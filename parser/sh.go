package parser

import (
	"errors"
	"regexp"
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// shForms has what sh's users write that is a syntax error here. A pattern's first group is the
// culprit, and its whole match must take in the place where parsing failed.
var shForms = []struct{ pattern, name, instead string }{
	{`(<<<).*`, "a here-string", "pipe the text in: echo TEXT | PROGRAM"},
	{`(<<-?) ?['"\\]?[A-Za-z_]\w*['"]?(?:\s*$|\s*[|>].*)`, "a here-document",
		"pipe a string in: ('''TEXT''') | PROGRAM"},
	{`\s(<\()[\w./^].*`, "process substitution", "write the output to a file first, or use bash 'COMMAND'"},
	{`(\|&)`, "|&", "write 2>&1 |"},
	{`([3-9]?<&[\d-]|[3-9]?>&[3-9-]|2>&[2-9-])`, "a numbered file descriptor", "use bash 'COMMAND'"},
	{`^\s*((?:function\s+)?[\w-]+\s*\(\))\s*\{.*`, "a function definition",
		"store a pipeline: greet = (| name: echo hello (name) |)"},
	{`^\s*(for\s*\(\().*`, "a for loop", "write gen 10 | args (| i: ... |)"},
	{`(?:^|[;&]\s*)(\(\s*cd) [^=].*`, "a subshell", "write pushd DIR; COMMAND; popd, or bash 'cd DIR && COMMAND'"},
	{`^\s*\w+=(\([\w.-]+(?: [\w.-]*\w)+\))`, "an array", "write a list: NAME = (['a', 'b'])"},
	{`(;;)`, "case with ;;", "use if and elif"},
}

// shSyntax gives the error that names the piece of sh behind a failure, which may be nil, or else nil.
func (c *cursor) shSyntax(failure error) *syntax.Error {
	if compound := c.shCompound(); compound != nil {
		return compound
	}
	wrong, ok := errors.AsType[*syntax.Error](failure)
	if !ok || wrong.Unfinished {
		return nil
	}
	line, offset := wrong.Line()
	for _, form := range shForms {
		for _, match := range regexp.MustCompile(form.pattern).FindAllStringSubmatchIndex(line, -1) {
			if match[0] <= offset && offset < match[1] {
				start := wrong.Start - offset
				return errSh(syntax.Span{Source: c.source, Start: start + match[2], End: start + match[3]},
					form.name, form.instead)
			}
		}
	}
	return nil
}

// shCompound refuses a whole entry that has sh's if or loop in it. Each keyword would
// fail by itself, but the commands between them would run, unguarded.
func (c *cursor) shCompound() *syntax.Error {
	if !c.source.Typed {
		return nil
	}
	find := func(keyword string) int {
		return slices.IndexFunc(c.tokens, func(t lex.Token) bool { return t.Head && t.Text == keyword })
	}
	if at := find("then"); at >= 0 && find("fi") > at {
		return errSh(c.spanAt(at), "if with then and fi", "write if (| test -f NAME |) (| ... |) else (| ... |)")
	}
	if at := find("do"); at >= 0 && find("done") > at {
		return errSh(c.spanAt(at), "a loop with do and done",
			"write ls *.txt | args (| f: wc (f) |), or while (n < 9) (| ... |)")
	}
	return nil
}

func errSh(culprit syntax.Span, name, instead string) *syntax.Error {
	return &syntax.Error{Span: culprit, Message: name + " is sh syntax; " + instead}
}
