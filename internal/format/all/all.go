// Package all registers every format, by importing it.
package all
