// Package account knows about users: their names and groups, their home folders, and
// where the XDG base directory specification puts their files.
package account

import (
	"os/user"
	"strconv"
	"strings"
	"sync"
	"time"

	"marceau/internal/sys/process"
)

// names remembers lookups, since each one reads the whole account database and
// a listing makes one for every row.
type names struct {
	mutex sync.Mutex
	known map[int]string
	since time.Time
}

// memory is how long a name is trusted, so that an open shell sees new accounts.
const memory = 5 * time.Second

var users, groups names

func (n *names) find(id int, lookup func(id string) (string, error)) string {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if time.Since(n.since) > memory {
		n.known, n.since = map[int]string{}, time.Now()
	}
	name, ok := n.known[id]
	if !ok {
		var err error
		name, err = lookup(strconv.Itoa(id))
		if err != nil {
			name = strconv.Itoa(id)
		}
		n.known[id] = name
	}
	return name
}

// UserName gives a user's name, or the number if there is no such user.
func UserName(uid int) string {
	return users.find(uid, func(id string) (string, error) {
		found, err := user.LookupId(id)
		if err != nil {
			return "", err
		}
		return found.Username, nil
	})
}

// GroupName gives a group's name, or the number if there is no such group.
func GroupName(gid int) string {
	return groups.find(gid, func(id string) (string, error) {
		found, err := user.LookupGroupId(id)
		if err != nil {
			return "", err
		}
		return found.Name, nil
	})
}

// Home gives a user's home folder. The empty name is the session's own user.
func Home(environ *process.Environ, name string) (home string, ok bool) {
	lookup := func() (*user.User, error) { return user.Lookup(name) }
	if name == "" {
		if home := environ.Get("HOME"); home != "" {
			return home, true
		}
		lookup = user.Current
	}
	found, err := lookup()
	if err != nil {
		return "", false
	}
	return found.HomeDir, true
}

// ExpandTilde replaces a leading ~ or ~user. That of an unknown user stays.
func ExpandTilde(environ *process.Environ, path string) string {
	first, _, _ := strings.Cut(path, "/")
	if name, ok := strings.CutPrefix(first, "~"); ok {
		if home, known := Home(environ, name); known && first == path {
			return home
		} else if known {
			return strings.TrimRight(home, "/") + path[len(first):]
		}
	}
	return path
}

// UserID finds a user's number by name.
func UserID(name string) (uid int, ok bool) {
	found, err := user.Lookup(name)
	if err == nil {
		uid, err = strconv.Atoi(found.Uid)
	}
	return uid, err == nil
}

// GroupID finds a group's number by name.
func GroupID(name string) (gid int, ok bool) {
	found, err := user.LookupGroup(name)
	if err == nil {
		gid, err = strconv.Atoi(found.Gid)
	}
	return gid, err == nil
}
