// Marceau is a pipeline shell that speaks the language of the marcel shell.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"marceau/internal/base/version"
	"marceau/internal/front/login"
	"marceau/internal/front/prompt"
	"marceau/internal/front/worker"
	"marceau/internal/pipeline/op"
	"marceau/internal/remote/cluster"
	"marceau/internal/session"
	"marceau/internal/syntax"
	"marceau/internal/sys/memory"
	"marceau/internal/sys/process"
)

const usage = `marceau: a pipeline shell whose pipes carry values

Usage:
  marceau [FLAG ...]                       a prompt, or commands from standard input
  marceau [FLAG ...] FILE [ARG ...]        run a script
  marceau [FLAG ...] -c COMMAND [ARG ...]  run commands
  marceau --check FILE ...                 look for faults in scripts

Flags:
%s
Try: marceau -c 'queens 8', or marceau -c help
`

// statusCannotRun is sh's status for a program that is there but does not start.
const statusCannotRun = 126

// options is what the command line asks for.
type options struct {
	command, stopOnError, explain, noStartup, version, help, worker bool
	login, interactive, check                                       bool
	// workspace is nil unless one was asked for.
	workspace *string
	// args is the script or the command, and then its arguments.
	args []string
}

func main() { exit(run(os.Args[1:])) }

func run(args []string) int {
	var o options
	flags := pflag.NewFlagSet("marceau", pflag.ContinueOnError)
	flags.SetInterspersed(false)
	flags.SortFlags = false
	flags.BoolVarP(&o.command, "command", "c", false, "take the first argument as commands, not as a file")
	flags.BoolVarP(&o.stopOnError, "stop-on-error", "e", false, "stop at the first error")
	flags.FuncP("workspace", "w", "use and save the variables of the workspace `NAME`, which may be default",
		func(name string) error {
			o.workspace = &name
			return nil
		})
	flags.BoolVarP(&o.login, "login", "l", false, "take the environment from /etc/profile and ~/.profile")
	flags.BoolVarP(&o.interactive, "interactive", "i", false,
		"prompt even without a terminal; with -c or FILE, first start as the prompt does")
	flags.BoolVar(&o.check, "check", false, "run nothing, but report what is wrong with each FILE")
	flags.BoolVar(&o.explain, "explain", false, "say which stages ran as kernels and in parallel, and why not")
	flags.BoolVar(&o.noStartup, "norc", false, "start the prompt without running the startup file")
	flags.BoolVar(&o.version, "version", false, "print the version")
	flags.BoolVarP(&o.help, "help", "h", false, "print this help")
	flags.BoolVar(&o.worker, cluster.WorkerFlag, false, "serve another marceau on standard input and output")
	flags.Lookup(cluster.WorkerFlag).Hidden = true
	err := flags.Parse(args)
	o.args = flags.Args()
	o.login = o.login || strings.HasPrefix(os.Args[0], "-") // That is how login and sshd ask.
	switch {
	case err != nil:
		return refuse(session.StatusSyntaxError, "%v; see marceau --help", err)
	case o.command && len(o.args) == 0:
		return refuse(session.StatusSyntaxError, "-c needs a command; see marceau --help")
	case o.check && (o.command || len(o.args) == 0):
		return refuse(session.StatusSyntaxError, "--check needs files; see marceau --help")
	case o.help:
		fmt.Printf(usage, describe(flags))
		return 0
	case o.version:
		fmt.Println(version.Line())
		return 0
	}
	if err := memory.Guard(); err != nil {
		return refuse(session.StatusFailure, "%v", err)
	}
	memory.Pace()
	if o.worker {
		return untilSignal(&op.Cleanup{}, serve)
	}
	return runSession(o)
}

// describe lists the flags. pflag's own list shows [=true|false] after each switch.
func describe(flags *pflag.FlagSet) string {
	var text strings.Builder
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		short := ""
		if flag.Shorthand != "" {
			short = "-" + flag.Shorthand + ","
		}
		operand, help := pflag.UnquoteUsage(flag)
		if flag.NoOptDefVal != "" {
			operand = ""
		}
		fmt.Fprintf(&text, "  %3s --%-16s %s\n", short, flag.Name+" "+operand, help)
	})
	return text.String()
}

func serve(ctx context.Context) int {
	if err := worker.ServeProcess(ctx); err != nil {
		return refuse(session.StatusFailure, "%v", err)
	}
	return 0
}

func refuse(status int, format string, args ...any) int {
	fmt.Fprintf(os.Stderr, "marceau: "+format+"\n", args...)
	return status
}

func runSession(o options) int {
	source, argv, err := script(o)
	if err != nil {
		return refuse(session.StatusFailure, "%v", err)
	}
	// The kernel's answer has its links resolved, as the folder after cd has.
	dir, err := syscall.Getwd()
	if err != nil {
		// In a folder that has been deleted, a shell must still start, so that cd can leave it.
		dir = os.Getenv("PWD")
		if !filepath.IsAbs(dir) {
			return refuse(session.StatusFailure, "cannot find the current folder: %v", err)
		}
	}
	process.HeedTerminalSignals()
	environ := os.Environ()
	if o.login {
		environ, err = login.Environment(environ, os.Stderr)
		if err != nil {
			refuse(0, "%v", err)
		}
	}
	s := session.New(session.Config{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Dir: dir, Environ: environ, Args: argv, StopOnError: o.stopOnError, Explain: o.explain,
	})
	var status int
	succession := op.Service[process.Succession](s.Services())
	succession.Possible = true
	prompts := o.interactive || source == nil && !o.check && term.IsTerminal(syscall.Stdin)
	err = openWorkspace(s, o, prompts)
	switch {
	case err != nil:
	case o.check:
		status = checkFiles(s, o.args)
	case source != nil:
		status = untilSignal(op.CleanupOf(s), func(ctx context.Context) int {
			if o.interactive && !o.noStartup {
				prompt.RunStartup(ctx, s)
			}
			return s.RunScript(ctx, source)
		})
	case prompts:
		status, err = prompt.Run(s, prompt.Config{Keyboard: os.Stdin, Screen: promptScreen(), NoStartup: o.noStartup})
	default:
		status = untilSignal(op.CleanupOf(s), func(ctx context.Context) int { return s.RunInput(ctx, "<stdin>") })
	}
	if err := errors.Join(err, s.Close()); err != nil {
		return refuse(max(status, session.StatusFailure), "%v", err)
	}
	if next := succession.Next; next != nil && !interrupted.Load() {
		return refuse(statusCannotRun, "exec: cannot run %s: %v", next.Args[0], process.Become(*next))
	}
	return status
}

// openWorkspace fails if the workspace that was asked for cannot be opened. A prompt
// that was asked for none starts whatever is wrong with the default one.
func openWorkspace(s *session.Session, o options, prompts bool) error {
	if o.workspace != nil {
		return s.OpenWorkspace(*o.workspace, prompts)
	}
	if prompts {
		if err := s.OpenWorkspace("", true); err != nil {
			refuse(0, "%v\nThis shell's variables may not be saved. If the store is damaged, ws -b removes it.", err)
		}
	}
	return nil
}

// promptScreen keeps the prompt out of an output that has been redirected.
func promptScreen() *os.File {
	if term.IsTerminal(syscall.Stdout) {
		return os.Stdout
	}
	return os.Stderr
}

// script gives the text to run, or nil for standard input, and ARGV.
func script(o options) (*syntax.Source, []string, error) {
	switch {
	case len(o.args) == 0 || o.check:
		return nil, []string{"marceau"}, nil
	case o.command:
		typed := o.interactive || login.StartedBySSH()
		return &syntax.Source{Name: "-c", Text: o.args[0], Typed: typed}, append([]string{"-c"}, o.args[1:]...), nil
	}
	text, err := os.ReadFile(o.args[0])
	path, _ := filepath.Abs(o.args[0]) // Without a current folder, the script just has no __file__.
	return &syntax.Source{Name: o.args[0], Path: path, Text: string(text)}, o.args, err
}
