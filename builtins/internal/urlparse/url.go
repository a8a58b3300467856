package urlparse

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"marceau/internal/value"
)

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

// The schemes that have each feature, between spaces. No scheme at all has them too.
const (
	withRelativeLinks = "  ftp http gopher nntp imap wais file https shttp mms prospero rtsp rtsps rtspu sftp svn svn+ssh ws wss "
	withNetloc        = withRelativeLinks + "telnet snews rsync nfs git git+ssh "
	withParams        = "  ftp hdl prospero http imap https shttp rtsp rtsps rtspu sip sips mms sftp tel "
)

type url struct{ scheme, netloc, path, params, query, fragment string }

func (u url) isAmong(schemes string) bool { return strings.Contains(schemes, " "+u.scheme+" ") }

func split(text, defaultScheme string, allowFragments bool) url {
	// Browsers ignore these, so a URL must not mean something else here.
	text = strings.TrimLeftFunc(text, func(char rune) bool { return char <= ' ' })
	for _, ignored := range [...]string{"\t", "\r", "\n"} {
		text = strings.ReplaceAll(text, ignored, "")
	}
	u := url{scheme: defaultScheme}
	if scheme, rest, found := strings.Cut(text, ":"); found && isScheme(scheme) {
		u.scheme, text = strings.ToLower(scheme), rest
	}
	if rest, found := strings.CutPrefix(text, "//"); found {
		end := strings.IndexAny(rest, "/?#")
		if end < 0 {
			end = len(rest)
		}
		u.netloc, text = rest[:end], rest[end:]
		checkNetloc(u.netloc)
	}
	if allowFragments {
		text, u.fragment, _ = strings.Cut(text, "#")
	}
	u.path, u.query, _ = strings.Cut(text, "?")
	return u
}

func isScheme(s string) bool {
	return s != "" && strings.Contains(letters, s[:1]) && strings.TrimLeft(s, letters+digits+"+-.") == ""
}

func checkNetloc(netloc string) {
	if strings.Contains(netloc, "[") != strings.Contains(netloc, "]") {
		panic(value.ValueError.New("Invalid IPv6 URL"))
	}
	for _, char := range netloc {
		if char > '~' && strings.ContainsAny(norm.NFKC.String(string(char)), "/?#@:") {
			panic(value.ValueError.New("netloc %s contains invalid characters under NFKC normalization",
				value.Repr(netloc)))
		}
	}
}

// parse is split, with the parameters of the path's last segment apart.
func parse(text, defaultScheme string, allowFragments bool) url {
	u := split(text, defaultScheme, allowFragments)
	lastSegment := strings.LastIndexByte(u.path, '/') + 1
	if name, params, found := strings.Cut(u.path[lastSegment:], ";"); found && u.isAmong(withParams) {
		u.path, u.params = u.path[:lastSegment+len(name)], params
	}
	return u
}

func prefixed(prefix, part string) string {
	if part == "" {
		return ""
	}
	return prefix + part
}

func (u url) String() string {
	text := u.path + prefixed(";", u.params)
	if u.netloc != "" || u.scheme != "" && u.isAmong(withNetloc) || strings.HasPrefix(text, "//") {
		if !strings.HasPrefix(text, "/") {
			text = prefixed("/", text)
		}
		text = "//" + u.netloc + text
	}
	if u.scheme != "" {
		text = u.scheme + ":" + text
	}
	return text + prefixed("?", u.query) + prefixed("#", u.fragment)
}

func (u url) authority() (user, address string, hasUser bool) {
	at := strings.LastIndexByte(u.netloc, '@')
	return u.netloc[:max(at, 0)], u.netloc[at+1:], at >= 0
}

func (u url) hostAndPort() (host, port string) {
	_, address, _ := u.authority()
	if _, bracketed, found := strings.Cut(address, "["); found {
		host, address, _ = strings.Cut(bracketed, "]")
		_, port, _ = strings.Cut(address, ":")
		return host, port
	}
	host, port, _ = strings.Cut(address, ":")
	return host, port
}

func join(baseText, link string, allowFragments bool) string {
	if baseText == "" || link == "" {
		return baseText + link
	}
	base := parse(baseText, "", allowFragments)
	u := parse(link, base.scheme, allowFragments)
	switch {
	case u.scheme != base.scheme || !u.isAmong(withRelativeLinks):
		return link
	case u.netloc != "":
	case u.path == "" && u.params == "":
		u.netloc = base.netloc
		u.path = base.path
		u.params = base.params
		u.query = cmp.Or(u.query, base.query)
	default:
		u.netloc, u.path = base.netloc, resolvePath(base.path, u.path)
	}
	return u.String()
}

func resolvePath(base, path string) string {
	relative := !strings.HasPrefix(path, "/")
	if relative {
		base = cmp.Or(base, "/")
		path = base[:strings.LastIndexByte(base, '/')+1] + path
	}
	segments := strings.Split(path, "/")
	last := len(segments) - 1
	var resolved []string
	for i, segment := range segments {
		if segment == ".." {
			resolved = resolved[:max(len(resolved)-1, 0)]
		} else if segment != "." && (segment != "" || !relative || i == 0 || i == last) {
			resolved = append(resolved, segment)
		}
	}
	if slices.Contains([]string{".", ".."}, segments[last]) {
		resolved = append(resolved, "")
	}
	return cmp.Or(strings.Join(resolved, "/"), "/")
}
