// Package lex splits a script into tokens. It switches between the shell's
// words and Python's tokens by itself, and gives what it has read even when the
// text is wrong or unfinished, so that a prompt can highlight and complete it.
package lex

// Token is one unit of a source.
type Token struct {
	Kind Kind
	// Joined is set on a piece of a word that continues the piece before it.
	Joined bool
	// Head is set on the first piece of the first word of a stage.
	Head bool
	// Start and End are byte offsets in the source as it was written.
	Start, End int
	// Text has lost its continuations and, in a quoted piece or a string, its
	// quotes and escapes.
	Text string
}

// Kind is what a token is.
type Kind uint8

// The kinds of token.
const (
	// End stands for the end of the tokens. The lexer never produces it.
	End Kind = iota
	Comment

	// The pieces of a word. An expression runs from ExprOpen to ExprClose, and commands from
	// CaptureOpen to CaptureClose.
	Bare
	Escaped
	SingleQuoted
	DoubleQuoted
	ShellEscaped // \$ or \` inside double quotes
	ExprOpen
	CaptureOpen // $(
	ExprClose
	CaptureClose

	// The punctuation of commands.
	Newline // only one that ends a command
	Semicolon
	Background
	And
	Or
	Bar
	PipelineOpen
	PipelineClose
	Variable // the name before the = of an assignment
	EnvName  // the name before the = of a setting for a program
	Equals
	Param
	Star // before a Param
	Comma
	Colon
	Caret
	At
	InArrow     // < or <$
	OutArrow    // >, >>, >$, >>$, &>, &>>, or the >& of >&2
	StdinArrow  // < after a program's argument
	StderrArrow // 2> or 2>>
	StderrMerge // 2>&1

	// Python.
	Name
	Keyword
	Number
	String
	Bytes
	Operator // brackets and other punctuation too

	// F-strings, and the format that may follow a value in a word.
	FStringOpen
	FStringClose
	FormatText
	FieldOpen
	FieldClose
	Echo       // the = of {x=}; Text is what it prints
	Conversion // !r, !s or !a
	SpecColon
)

// IsPiece says whether a token of this kind starts a piece of a word.
func (k Kind) IsPiece() bool { return Bare <= k && k <= CaptureOpen }

// Nesting is 1 for a token that opens an expression or commands, -1 for one that closes them, and otherwise 0.
func (k Kind) Nesting() int {
	switch k {
	case ExprOpen, CaptureOpen, PipelineOpen:
		return 1
	case ExprClose, CaptureClose, PipelineClose:
		return -1
	default:
		return 0
	}
}
