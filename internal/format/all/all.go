// Package all registers every format, by importing it.
package all

import (
	_ "marceau/internal/format/basic" // Each registers itself.
)
