// Package textual has small services on plain strings: spelling hints, hiding
// passwords, sh's quoting, and the names of Unicode's characters.
package textual
