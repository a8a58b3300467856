// Package database holds the profile that names a database, and what the
// drivers in the folders below have in common.
package database

import (
	"maps"
	"slices"
	"strings"

	"marceau/internal/value"
)

// Type is the type of a profile.
var Type = value.NewType("Database", nil)

// DefaultVariable holds the profile that is used when none is named.
const DefaultVariable = "DB_DEFAULT"

// InMemory is the name of the session's own SQLite database.
const InMemory = ":memory:"

const sqliteDriver = "sqlite"

var drivers = []string{"postgres", "postgresql", "psycopg2", sqliteDriver}

// Profile says how to reach a database. It never changes, and nothing in the
// language gives its password back.
type Profile struct {
	Driver string
	// Settings has libpq's keywords as its keys. For SQLite it has dbname, as
	// it was given, and path, which is absolute.
	Settings map[string]string
}

// New makes a profile from a driver's name or a URL, and settings that win over
// the URL's. It raises if they are wrong.
func New(t *value.Thread, driver string, settings map[string]string) *Profile {
	p := &Profile{Driver: driver, Settings: map[string]string{}}
	if IsURL(driver) {
		p = parseURL(driver)
	}
	maps.Copy(p.Settings, settings)
	if !slices.Contains(drivers, p.Driver) {
		named := "that driver" // Anything but a name might hold a password.
		if value.IsIdentifier(p.Driver) {
			named = "the driver " + value.Repr(p.Driver)
		}
		panic(value.ValueError.New("%s is not supported", named).
			WithHint("give 'postgres', 'psycopg2', 'sqlite', or a URL such as postgres://USER@HOST/DBNAME"))
	}
	if p.IsSQLite() {
		p.locate(t)
	}
	return p
}

// Locate makes a profile from a URL or the path of a SQLite file, or raises.
func Locate(t *value.Thread, place string) *Profile {
	if IsURL(place) {
		return New(t, place, nil)
	}
	return New(t, sqliteDriver, map[string]string{"dbname": place})
}

// locate fixes the path, so that a later cd does not lead to another file.
func (p *Profile) locate(t *value.Thread) {
	for key := range p.Settings {
		if key != "dbname" && key != "user" {
			panic(value.ValueError.New("a SQLite database has no %s", key))
		}
	}
	name, named := p.Settings["dbname"]
	switch {
	case !named || name == InMemory:
		p.Settings["dbname"] = InMemory
	case name == "" || strings.Contains(name, "\x00"):
		panic(value.ValueError.New("%s is not the name of a file", value.Repr(name)))
	default:
		if rest, atHome := strings.CutPrefix(name, "~/"); atHome {
			name = t.Host.Environ().Get("HOME") + "/" + rest
		}
		p.Settings["path"] = t.Path(name)
	}
}

// IsSQLite tells SQLite from PostgreSQL.
func (p *Profile) IsSQLite() bool { return p.Driver == sqliteDriver }

// Path is a SQLite database's file, or "" for the one in memory.
func (p *Profile) Path() string { return p.Settings["path"] }

// Type implements value.Object.
func (p *Profile) Type() *value.Type { return Type }

// Repr implements value.Representable.
func (p *Profile) Repr(out *value.Printer) {
	out.Text("Database(" + p.Driver + ", " + value.Str(p.setting("dbname")) + ", " + value.Str(p.setting("user")) + ")")
}

// Equal implements value.Comparable.
func (p *Profile) Equal(other any, _ value.Nesting) bool {
	that, ok := other.(*Profile)
	return ok && p.Driver == that.Driver && maps.Equal(p.Settings, that.Settings)
}

// Hash implements value.Hashable.
func (p *Profile) Hash(value.Nesting) int { return value.HashString(p.Settings["dbname"]) }

func (p *Profile) setting(key string) any {
	text, given := p.Settings[key]
	if !given {
		return nil
	}
	if port, ok := value.ParseSmallInt(text); ok && key == "port" {
		return port
	}
	return text
}

func init() {
	Type.Define(func(m *value.Members) {
		m.Property("driver", func(_ *value.Thread, self any) any { return self.(*Profile).Driver })
		for _, key := range []string{"dbname", "user", "host", "port"} {
			m.Property(key, func(_ *value.Thread, self any) any { return self.(*Profile).setting(key) })
		}
	})
}
