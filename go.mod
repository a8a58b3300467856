module marceau

go 1.26

require github.com/alecthomas/participle/v2 v2.1.4

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/chzyer/readline v1.5.1 // indirect
	github.com/expr-lang/expr v1.18.1 // indirect
	github.com/google/go-cmp v0.7.0
	github.com/google/shlex v0.0.0-20191202100458-e7afc7fbc510
	golang.org/x/sys v0.0.0-20220310020820-b874c991c1a5 // indirect
)
