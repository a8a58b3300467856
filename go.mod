module marceau

go 1.26

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/alecthomas/participle/v2 v2.1.4
	github.com/chzyer/readline v1.5.1 // indirect
	github.com/expr-lang/expr v1.18.1 // indirect
	golang.org/x/sys v0.0.0-20220310020820-b874c991c1a5 // indirect
)
