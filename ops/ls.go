package ops

import (
	"io/fs"
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stage/walk"
)

func init() {
	declare(op.Op{
		Name:    "ls",
		Summary: "List files, as File values.",
		Details: "Each match comes first, then what is in it, in order of name and with dot files. " +
			"A File is shown by its path from the deepest folder that all the matches share.\n\n" +
			"`-f`, `-d` and `-s` may be combined. They choose what is listed, not what is entered. " +
			"A link to a folder is entered, unless that folder has been already.",
		Place: op.Source,
		Flags: slices.Concat(walk.DepthFlags, []op.Flag{
			{Short: 'f', Long: "file", Help: "List regular files."},
			{Short: 'd', Long: "dir", Help: "List folders."},
			{Short: 's', Long: "symlink", Help: "List symbolic links."},
			{Long: "optional", Help: "List nothing, and do not fail, for a name or a pattern that matches nothing."},
		}),
		Exclusive: [][]string{walk.DepthNames},
		Operands: []op.Operand{{Name: "NAME", Kind: op.Path, Optional: true, Many: true,
			Help: "Files, folders or patterns; by default the current folder."}},
		MeantForProgram: hasLateFlag,
		Examples: []op.Example{{
			Run:  "gen 3 > a.txt\ngen 20 > b.txt\nls -f *.txt | (f: (f, f.size))",
			Want: "(a.txt, 6)\n(b.txt, 50)\n",
		}},
		Start: startLs,
	})
}

func startLs(c *op.Call) (op.Stage, error) {
	var kinds []fs.FileMode
	for flag, kind := range map[string]fs.FileMode{"file": 0, "dir": fs.ModeDir, "symlink": fs.ModeSymlink} {
		if c.Has(flag) {
			kinds = append(kinds, kind)
		}
	}
	return op.Stage{Run: func() error {
		matches, err := walk.Match(c, c.All("NAME"))
		if c.Has("optional") {
			matches, err = matches.Optional(err)
		}
		if err != nil || len(matches.Paths) == 0 {
			return err
		}
		return matches.Walk(c, func(entry walk.Entry) error {
			if kinds != nil && !slices.Contains(kinds, entry.Kind) {
				return nil
			}
			return c.EmitValue(entry.File)
		})
	}}, nil
}
