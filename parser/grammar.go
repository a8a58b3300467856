package parser

import (
	"io"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// The grammar of commands. One token decides every choice, so nothing is parsed
// twice and a failure stops at its culprit. The Offset of a position is the
// index of a token in the cursor.

type lineRule struct {
	Chain chainRule `parser:"@@"`
	End   string    `parser:"@(Newline | Semicolon | Background | EOF)"`
}

type blockRule struct {
	Pos, EndPos lexer.Position

	Params []paramRule `parser:"(PipelineOpen | CaptureOpen) (@@ (Comma @@)* Colon)?"`
	First  chainRule   `parser:"@@"`
	Rest   []nextRule  `parser:"@@* (PipelineClose | CaptureClose)"`
}

type nextRule struct {
	Chain *chainRule `parser:"Semicolon @@?"`
}

type chainRule struct {
	First commandRule `parser:"@@"`
	Rest  []linkRule  `parser:"@@*"`
}

type linkRule struct {
	Joint   string      `parser:"@(And | Or)"`
	Command commandRule `parser:"@@"`
}

type commandRule struct {
	Pos, EndPos lexer.Position

	Value    *argRule      `parser:"  Variable Equals @@"`
	Pipeline *pipelineRule `parser:"| @@"`
}

type pipelineRule struct {
	Params []paramRule `parser:"(@@ (Comma @@)* Colon)?"`
	Input  *inputRule  `parser:"( @@?"`
	Stages []stageRule `parser:"  (@@ (Bar @@)*)?"`
	Output *outputRule `parser:"  @@? )!"`
}

type paramRule struct {
	Rest    bool        `parser:"@Star?"`
	Token   lexer.Token `parser:"@Param"`
	Default operand     `parser:"(Equals @@)?"`
}

type inputRule struct {
	Name  inputName   `parser:"@@"`
	Arrow lexer.Token `parser:"@InArrow"`
}

type outputRule struct {
	Pos, EndPos lexer.Position

	Arrow     string         `parser:"@OutArrow"`
	Name      operand        `parser:"@@"`
	Redirects []redirectRule `parser:"@@*"`
}

type stageRule struct {
	Pos, EndPos lexer.Position

	Env       []envRule      `parser:"@@*"`
	Mark      lexer.Token    `parser:"@(Caret | At)?"`
	Head      stageHead      `parser:"@@"`
	Args      []argRule      `parser:"( @@"`
	Redirects []redirectRule `parser:"| @@ )*"`
}

type envRule struct {
	Name  lexer.Token `parser:"@EnvName Equals"`
	Value operand     `parser:"@@"`
}

type redirectRule struct {
	Pos, EndPos lexer.Position

	Arrow  string  `parser:"  @(StderrArrow | StdinArrow)"`
	Target operand `parser:"  @@ | StderrMerge"`
}

type argRule struct {
	Operand argument   `parser:"  @@"`
	Block   *blockRule `parser:"| @@"`
}

// The productions that the cursor parses. Each is a word or an expression.
type (
	operand   interface{ syntax.Arg }
	argument  interface{ syntax.Arg } // one that may be (*xs)
	inputName interface{ syntax.Arg } // one that < or <$ follows
	stageHead interface{ syntax.Arg }
)

// grammar is a participle parser with the cursor that its productions read.
// participle passes them no context, so each parse borrows a grammar of its own.
type grammar struct {
	line   *participle.Parser[lineRule]
	block  *participle.Parser[blockRule]
	cursor *cursor
}

// spareGrammars is no sync.Pool, which would drop them at each collection: one
// takes most of a millisecond to build.
var spareGrammars = make(chan *grammar, 4)

func borrowGrammar() *grammar {
	select {
	case g := <-spareGrammars:
		return g
	default:
	}
	g := new(grammar)
	g.line = participle.MustBuild[lineRule](
		participle.Lexer(definition{}),
		participle.UseLookahead(0),
		production(g, (*cursor).atWord, func(c *cursor) operand { return c.operand() }),
		production(g, (*cursor).atWord, func(c *cursor) argument { return c.argument() }),
		production(g, (*cursor).atInputName, func(c *cursor) inputName { return c.operand() }),
		production(g, (*cursor).atWord, func(c *cursor) stageHead { return c.stageHead() }),
	)
	g.block, _ = participle.ParserForProduction[blockRule](g.line) // It is part of the grammar.
	return g
}

func (g *grammar) giveBack() {
	g.cursor = nil
	select {
	case spareGrammars <- g:
	default:
	}
}

// production lets the cursor parse a T wherever it finds the start of one.
func production[T any](g *grammar, starts func(*cursor) bool, rule func(*cursor) T) participle.Option {
	return participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (parsed T, err error) {
		c := g.cursor
		c.pos = tokens.Cursor()
		if !starts(c) {
			return parsed, participle.NextMatch
		}
		parsed = rule(c)
		tokens.FastForward(lexer.RawCursor(c.pos - 1))
		return parsed, nil
	})
}

// script parses a chain at a time, since participle limits repetitions and
// keeps what it has matched until the end.
func (c *cursor) script() *syntax.Script {
	tokens := c.feed()
	script := new(syntax.Script)
	for !c.atKind(lex.End) {
		line := match(c, c.grammar.line, tokens)
		chain := c.buildChain(&line.Chain)
		chain.Background = line.End == "&"
		script.Chains = append(script.Chains, chain)
	}
	return script
}

// block parses (| ... |) or $(...) in the middle of a word or an expression.
func (c *cursor) block() *syntax.Pipeline {
	tokens := c.feed()
	if c.pos > 0 {
		tokens.FastForward(lexer.RawCursor(c.pos - 1))
	}
	return c.buildBlock(match(c, c.grammar.block, tokens))
}

// feed gives participle's view of the tokens, at their start.
func (c *cursor) feed() *lexer.PeekingLexer {
	if c.grammar == nil {
		c.grammar = borrowGrammar()
		c.grammar.cursor = c
		c.fed, _ = lexer.Upgrade(&feed{tokens: c.tokens}) // A feed never fails.
	}
	tokens := *c.fed
	return &tokens
}

// match parses one rule, and leaves the cursor after it.
func match[T any](c *cursor, rule *participle.Parser[T], tokens *lexer.PeekingLexer) *T {
	matched, err := rule.ParseFromLexer(tokens, participle.AllowTrailing(true))
	c.pos = tokens.Cursor()
	if err != nil {
		c.failCommand()
	}
	return matched
}

// definition presents package lex to participle.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	symbols := map[string]lexer.TokenType{}
	for name, kind := range map[string]lex.Kind{
		"EOF": lex.End, "Newline": lex.Newline, "Semicolon": lex.Semicolon, "Background": lex.Background,
		"And": lex.And, "Or": lex.Or, "Bar": lex.Bar, "Caret": lex.Caret, "At": lex.At,
		"PipelineOpen": lex.PipelineOpen, "PipelineClose": lex.PipelineClose,
		"CaptureOpen": lex.CaptureOpen, "CaptureClose": lex.CaptureClose, "Star": lex.Star,
		"Variable": lex.Variable, "EnvName": lex.EnvName, "Equals": lex.Equals,
		"Param": lex.Param, "Comma": lex.Comma, "Colon": lex.Colon,
		"InArrow": lex.InArrow, "OutArrow": lex.OutArrow,
		"StdinArrow": lex.StdinArrow, "StderrArrow": lex.StderrArrow, "StderrMerge": lex.StderrMerge,
	} {
		symbols[name] = tokenType(kind)
	}
	return symbols
}

func (definition) Lex(filename string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	return &feed{tokens: newCursor(&syntax.Source{Name: filename, Text: string(text)}, lex.Script).tokens}, err
}

// tokenType counts down from EOF, as participle expects.
func tokenType(kind lex.Kind) lexer.TokenType { return lexer.EOF - lexer.TokenType(kind-lex.End) }

// feed hands a cursor's tokens to participle, which stops asking at lex.End.
type feed struct {
	tokens []lex.Token
	next   int
}

func (f *feed) Next() (lexer.Token, error) {
	token := &f.tokens[f.next]
	position := lexer.Position{Offset: f.next}
	f.next++
	return lexer.Token{Type: tokenType(token.Kind), Value: token.Text, Pos: position}, nil
}
