package check

import (
	"os"
	"path/filepath"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/stage/walk"
	"marceau/internal/syntax"
	"marceau/parser"
)

// define notes the globals that a script may set.
func (c *checker) define(script *syntax.Script) {
	for _, chain := range script.Chains {
		for _, link := range chain.Links {
			c.defineAssigned(link.Command)
		}
		syntax.Inspect(chain, func(node syntax.Node) bool {
			if stage, ok := node.(*syntax.Stage); ok {
				c.defineBy(stage)
			}
			return true
		})
	}
}

// defineAssigned notes what a command at top level assigns, in its operands too.
func (c *checker) defineAssigned(command syntax.Command) {
	if assignment, ok := command.(*syntax.Assignment); ok {
		c.globals[assignment.Name.ID] = true
		return
	}
	for _, stage := range command.(*syntax.Pipeline).Stages {
		for _, arg := range stage.Args {
			if block, ok := arg.(*syntax.Pipeline); ok && block.Operand {
				c.defineAll(block.Assigned)
			}
		}
	}
}

func (c *checker) defineAll(names []string) {
	for _, name := range names {
		c.globals[name] = true
	}
}

// defineBy notes what an operator defines.
func (c *checker) defineBy(stage *syntax.Stage) {
	name, _ := stage.Name.Literal()
	operator := c.shell.Operators().Find(name)
	if operator == nil || stage.Form == syntax.Executable {
		return
	}
	call := c.call(stage, operator)
	if call.Match() != nil {
		return
	}
	switch operator.Name {
	case "assign", "store":
		c.globals[c.literal(call, "NAME")] = true
	case "import":
		c.defineImported(c.literal(call, "MODULE"), c.literal(call, "SYMBOL"), c.literal(call, "as"))
	case "source":
		c.defineSourced(call)
	case "ws":
		c.unknowable = true
	}
}

// literal gives the text of an argument, if it was given. One that is computed makes the names unknowable.
func (c *checker) literal(call *op.Call, argument string) string {
	if !call.Has(argument) {
		return ""
	}
	if word, ok := call.Arg(argument).Syntax.(*syntax.Word); ok {
		if text, literal := word.Literal(); literal {
			return text
		}
	}
	c.unknowable = true
	return ""
}

func (c *checker) defineImported(module, symbol, alias string) {
	switch top, _, _ := strings.Cut(module, "."); {
	case alias != "":
		c.globals[alias] = true
	case symbol == "":
		c.globals[top] = true
	case symbol != "*":
		c.globals[symbol] = true
	default:
		err := c.thread.Try(func() { c.defineAll(c.shell.Import(module).FieldNames()) })
		c.unknowable = c.unknowable || err != nil
	}
}

func (c *checker) defineSourced(call *op.Call) {
	if c.literal(call, "FILE") == "" {
		return
	}
	name, _ := walk.Name(call, call.Arg("FILE")) // A literal word cannot fail.
	path := filepath.Clean(c.thread.Path(walk.FindLibrary(call, name)))
	if c.sourced[path] {
		return
	}
	c.sourced[path] = true
	library := readLibrary(path)
	if library == nil {
		c.unknowable = true
		return
	}
	c.define(library)
}

// readLibrary gives nil for a file that is not there yet, or is no script of ours.
func readLibrary(path string) *syntax.Script {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	library, _ := parser.Parse(&syntax.Source{Name: path, Path: path, Text: string(text)})
	return library
}
