// Package all registers every format, by importing it.
package all

import (
	_ "marceau/internal/format/basic" // Each registers itself.
	_ "marceau/internal/format/columns"
	_ "marceau/internal/format/markdown"
	_ "marceau/internal/format/parquet"
	_ "marceau/internal/format/pattern"
	_ "marceau/internal/format/rows"
	_ "marceau/internal/format/toml"
	_ "marceau/internal/format/xlsx"
	_ "marceau/internal/format/xml"
	_ "marceau/internal/format/yaml"
)
