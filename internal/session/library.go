package session

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/user"
	"slices"
	"strings"
	"sync"

	"marceau/builtins"
	"marceau/internal/base/textual"
	"marceau/internal/base/version"
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/state/workspace"
	"marceau/internal/syntax"
	"marceau/internal/types/history"
	"marceau/internal/value"
	"marceau/parser"
)

// readOnly lists the predefined variables that cannot be assigned.
var readOnly = []string{"DIRS", "HOME", "HOST", "MARCEL_VERSION", "PWD", "USER", "WORKSPACE"}

// preimported gives the module of each function that needs no import.
var preimported = map[string]string{
	"reduce": "functools", "product": "itertools", "permutations": "itertools", "combinations": "itertools",
}

// prelude gives the prelude's pipelines by name. All it does is assign them.
var prelude = sync.OnceValue(func() map[string]*syntax.Pipeline {
	script, err := parser.Parse(&syntax.Source{Name: "<prelude>", Text: builtins.Prelude})
	if err != nil {
		panic(err)
	}
	pipelines := map[string]*syntax.Pipeline{}
	for _, chain := range script.Chains {
		assignment := chain.Links[0].Command.(*syntax.Assignment)
		pipelines[assignment.Name.ID] = assignment.Value.(*syntax.Pipeline)
	}
	return pipelines
})

// library supplies modules and predefined names, each made when first wanted.
type library struct {
	session *Session
	makers  map[string]func() *value.Module
	modules map[string]*value.Module
}

func newLibrary(s *Session) *library {
	return &library{session: s, makers: builtins.Modules(), modules: map[string]*value.Module{}}
}

func (l *library) module(name string) *value.Module {
	if module, ok := l.modules[name]; ok {
		return module
	}
	maker, ok := l.makers[name]
	if !ok {
		names := slices.Sorted(maps.Keys(l.makers))
		panic(value.ModuleNotFoundError.New("marceau has no module named '%s'", name).
			WithHint(cmp.Or(textual.Suggest(name, names), "the modules are: "+strings.Join(names, " "))))
	}
	module := maker()
	l.modules[name] = module
	if module.Attach != nil {
		module.Attach(l.session)
	}
	return module
}

// Predefined implements engine.Library.
func (l *library) Predefined(name string) (any, bool) {
	if v, ok := l.module(value.BuiltinsModule).Field(name); ok {
		return v, true
	}
	if module, ok := preimported[name]; ok {
		return l.module(module).Field(name)
	}
	if v, ok := l.shellVariable(name); ok {
		return v, true
	}
	if pipeline, ok := prelude()[name]; ok {
		p := &engine.Pipeline{Syntax: pipeline, Scope: l.session.globals.Scope()}
		// The prelude's defaults are constants, which any thread can evaluate.
		_ = value.Detached(func(t *value.Thread) { _ = op.EvaluateDefaults(t, p) })
		return p, true
	}
	return nil, false
}

func (l *library) shellVariable(name string) (any, bool) {
	s := l.session
	switch name {
	case "ARGV":
		return value.ListOf(s.config.Args), true
	case "DIRS":
		return value.ListOf(s.folders.Stack()), true
	case "HOME":
		return l.fromAccount("HOME", func(account *user.User) string { return account.HomeDir }), true
	case "HOST":
		host, _ := os.Hostname()
		return host, true
	case "MARCEL_VERSION":
		return version.Marcel, true
	case "PROMPT":
		return s.stockPrompt(), true
	case "PROMPT_DIR":
		return s.promptDir(), true
	case "PROMPT_SECONDS":
		return op.Service[history.Prompt](&s.services).Elapsed.Seconds(), true
	case "PWD":
		return s.folders.Current(), true
	case "USER":
		return l.fromAccount("USER", func(account *user.User) string { return account.Username }), true
	case "WORKSPACE":
		return workspace.Current(s).Name, true
	case "datetime":
		return l.module(name), true
	}
	return nil, false
}

// fromAccount gives an environment variable, or what the user's account says.
func (l *library) fromAccount(variable string, field func(*user.User) string) string {
	if text := l.session.environ.Get(variable); text != "" {
		return text
	}
	if account, err := user.Current(); err == nil {
		return field(account)
	}
	return ""
}

// shellNames lists the predefined variables, but not the builtin functions.
func (l *library) shellNames() []string {
	names := slices.Concat(readOnly, []string{"ARGV", "PROMPT", "PROMPT_DIR", "PROMPT_SECONDS", "datetime"})
	names = slices.AppendSeq(names, maps.Keys(preimported))
	return slices.AppendSeq(names, maps.Keys(prelude()))
}

// Advise implements engine.Library.
func (l *library) Advise(name string) string {
	if _, isModule := l.makers[name]; isModule {
		return "it needs the command: import " + name
	}
	homes := memberHomes()
	if module, ok := homes[name]; ok {
		return fmt.Sprintf("it needs the command: import %s %s", module, name)
	}
	return textual.Suggest(name, append(l.session.VariableNames(), l.modules[value.BuiltinsModule].FieldNames()...))
}

// memberHomes gives the module to import each name from. Where several have it,
// math is the likeliest, and then the first in the alphabet.
var memberHomes = sync.OnceValue(func() map[string]string {
	homes, makers := map[string]string{}, builtins.Modules()
	for _, module := range append([]string{"math"}, slices.Sorted(maps.Keys(makers))...) {
		for _, name := range makers[module]().FieldNames() {
			if _, taken := homes[name]; !taken && len(name) > 1 {
				homes[name] = module
			}
		}
	}
	return homes
})
