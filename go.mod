module marceau

go 1.26.0

require github.com/itchyny/timefmt-go v0.1.9

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/google/go-cmp v0.7.0
	github.com/google/shlex v0.0.0-20191202100458-e7afc7fbc510
)

require golang.org/x/text v0.41.0

require github.com/dlclark/regexp2/v2 v2.13.3

require github.com/cockroachdb/apd/v3 v3.2.3

require (
	github.com/alecthomas/participle/v2 v2.1.4
	github.com/rivo/uniseg v0.4.7
	github.com/spf13/pflag v1.1.0
	golang.org/x/crypto v0.55.0
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/term v0.48.0
)

require github.com/expr-lang/expr v1.18.1
