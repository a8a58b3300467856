// Package version says which marceau this is.
package version

import "runtime/debug"

// Marcel is the release of marcel whose language marceau speaks.
const Marcel = "0.37.3"

// Number is marceau's version. A release build sets it, and commit, with -ldflags -X.
var Number = "0.1.0"

var commit string

// Commit is the commit that the binary was built from, or "" if that is unknown.
func Commit() string {
	if info, ok := debug.ReadBuildInfo(); ok && commit == "" {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value[:min(len(setting.Value), 12)]
			}
		}
	}
	return commit
}

// Line is what --version prints.
func Line() string {
	if commit := Commit(); commit != "" {
		return "marceau " + Number + " (commit " + commit + ")"
	}
	return "marceau " + Number
}
