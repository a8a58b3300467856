package program

import (
	"context"
	"os"
	"slices"
	"strings"

	"marceau/internal/types/wildcard"
)

func hasWildcards(text string) bool { return strings.ContainsAny(text, "*?[") }

// glob lists the paths that fit a pattern as sh does: sorted, spelt as the pattern
// is, and without dot files unless the dot was typed.
func glob(ctx context.Context, dir, pattern string) []string {
	dir += "/"
	if strings.HasPrefix(pattern, "/") {
		dir = ""
	}
	paths := []string{""}
	components := strings.Split(pattern, "/")
	if components[len(components)-1] == "**" {
		components = append(components, "*")
	}
	for i, component := range components {
		var longer []string
		for _, path := range paths {
			if ctx.Err() != nil {
				return nil
			}
			if component == "**" {
				longer = appendFolders(ctx, longer, dir, path)
				continue
			}
			for _, name := range namesFitting(dir+path, component) {
				if i < len(components)-1 {
					name += "/"
				}
				longer = append(longer, path+name)
			}
		}
		paths = longer
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

// appendFolders appends a folder, whose path is empty or ends in a slash, and all
// below it. It enters no link, and none whose name starts with a dot.
func appendFolders(ctx context.Context, found []string, dir, path string) []string {
	found = append(found, path)
	entries, _ := os.ReadDir(dir + path)
	for _, entry := range entries {
		if entry.IsDir() && entry.Name()[0] != '.' && ctx.Err() == nil {
			found = appendFolders(ctx, found, dir, path+entry.Name()+"/")
		}
	}
	return found
}

// namesFitting lists the entries of a folder, whose path ends in a slash.
func namesFitting(folder, pattern string) []string {
	if !hasWildcards(pattern) {
		if _, err := os.Lstat(folder + pattern); err != nil && folder != "" {
			return nil
		}
		return []string{pattern}
	}
	pattern = plainSets(pattern)
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); (name[0] != '.' || pattern[0] == '.') && wildcard.Match(pattern, name) {
			names = append(names, name)
		}
	}
	return names
}

// plainSets rewrites what only sh allows between brackets.
func plainSets(pattern string) string {
	if !strings.Contains(pattern, "[") {
		return pattern
	}
	return strings.NewReplacer("[^", "[!", "[:alnum:]", "a-zA-Z0-9", "[:alpha:]", "a-zA-Z", "[:blank:]", " \t",
		"[:digit:]", "0-9", "[:lower:]", "a-z", "[:space:]", " \t-\r", "[:upper:]", "A-Z", "[:xdigit:]", "0-9a-fA-F",
	).Replace(pattern)
}
