package process

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Environ is a session's environment variables. It is safe for concurrent use.
type Environ struct {
	mutex     sync.Mutex
	variables map[string]string
}

// NewEnviron reads NAME=value entries.
func NewEnviron(entries []string) *Environ {
	variables := make(map[string]string, len(entries))
	for _, entry := range entries {
		name, text, _ := strings.Cut(entry, "=")
		variables[name] = text
	}
	return &Environ{variables: variables}
}

// Lookup finds a variable.
func (e *Environ) Lookup(name string) (text string, ok bool) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	text, ok = e.variables[name]
	return text, ok
}

// Get gives a variable, or "" if it is unset.
func (e *Environ) Get(name string) string {
	text, _ := e.Lookup(name)
	return text
}

// Set sets a variable.
func (e *Environ) Set(name, text string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.variables[name] = text
}

// Unset removes a variable.
func (e *Environ) Unset(name string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	delete(e.variables, name)
}

// Entries lists NAME=value, sorted by name.
func (e *Environ) Entries() []string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	entries := slices.Sorted(maps.Keys(e.variables))
	for i, name := range entries {
		entries[i] = name + "=" + e.variables[name]
	}
	return entries
}

// ParseEnviron reads NAME=value entries that each end in a zero byte.
func ParseEnviron(entries []byte) *Environ {
	return NewEnviron(strings.FieldsFunc(string(entries), func(char rune) bool { return char == 0 }))
}

// Follow makes the changes that another shell made between two copies of its
// environment, except to the variables that describe that shell itself.
func (e *Environ) Follow(before, after *Environ) {
	for _, entry := range slices.Concat(before.Entries(), after.Entries()) {
		name, _, _ := strings.Cut(entry, "=")
		old, had := before.Lookup(name)
		text, has := after.Lookup(name)
		switch {
		case slices.Contains([]string{"_", "OLDPWD", "PS1", "PWD", "SHLVL"}, name):
		case !has:
			e.Unset(name)
		case !had || text != old:
			e.Set(name, text)
		}
	}
}
