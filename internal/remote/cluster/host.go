package cluster

import (
	"cmp"
	"net"
	"strconv"
	"strings"
	"unicode"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// HostType is the type of a Host.
var HostType = value.NewType("Host", nil)

// Host is one machine of a cluster.
type Host struct {
	Name string
	// Port is 0 to leave the choice to the launcher.
	Port int
}

const maxPort = 65535

// toHost reads a name, a pair of a name and a port, or a Host.
func toHost(v any) Host {
	if host, ok := v.(Host); ok {
		return host
	}
	pair, isPair := value.AsItems(v)
	if !isPair {
		return Host{Name: toName(v, "a host")}
	} else if len(pair) != 2 {
		panic(value.ValueError.New("a host is a name, or a pair of a name and a port, not %s", value.Repr(v)))
	}
	host := Host{Name: toName(pair[0], "a host")}
	if pair[1] == nil {
		return host
	}
	host.Port, _ = pair[1].(int)
	if host.Port < 1 || host.Port > maxPort {
		panic(value.ValueError.New("a port is an integer from 1 to %d, not %s", maxPort, value.Repr(pair[1])))
	}
	return host
}

const namePunctuation = "._-:@%+/"

func toName(v any, what string) string {
	name := value.ToStr(v, what)
	if !IsName(name) {
		panic(value.ValueError.New("%s cannot name %s", value.Repr(name), what).
			WithHint("use letters, digits and " + namePunctuation + ", and do not start with - or ."))
	}
	return name
}

// IsName says whether text may name a host or a user. No program takes such a
// name for an option, and no shell for code, not even in an ssh ProxyCommand.
func IsName(text string) bool {
	return text != "" && text[0] != '-' && text[0] != '.' && !strings.ContainsFunc(text, func(char rune) bool {
		return !unicode.IsLetter(char) && !unicode.IsDigit(char) && !strings.ContainsRune(namePunctuation, char)
	})
}

func (h Host) String() string {
	if h.Port == 0 {
		return h.Name
	}
	return h.Name + ":" + strconv.Itoa(h.Port)
}

// Type implements value.Object.
func (h Host) Type() *value.Type { return HostType }

// Repr implements value.Representable. A host has no quotes, even inside a row.
func (h Host) Repr(p *value.Printer) { p.Text(h.String()) }

// Format implements value.Formattable.
func (h Host) Format(spec string) string { return value.Format(h.String(), spec) }

// Equal implements value.Comparable.
func (h Host) Equal(other any, _ value.Nesting) bool {
	o, ok := other.(Host)
	return ok && h == o
}

// Hash implements value.Hashable.
func (h Host) Hash(value.Nesting) int { return value.HashString(h.Name) ^ h.Port }

// Compare implements value.Ordered, so that labelled rows can be sorted.
func (h Host) Compare(op syntax.CompareOp, other any, _ value.Nesting) (result, ok bool) {
	o, ok := other.(Host)
	return ok && op.Holds(cmp.Or(cmp.Compare(h.Name, o.Name), cmp.Compare(h.Port, o.Port))), ok
}

func (h Host) portValue() any {
	if h.Port == 0 {
		return nil
	}
	return h.Port
}

// address gives the name itself if only the launcher knows what it stands for.
func (h Host) address(t *value.Thread) string {
	t.Affect(value.IOEffect)
	var found []string
	t.Wait(func() { found, _ = net.DefaultResolver.LookupHost(t.Context(), h.Name) })
	t.Poll()
	return append(found, h.Name)[0]
}

func init() {
	HostType.Define(func(m *value.Members) {
		m.Property("name", func(_ *value.Thread, self any) any { return self.(Host).Name })
		m.Property("port", func(_ *value.Thread, self any) any { return self.(Host).portValue() })
		m.Property("addr", func(t *value.Thread, self any) any { return self.(Host).address(t) })
	})
}
