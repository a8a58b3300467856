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

type chainRule struct {
	First commandRule `parser:"@@"`
	Rest  []linkRule  `parser:"@@*"`
	End   string      `parser:"@(Newline | Semicolon | Background | EOF)"`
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
	Token lexer.Token `parser:"@Param"`
}

type inputRule struct {
	Name  inputName   `parser:"@@"`
	Arrow lexer.Token `parser:"@InArrow"`
}

type outputRule struct {
	Pos, EndPos lexer.Position

	Arrow  string       `parser:"@OutArrow"`
	Name   operand      `parser:"@@"`
	Stderr []stderrRule `parser:"@@*"`
}

type stageRule struct {
	Pos, EndPos lexer.Position

	Env    []envRule    `parser:"@@*"`
	Mark   lexer.Token  `parser:"@(Caret | At)?"`
	Head   stageHead    `parser:"@@"`
	Args   []argRule    `parser:"( @@"`
	Stderr []stderrRule `parser:"| @@ )*"`
}

type envRule struct {
	Name  lexer.Token `parser:"@EnvName Equals"`
	Value operand     `parser:"@@"`
}

type stderrRule struct {
	Pos, EndPos lexer.Position

	Arrow  string  `parser:"  @StderrArrow"`
	Target operand `parser:"  @@ | StderrMerge"`
}

type argRule struct {
	Pos, EndPos lexer.Position

	Operand  operand       `parser:"  @@"`
	Pipeline *pipelineRule `parser:"| PipelineOpen @@ PipelineClose"`
}

// The productions that the cursor parses. Each is a word or an expression.
type (
	operand   interface{ syntax.Arg }
	inputName interface{ syntax.Arg } // one that < or <$ follows
	stageHead interface{ syntax.Arg }
)

// grammar is a participle parser with the cursor that its productions read.
// participle passes them no context, so each parse borrows a grammar of its own.
type grammar struct {
	chain  *participle.Parser[chainRule]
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
	g.chain = participle.MustBuild[chainRule](
		participle.Lexer(definition{}),
		participle.UseLookahead(0),
		production(g, (*cursor).atWord, func(c *cursor) operand { return c.operand() }),
		production(g, (*cursor).atInputName, func(c *cursor) inputName { return c.operand() }),
		production(g, (*cursor).atWord, func(c *cursor) stageHead { return c.stageHead() }),
	)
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
	g := borrowGrammar()
	defer g.giveBack()
	g.cursor = c
	tokens, _ := lexer.Upgrade(&feed{tokens: c.tokens}) // A feed never fails.
	script := new(syntax.Script)
	for !c.atKind(lex.End) {
		rule, err := g.chain.ParseFromLexer(tokens, participle.AllowTrailing(true))
		c.pos = tokens.Cursor()
		if err != nil {
			c.failCommand()
		}
		script.Chains = append(script.Chains, c.buildChain(rule))
	}
	return script
}

// definition presents package lex to participle.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	symbols := map[string]lexer.TokenType{}
	for name, kind := range map[string]lex.Kind{
		"EOF": lex.End, "Newline": lex.Newline, "Semicolon": lex.Semicolon, "Background": lex.Background,
		"And": lex.And, "Or": lex.Or, "Bar": lex.Bar, "Caret": lex.Caret, "At": lex.At,
		"PipelineOpen": lex.PipelineOpen, "PipelineClose": lex.PipelineClose,
		"Variable": lex.Variable, "EnvName": lex.EnvName, "Equals": lex.Equals,
		"Param": lex.Param, "Comma": lex.Comma, "Colon": lex.Colon,
		"InArrow": lex.InArrow, "OutArrow": lex.OutArrow,
		"StderrArrow": lex.StderrArrow, "StderrMerge": lex.StderrMerge,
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
