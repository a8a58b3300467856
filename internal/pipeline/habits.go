package pipeline

const (
	shIf   = "write if (| test -f NAME |) (| ... |) else (| ... |)"
	shLoop = "write ls *.txt | args (| f: wc (f) |), or while (n < 9) (| ... |)"
	shCase = "use if and elif, or case on rows"
)

// shHabits has what to write in the place of sh's keywords and builtins.
var shHabits = map[string]string{
	"!":        "write if (| COMMAND |) (| ... |) else (| ... |), or COMMAND || ...",
	".":        "write source --sh FILE for a sh file, and source FILE for one of ours",
	":":        "write true",
	"[[":       "write test ..., or an expression: if (File(name).exists()) (| ... |)",
	"alias":    "store a pipeline: ll = (| *rest: ^ls -l (*rest) |)",
	"break":    "a later head ends a loop, and so does a failure",
	"builtin":  "an operator comes before a program of its name; ^NAME is the program",
	"command":  "^NAME runs a program, and type NAME says what a name is",
	"continue": "leave rows out with select, or use if",
	"declare":  "write NAME = VALUE, or export NAME=value",
	"do":       shLoop,
	"done":     shLoop,
	"elif":     shIf,
	"else":     shIf,
	"esac":     shCase,
	"eval":     "put the sh code in a file, and write source --sh FILE",
	"fi":       shIf,
	"for":      "pipe the items to args: ls *.txt | args (| f: wc (f) |)",
	"function": "store a pipeline: greet = (| name: echo hello (name) |)",
	"getopts":  "give a pipeline parameters with defaults, and call it with (*ARGV[1:])",
	"hash":     "nothing is needed: PATH is searched for each command",
	"let":      "write n = (n + 1)",
	"local":    "write NAME = VALUE; in a stored pipeline that makes a local",
	"logout":   "write exit",
	"readonly": "write NAME = VALUE",
	"return":   "a block ends after its last command, or with fail MESSAGE",
	"set":      "for set -e start marceau with -e, for set -x use trace, and for a variable write NAME = VALUE",
	"shift":    "slice the arguments: (ARGV[2:])",
	"shopt":    "there are no such options; ** always goes into folders",
	"then":     shIf,
	"time":     "write timeit (| COMMAND |)",
	"trap":     "write defer (| ... |)",
	"typeset":  "write NAME = VALUE, or export NAME=value",
	"ulimit":   "set the limit for one command: bash 'ulimit -n 4096; COMMAND'",
	"unalias":  "write unset NAME",
	"until":    "write while (not ...) (| ... |), or retry N (| ... |)",
	"wait":     "fg waits for a job",
	"{":        "group commands in a block: repeat 1 (| a; b |)",
	"}":        "a block ends with |)",
}

// pythonHabits has advice for the first words that people bring from Python.
var pythonHabits = map[string]string{
	"def":   "assign a function: double = (x: 2 * x)",
	"print": "an expression in parentheses prints its value",
}
