// Package urlparse is Python's urllib.parse module. It does not use net/url,
// which refuses or rewrites much that Python passes through.
package urlparse

import (
	"cmp"
	"strings"

	rowcodec "marceau/internal/storage/codec"
	"marceau/internal/value"
)

var (
	splitResult = value.NewTupleClass("SplitResult", []string{"scheme", "netloc", "path", "query", "fragment"})
	parseResult = value.NewTupleClass("ParseResult",
		[]string{"scheme", "netloc", "path", "params", "query", "fragment"})
	defragResult = value.NewTupleClass("DefragResult", []string{"url", "fragment"})
)

// New makes the module.
func New() *value.Module {
	m := value.NewModule("urllib.parse",
		value.Pure("urlsplit(url, scheme='', allow_fragments=True)",
			"A URL's scheme, netloc, path, query and fragment.", func(_ *value.Thread, args []any) any {
				u := split(toText(args[0]), toText(args[1]), value.Truth(args[2]))
				return splitResult.New(u.scheme, u.netloc, u.path, u.query, u.fragment)
			}),
		value.Pure("urlparse(url, scheme='', allow_fragments=True)", "Like urlsplit, with the path's ;params apart.",
			func(_ *value.Thread, args []any) any {
				u := parse(toText(args[0]), toText(args[1]), value.Truth(args[2]))
				return parseResult.New(u.scheme, u.netloc, u.path, u.params, u.query, u.fragment)
			}),
		value.Pure("urlunsplit(components)", "A URL from the five parts that urlsplit gives.",
			func(t *value.Thread, args []any) any {
				return fromParts(value.Unpack(t, args[0], len(splitResult.Fields), -1)).String()
			}),
		value.Pure("urlunparse(components)", "A URL from the six parts that urlparse gives.",
			func(t *value.Thread, args []any) any {
				return fromParts(value.Unpack(t, args[0], len(parseResult.Fields), -1)).String()
			}),
		value.Pure("urljoin(base, url, allow_fragments=True)", "Where a link on the page at base leads.",
			func(_ *value.Thread, args []any) any {
				return join(toText(args[0]), toText(args[1]), value.Truth(args[2]))
			}),
		value.Pure("urldefrag(url)", "A URL without its fragment, and the fragment.",
			func(_ *value.Thread, args []any) any {
				text := toText(args[0])
				if !strings.Contains(text, "#") {
					return defragResult.New(text, "")
				}
				u := parse(text, "", true)
				fragment := u.fragment
				u.fragment = ""
				return defragResult.New(u.String(), fragment)
			}),
	)
	m.Functions(quotingFunctions()...)
	m.Functions(queryFunctions()...)
	m.Types(splitResult.Type, parseResult.Type, defragResult.Type)
	return m
}

// toText reads a URL or a part of one. As in Python, None is an empty one.
func toText(v any) string {
	if v == nil {
		return ""
	}
	return value.ToStr(v, "a URL")
}

func fromParts(parts []any) url {
	last := len(parts) - 1
	u := url{scheme: toText(parts[0]), netloc: toText(parts[1]), path: toText(parts[2]), query: toText(parts[last-1]),
		fragment: toText(parts[last])}
	if len(parts) == len(parseResult.Fields) {
		u.params = toText(parts[3])
	}
	return u
}

func init() {
	rowcodec.RegisterClass(splitResult)
	rowcodec.RegisterClass(parseResult)
	rowcodec.RegisterClass(defragResult)
	splitResult.Type.Define(defineResult)
	parseResult.Type.Define(defineResult)
	defragResult.Type.Define(func(m *value.Members) {
		m.Methods(value.Pure("geturl(self)", "The parts put together again.", func(_ *value.Thread, args []any) any {
			parts := args[0].(*value.NamedTuple).Tuple
			return toText(parts[0]) + prefixed("#", toText(parts[1]))
		}))
	})
}

func defineResult(m *value.Members) {
	urlOf := func(self any) url { return fromParts(self.(*value.NamedTuple).Tuple) }
	m.Methods(value.Pure("geturl(self)", "The parts put together again.", func(_ *value.Thread, args []any) any {
		return urlOf(args[0]).String()
	}))
	m.Property("username", func(_ *value.Thread, self any) any {
		user, _, hasUser := urlOf(self).authority()
		name, _, _ := strings.Cut(user, ":")
		return noneUnless(hasUser, name)
	})
	m.Property("password", func(_ *value.Thread, self any) any {
		user, _, _ := urlOf(self).authority()
		_, password, found := strings.Cut(user, ":")
		return noneUnless(found, password)
	})
	m.Property("hostname", func(_ *value.Thread, self any) any {
		host, _ := urlOf(self).hostAndPort()
		address, _, _ := strings.Cut(host, "%") // The case of an IPv6 zone matters.
		return noneUnless(host != "", value.Lowered.Of(address)+host[len(address):])
	})
	m.Property("port", func(_ *value.Thread, self any) any {
		const highestPort = 65535
		_, text := urlOf(self).hostAndPort()
		if strings.Trim(text, digits) != "" {
			panic(value.ValueError.New("Port could not be cast to integer value as %s", value.Repr(text)))
		}
		port := value.Int(cmp.Or(text, "0"))
		if value.Less(highestPort, port) {
			panic(value.ValueError.New("Port out of range 0-65535"))
		}
		return noneUnless(text != "", port)
	})
}

func noneUnless(present bool, v any) any {
	if !present {
		return nil
	}
	return v
}
