package ops

import (
	"slices"
	"strconv"
	"strings"

	"marceau/internal/format"
	_ "marceau/internal/format/all" // It fills the registry.
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
)

// formatSet is the registered formats that can be read, or those that can be written, as an operator's flags.
type formatSet struct {
	formats []*format.Format
	// side gives a format's help and its own flags.
	side func(f *format.Format) (help string, flags []format.Flag)
}

var (
	readFormats = formatSet{format.Readable(), func(f *format.Format) (string, []format.Flag) {
		return f.Reading.Help, f.Reading.Flags
	}}
	writeFormats = formatSet{format.Writable(), func(f *format.Format) (string, []format.Flag) {
		return f.Writing.Help, f.Writing.Flags
	}}
)

func (s formatSet) names() []string {
	var names []string
	for _, f := range s.formats {
		names = append(names, f.Name)
	}
	return names
}

// flags declares a flag for each format, and then those that formats have of their own.
func (s formatSet) flags() []op.Flag {
	var choices []op.Flag
	for _, f := range s.formats {
		help, _ := s.side(f)
		choices = append(choices, op.Flag{Short: f.Short, Long: f.Name, Value: f.Value, Help: help})
	}
	return append(choices, s.ownFlags()...)
}

func (s formatSet) ownFlags() []op.Flag {
	var declared []op.Flag
	for _, f := range s.formats {
		_, flags := s.side(f)
		for _, flag := range flags {
			i := slices.IndexFunc(declared, func(d op.Flag) bool { return d.Long == flag.Name })
			switch {
			case i < 0 && flag.Count:
				declared = append(declared,
					op.Flag{Long: flag.Name, Value: flag.Value, Kind: op.Integer, Help: flag.Help})
			case i < 0:
				declared = append(declared, op.Flag{Long: flag.Name, Value: flag.Value, Help: flag.Help})
			case !strings.Contains(declared[i].Help, flag.Help):
				declared[i].Help += " " + flag.Help
			}
		}
	}
	return declared
}

// chosen gives the format that a flag asks for, or nil.
func (s formatSet) chosen(c *op.Call) *format.Format {
	for _, f := range s.formats {
		if c.Has(f.Name) {
			return f
		}
	}
	return nil
}

// given gives the formats' flags that a stage has.
func (s formatSet) given(c *op.Call) (format.Flags, error) {
	given := format.Flags{}
	for _, flag := range s.flags() {
		switch {
		case !c.Has(flag.Long):
		case flag.Kind != op.Integer:
			given[flag.Long] = c.Text(flag.Long)
		case c.Int(flag.Long, 0) < 0:
			return nil, diag.At(c.Arg(flag.Long).Syntax, "--%s cannot be negative", flag.Long)
		default:
			given[flag.Long] = strconv.Itoa(c.Int(flag.Long, 0))
		}
	}
	return given, nil
}

// checkFlags refuses the flags of formats other than the chosen one, which may be nil.
func (s formatSet) checkFlags(c *op.Call, chosen *format.Format) error {
	for _, flag := range s.ownFlags() {
		owners := slices.DeleteFunc(slices.Clone(s.formats), func(f *format.Format) bool {
			_, flags := s.side(f)
			return !format.HasFlag(flags, flag.Long)
		})
		if c.Has(flag.Long) && !slices.Contains(owners, chosen) {
			names := formatSet{formats: owners}.names()
			return diag.At(c.Arg(flag.Long).Syntax, "--%s needs --%s", flag.Long, strings.Join(names, " or --"))
		}
	}
	return nil
}
