package database

import (
	"net/url"
	"strings"

	"marceau/internal/value"
)

// IsURL tells a URL from a driver's name or a path.
func IsURL(text string) bool {
	scheme, _, found := strings.Cut(text, "://")
	return found && !strings.Contains(scheme, "/")
}

// parseURL reads a URL as libpq does, which net/url cannot: there may be several
// hosts, and one may be a folder. Its errors quote nothing, since any part of a
// malformed URL could be the password.
func parseURL(text string) *Profile {
	scheme, rest, _ := strings.Cut(text, "://")
	p := &Profile{Driver: scheme, Settings: map[string]string{}}
	rest, query, _ := strings.Cut(rest, "?")
	if p.IsSQLite() {
		// As in SQLAlchemy, three slashes start a relative path and four an absolute one.
		p.setEscaped("dbname", strings.TrimPrefix(rest, "/"))
	} else {
		p.readAddress(rest)
	}
	for pair := range strings.FieldsFuncSeq(query, func(char rune) bool { return char == '&' }) {
		key, setting, found := strings.Cut(pair, "=")
		if !found || !isKeyword(key) {
			panic(errMalformed("what follows ? must be KEY=VALUE"))
		}
		p.setEscaped(key, setting)
	}
	return p
}

func isKeyword(key string) bool { return value.IsIdentifier(strings.ReplaceAll(key, ".", "_")) }

// readAddress reads USER:PASSWORD@HOST:PORT,HOST:PORT/DBNAME, where any part may be missing.
func (p *Profile) readAddress(address string) {
	if at := strings.LastIndexByte(address, '@'); at >= 0 {
		user, password, _ := strings.Cut(address[:at], ":")
		p.setEscaped("user", user)
		p.setEscaped("password", password)
		address = address[at+1:]
	}
	servers, name, _ := strings.Cut(address, "/")
	p.setEscaped("dbname", name)
	var hosts, ports []string
	for host := range strings.SplitSeq(servers, ",") {
		port := ""
		if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
			host, port = host[:colon], host[colon+1:]
		}
		if strings.Trim(port, "0123456789") != "" {
			panic(errMalformed("its port is not a number"))
		}
		hosts, ports = append(hosts, strings.Trim(host, "[]")), append(ports, port)
	}
	p.setEscaped("host", strings.Join(hosts, ","))
	p.setEscaped("port", strings.Join(ports, ","))
}

func (p *Profile) setEscaped(key, escaped string) {
	text, err := url.PathUnescape(escaped)
	if err != nil {
		panic(errMalformed("a % is not followed by two hexadecimal digits"))
	}
	if text != "" {
		p.Settings[key] = text
	}
}

func errMalformed(fault string) *value.Exception {
	return value.ValueError.New("the database's URL is malformed: %s", fault).
		WithHint("in a password, write % as %25, ? as %3F and @ as %40")
}
