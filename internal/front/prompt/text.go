package prompt

import (
	"context"
	"os"
	"os/signal"

	"marceau/internal/front/line"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/types/color"
	"marceau/internal/value"
)

// plainPrompt stands in for one that cannot be made.
const plainPrompt = "$ "

// prompt evaluates PROMPT. Ctrl-C ends a piece that takes too long.
func (e *editor) prompt() (spans []line.Span) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	err := e.session.Do(ctx, nil, func(t *value.Thread) error {
		e.session.Globals().Refresh("PROMPT_DIR")
		e.session.Globals().Refresh("PROMPT_SECONDS")
		pieces, _ := e.session.Variable("PROMPT")
		spans = e.evaluatePieces(t, pieces)
		return nil
	})
	e.session.Output().Drain()
	if err != nil {
		e.session.Report(diag.Locate(err, syntax.Span{}, "PROMPT"))
		return []line.Span{{Text: plainPrompt}}
	}
	return spans
}

// evaluatePieces takes a list of pieces, or just one.
func (e *editor) evaluatePieces(t *value.Thread, prompt any) (spans []line.Span) {
	pieces, isList := value.AsItems(prompt)
	if !isList {
		pieces = []any{prompt}
	}
	var style line.Style
	for _, piece := range pieces {
		if function, ok := piece.(value.Callable); ok {
			piece = value.Call(t, function)
		}
		switch piece := piece.(type) {
		case nil:
		case color.Color:
			if e.Colorful() {
				style = line.Style(piece.Codes())
			}
		case value.PathLike:
			spans = append(spans, line.Span{Text: piece.FSPath(), Style: style})
		default:
			spans = append(spans, line.Span{Text: value.Str(piece), Style: style})
		}
	}
	return spans
}
