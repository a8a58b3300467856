package complete

import (
	"slices"
	"strings"

	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// word is a word of a command, as far as it has been typed.
type word struct {
	start, end int
	// text has lost its quotes and escapes.
	text string
	// first is the kind of its first piece.
	first lex.Kind
	// quoted is set if any piece is, and computed if any is an expression.
	quoted, computed bool
}

// stage is what has been typed of one stage.
type stage struct {
	// mark is the last punctuation in it, or what began it.
	mark  lex.Kind
	words []word
	// arguments is set after punctuation that no command's name can follow.
	arguments bool
}

// place is what surrounds the cursor.
type place struct {
	stage
	// current is the word that ends at the cursor, which may be empty. Stage.words are those before it.
	current word
	// openQuote is the quote that the current word has left open, if any.
	openQuote string
	// inExpression is set inside parentheses, where only tokens matters.
	inExpression bool
	tokens       []lex.Token
}

// locate reads the text before the cursor. It fails in a comment or after a mistake.
func locate(before string) (p place, ok bool) {
	tokens, err := tokensOf(before)
	p.tokens = tokens
	var around []enclosing
	for _, token := range tokens {
		around = p.read(token, around)
	}
	p.current = word{start: len(before), end: len(before)}
	if last := len(p.words) - 1; last >= 0 && p.words[last].end == len(before) {
		p.current, p.words = p.words[last], p.words[:last]
	}
	if err != nil && err.Unfinished && isQuote(err.Text()) {
		p.openQuote = err.Text()
	}
	if len(tokens) == 0 {
		return p, err == nil
	}
	last := tokens[len(tokens)-1]
	unread := strings.TrimSpace(strings.ReplaceAll(before[last.End:], "\\\n", ""))
	return p, unread == "" && (last.Kind != lex.Comment || last.End < len(before))
}

// LastWord gives the word that a command ends in, as it was written, or "".
func LastWord(command string) string {
	command = strings.TrimSpace(command)
	p, _ := locate(command)
	return command[p.current.start:]
}

// tokensOf lexes a text that has been cut short. Where the lexer would misjudge
// how it ends, it is shown how the text might go on.
func tokensOf(before string) ([]lex.Token, *syntax.Error) {
	tokens, err := lex.Script(&syntax.Source{Text: before})
	switch {
	case err == nil || len(tokens) == 0:
	case err.Text() == `\` && strings.HasSuffix(before, `\ `): // At the end it would continue the line.
		tokens, err = lex.Script(&syntax.Source{Text: before + "_"})
	case isQuote(err.Text()) && tokens[len(tokens)-1].Kind == lex.String: // An open f-string is not looked into.
		tokens, _ = lex.Script(&syntax.Source{Text: before + "}" + err.Text()})
	}
	return slices.DeleteFunc(tokens, func(token lex.Token) bool { return token.End > len(before) }), err
}

func isQuote(text string) bool { return text == `'` || text == `"` }

// enclosing is what was being typed when a bracket that is still open was opened.
type enclosing struct {
	stage
	inExpression bool
}

// read takes a token, and gives what is around the next.
func (p *place) read(token lex.Token, around []enclosing) []enclosing {
	if token.Kind.IsPiece() && !p.inExpression {
		p.addPiece(token)
	}
	switch kind := token.Kind; {
	case kind.Nesting() > 0:
		around = append(around, enclosing{p.stage, p.inExpression})
		p.stage, p.inExpression = stage{mark: kind}, kind == lex.ExprOpen
	case kind.Nesting() < 0:
		last := around[len(around)-1]
		around, p.stage, p.inExpression = around[:len(around)-1], last.stage, last.inExpression
		if !p.inExpression && kind == lex.PipelineClose {
			p.words = append(p.words, word{computed: true, end: -1})
		} else if !p.inExpression {
			p.words[len(p.words)-1].end = token.End
		}
	case p.inExpression, kind.IsPiece(), kind == lex.Comment:
	case kind == lex.Equals:
		p.arguments, p.mark = true, kind
	case kind == lex.InArrow, kind == lex.OutArrow, kind == lex.StderrArrow, kind == lex.StdinArrow:
		p.stage = stage{mark: kind, arguments: true}
		if strings.HasSuffix(token.Text, "$") {
			p.mark = lex.Variable
		}
	case kind != lex.StderrMerge:
		p.stage = stage{mark: kind}
	}
	return around
}

func (p *place) addPiece(token lex.Token) {
	if token.Head && p.mark == lex.Equals { // The words so far were settings for a program.
		p.stage = stage{}
	}
	if !token.Joined || len(p.words) == 0 {
		p.words = append(p.words, word{start: token.Start, first: token.Kind})
	}
	w := &p.words[len(p.words)-1]
	w.end, w.text = token.End, w.text+token.Text
	w.quoted = w.quoted || token.Kind == lex.SingleQuoted || token.Kind == lex.DoubleQuoted
	w.computed = w.computed || token.Kind.Nesting() > 0
}
