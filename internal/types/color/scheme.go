package color

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"marceau/internal/base/textual"
	"marceau/internal/sys/process"
	"marceau/internal/types/file"
	"marceau/internal/value"
)

// Key names one colour of a Scheme.
type Key string

// The keys.
const (
	FileFile         Key = "file_file"
	FileDir          Key = "file_dir"
	FileLink         Key = "file_link"
	FileLinkBroken   Key = "file_link_broken"
	FileExecutable   Key = "file_executable"
	ProcessPid       Key = "process_pid"
	ProcessPpid      Key = "process_ppid"
	ProcessUser      Key = "process_user"
	ProcessStatus    Key = "process_status"
	ProcessCommand   Key = "process_command"
	HistoryID        Key = "history_id"
	HistoryCommand   Key = "history_command"
	HelpReference    Key = "help_reference"
	HelpBold         Key = "help_bold"
	HelpItalic       Key = "help_italic"
	HelpName         Key = "help_name"
	Error            Key = "error"
	ColorSchemeKey   Key = "color_scheme_key"
	ColorSchemeValue Key = "color_scheme_value"
)

// extensionsKey names the attribute that holds a dict rather than a colour.
const extensionsKey = "file_extension"

// Variable is the name under which a session has its Scheme.
const Variable = "COLOR_SCHEME"

// Scheme is a session's colours. Its user holds the lock, except to Paint. A nil
// Scheme paints nothing.
type Scheme struct {
	mutex      sync.Mutex  // Held to change colors, and to read them without the lock.
	colors     map[Key]any // A Color, or nil.
	extensions *value.Dict
}

// NewScheme makes the stock scheme, whose colours show on dark and light backgrounds.
func NewScheme() *Scheme {
	blue := Color{0, 2, 5, 0}
	teal := Color{0, 3, 3, 0}
	green := Color{0, 3, 0, 0}
	amber := Color{4, 2, 0, 0}
	return &Scheme{extensions: &value.Dict{}, colors: map[Key]any{
		FileFile: nil, FileDir: Color{0, 2, 5, Bold}, FileLink: teal, FileLinkBroken: Color{5, 1, 1, Italic},
		FileExecutable: green,
		ProcessPid:     blue, ProcessPpid: teal, ProcessUser: green, ProcessStatus: amber, ProcessCommand: nil,
		HistoryID: blue, HistoryCommand: nil,
		HelpReference: teal, HelpBold: nil, HelpItalic: nil, HelpName: Color{0, 2, 5, Bold},
		Error: Color{5, 1, 1, Bold}, ColorSchemeKey: nil, ColorSchemeValue: nil,
	}}
}

// Enabled says whether an output is a terminal whose user wants colour.
func Enabled(environ *process.Environ, output io.Writer) bool {
	return environ.Get("NO_COLOR") == "" && environ.Get("TERM") != "dumb" && file.IsTerminal(output)
}

// For gives the scheme for an output of a session, or nil unless colour is Enabled.
func For(host value.Host, output io.Writer) *Scheme {
	if !Enabled(host.Environ(), output) {
		return nil
	}
	return Of(host)
}

// Of gives a session's scheme, or nil if its variable has been given another value.
func Of(host value.Host) *Scheme {
	v, _ := host.Variable(Variable)
	scheme, _ := v.(*Scheme)
	return scheme
}

// Paint gives text in a key's colour, if it has one.
func (s *Scheme) Paint(key Key, text string) string {
	if s == nil {
		return text
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if c, ok := s.colors[key].(Color); ok {
		return c.Paint(text)
	}
	return text
}

// PaintName is Paint for a file's name, where the colour of its suffix wins.
func (s *Scheme) PaintName(key Key, suffix, text string) string {
	if s != nil {
		v, _ := s.extensions.Get(extension(suffix))
		if c, ok := v.(Color); ok {
			return c.Paint(text)
		}
	}
	return s.Paint(key, text)
}

func extension(suffix string) string { return strings.ToLower(strings.TrimPrefix(suffix, ".")) }

// Set gives a key a Color or None, or raises.
func (s *Scheme) Set(key string, c any) {
	if _, known := s.colors[Key(key)]; !known {
		panic(value.ValueError.New("the colour scheme has no colour named %s", value.Repr(key)).
			WithHint(cmp.Or(textual.Suggest(key, s.keys()), "the keys are: "+strings.Join(s.keys(), " "))))
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.colors[Key(key)] = checked(c)
}

// SetExtension gives an extension, with or without its dot, a Color or None, or raises.
func (s *Scheme) SetExtension(suffix string, c any) { s.extensions.Set(extension(suffix), checked(c)) }

func checked(c any) any {
	if _, ok := c.(Color); !ok && c != nil {
		panic(value.TypeError.New("a colour must be a Color or None, not %s", value.TypeName(c)))
	}
	return c
}

func (s *Scheme) keys() []string {
	var keys []string
	for _, key := range slices.Sorted(maps.Keys(s.colors)) {
		keys = append(keys, string(key))
	}
	return keys
}

var schemeType = value.NewType("ColorScheme", nil)

// Type implements value.Object.
func (s *Scheme) Type() *value.Type { return schemeType }

// Field implements value.HasFields.
func (s *Scheme) Field(name string) (any, bool) {
	if name == extensionsKey {
		return s.extensions, true
	}
	c, ok := s.colors[Key(name)]
	return c, ok
}

// FieldNames implements value.HasFields.
func (s *Scheme) FieldNames() []string { return append(s.keys(), extensionsKey) }

// Repr implements value.Representable.
func (s *Scheme) Repr(p *value.Printer) {
	before := "ColorScheme("
	for _, name := range s.FieldNames() {
		field, _ := s.Field(name)
		p.Text(before + name + "=")
		p.Repr(field)
		before = ", "
	}
	p.Text(")")
}

// Duplicate implements value.Duplicable.
func (s *Scheme) Duplicate(c *value.Copier) any {
	return &Scheme{colors: maps.Clone(s.colors), extensions: c.Copy(s.extensions).(*value.Dict)}
}
