// Package format is the registry of file formats. The flags, help and completion of from, to, read and write come
// from it, so a new format is one package that calls Register.
package format

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Format declares a format.
type Format struct {
	// Name is also the flag that asks for it, and Short, unless zero, that flag's letter.
	Name  string
	Short byte
	// Value names the flag's value, as in --pattern REGEX, or is empty.
	Value string
	// Extensions are in lower case, with their dots.
	Extensions []string
	// Binary keeps its bytes from being decoded as text, and from being emitted as lines.
	Binary bool
	// Sniff, if set, knows the format by its first few hundred bytes, or the first line of a pipe. They are unpacked
	// and, unless the format is Binary, decoded.
	Sniff func(head string) bool

	Reading *Reading // Nil if it cannot be read.
	Writing *Writing // Nil if it cannot be written.
}

// Reading is how a format is read.
type Reading struct {
	Help  string
	Flags []Flag
	// Read reads one input, and returns the first error that a method of in gives it. Any other error, or a panic,
	// ends this input with an error row. It is nil for the formats that package reader cuts into blocks itself.
	Read func(in Input) error
}

// Writing is how a format is written. Just one of its functions is set.
type Writing struct {
	Help  string
	Flags []Flag
	// Appendable says that two outputs, one after the other, make a valid one.
	Appendable bool
	// Stream starts an output that is written row by row.
	Stream func(out *Output) (Writer, error)
	// Table writes an output that needs all its columns first.
	Table func(out *Output, table Table) error
}

// Flag is a flag of some formats. Those that share one give it the same Name and Value, and each its own Help.
type Flag struct {
	Name string
	// Value names the flag's value, or is empty if it takes none.
	Value string
	// Count makes the value an integer that is not negative.
	Count bool
	Help  string
}

// Flags holds the text of each flag that was given, the format's own included.
type Flags map[string]string

// Has says whether a flag was given.
func (f Flags) Has(name string) bool {
	_, given := f[name]
	return given
}

var registered []*Format

// Register adds a format, and gives it back. It is for package initialisation.
func Register(f *Format) *Format {
	registered = append(registered, f)
	slices.SortFunc(registered, func(a, b *Format) int { return cmp.Compare(a.Name, b.Name) })
	return f
}

// Readable lists the formats that can be read, by name.
func Readable() []*Format {
	return slices.DeleteFunc(slices.Clone(registered), func(f *Format) bool { return f.Reading == nil })
}

// Writable lists the formats that can be written, by name.
func Writable() []*Format {
	return slices.DeleteFunc(slices.Clone(registered), func(f *Format) bool { return f.Writing == nil })
}

// packedExtensions may follow a format's own.
var packedExtensions = []string{".gz", ".zst", ".xz", ".bz2", ".zip"}

// ByName gives the format that a file's name shows, or nil.
func ByName(name string) *Format {
	name = strings.ToLower(name)
	extension := filepath.Ext(name)
	if slices.Contains(packedExtensions, extension) {
		extension = filepath.Ext(strings.TrimSuffix(name, extension))
	}
	for _, f := range registered {
		if slices.Contains(f.Extensions, extension) {
			return f
		}
	}
	return nil
}

// ByContent gives the readable format, binary or not, that knows some first bytes, or nil.
func ByContent(head string, binary bool) *Format {
	for _, f := range registered {
		if f.Reading != nil && f.Binary == binary && f.Sniff != nil && f.Sniff(head) {
			return f
		}
	}
	return nil
}

// HasFlag says whether a flag is among some.
func HasFlag(flags []Flag, name string) bool {
	return slices.ContainsFunc(flags, func(f Flag) bool { return f.Name == name })
}
