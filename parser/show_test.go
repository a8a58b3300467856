package parser

import (
	"fmt"
	"strings"

	"marceau/internal/syntax"
)

// The tests compare trees as text, with brackets around every node.

func each[T any](items []T, separator string, show func(T) string) string {
	shown := make([]string, len(items))
	for i, item := range items {
		shown[i] = show(item)
	}
	return strings.Join(shown, separator)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func showScript(script *syntax.Script) string {
	return each(script.Chains, "; ", func(chain *syntax.Chain) string {
		return each(chain.Links, "", func(link syntax.Link) string {
			return [...]string{"", " && ", " || "}[link.When] + showNode(link.Command)
		}) + when(chain.Background, " &")
	})
}

func showNode(node syntax.Node) string {
	switch node := node.(type) {
	case *syntax.Assignment:
		return node.Name.ID + " := " + showNode(node.Value)
	case *syntax.Pipeline:
		params := each(node.Params, ",", showParameter)
		return "{" + when(params != "", params+": ") + each(node.Stages, " | ", showStage) +
			showScript(&syntax.Script{Chains: node.Chains}) + "}"
	case *syntax.Spread:
		return "*" + showExpr(node.Items.Body)
	case *syntax.Word:
		return each(node.Parts, "·", showPart)
	case syntax.Expr:
		return showExpr(node)
	}
	return "&1"
}

func showParameter(param *syntax.Parameter) string {
	if param.Default != nil {
		return param.ID + "=" + showNode(param.Default)
	}
	return when(param.Rest, "*") + param.ID
}

func showStage(stage *syntax.Stage) string {
	return each(stage.Env, "", func(env syntax.EnvSetting) string {
		return "env[" + env.Name + " " + showNode(env.Value) + "] "
	}) +
		[...]string{"", "^", "%"}[stage.Form] + showNode(stage.Name) + when(stage.Append, "+") +
		each(stage.Args, "", func(arg syntax.Arg) string { return " " + showNode(arg) }) +
		each(stage.Stderr, "", func(to syntax.StderrRedirect) string {
			return " err" + when(to.Append, "+") + "[" + showNode(to.Target) + "]"
		})
}

func showPart(part syntax.Part) string {
	if part.Quoting == syntax.Computed {
		if part.Dollar != nil {
			return showExpr(part.Expr) + " or " + showExpr(part.Dollar)
		}
		return showExpr(part.Expr)
	}
	return fmt.Sprintf([...]string{"%s", "esc[%s]", "'%s'", `"%s"`, "sh[%s]"}[part.Quoting], part.Text)
}

var collectionNames = [...]string{"tuple", "list", "set", "dict", "gen"}

func showExpr(e syntax.Expr) string {
	switch e := e.(type) {
	case nil:
		return "_"
	case *syntax.Constant:
		return showConstant(e.Value)
	case *syntax.Bytes:
		return fmt.Sprintf("b%q", e.Value)
	case *syntax.Name:
		return e.ID
	case *syntax.Commands:
		return when(e.Captured, "$") + showNode(e.Pipeline)
	case *syntax.Slice:
		return showList("slice", e.Low, e.High, e.Step)
	case *syntax.Call:
		return "(" + showExpr(e.Func) + " call" + showItems(e.Args) +
			each(e.Keywords, "", func(k syntax.Keyword) string {
				return " " + k.Name + "=" + showExpr(k.Value)
			}) + ")"
	case *syntax.Dict:
		return "(dict" + each(e.Entries, "", func(e syntax.Entry) string {
			return " " + showExpr(e.Key) + ":" + showExpr(e.Value)
		}) + ")"
	case *syntax.Comprehension:
		return "(" + collectionNames[e.Kind] + " " + when(e.Key != nil, showExpr(e.Key)+":") + showExpr(e.Value) +
			each(e.Loops, "", func(loop syntax.Loop) string {
				return " " + showList("for", append([]syntax.Expr{loop.Target, loop.Over}, loop.Tests...)...)
			}) + ")"
	case *syntax.Lambda:
		return "<" + each(e.Params, ",", showParam) + ": " + showExpr(e.Body) + ">"
	}
	return showList(label(e), syntax.Children(e)...)
}

func label(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Unary:
		return e.Op.String()
	case *syntax.Binary:
		return e.Op.String()
	case *syntax.Logical:
		return when(e.And, "and") + when(!e.And, "or")
	case *syntax.Compare:
		return each(e.Ops, ",", syntax.CompareOp.String)
	case *syntax.Walrus:
		return e.Name.ID + ":="
	case *syntax.Attribute:
		return "." + e.Name.ID
	case *syntax.Display:
		return collectionNames[e.Kind]
	case *syntax.Formatted:
		return "field" + when(e.Conversion != 0, "!"+string(rune(e.Conversion)))
	}
	return strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", e), "*syntax."))
}

func showConstant(value any) string {
	switch value.(type) {
	case int, bool, nil:
		return fmt.Sprint(value)
	case string:
		return fmt.Sprintf("%q", value)
	case float64:
		return fmt.Sprint(value, "f")
	}
	return fmt.Sprint(value, "big")
}

func showParam(param syntax.Param) string {
	return [...]string{"/", "", "*", "kw ", "**"}[param.Kind] + param.Name.ID +
		when(param.Default != nil, "="+showExpr(param.Default))
}

func showList(head string, items ...syntax.Expr) string { return "(" + head + showItems(items) + ")" }

func showItems(items []syntax.Expr) string {
	return each(items, "", func(e syntax.Expr) string { return " " + showExpr(e) })
}
