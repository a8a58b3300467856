package process

import "os"

// WidenPipe does nothing, since macOS sizes pipes by itself.
func WidenPipe(*os.File, int) {}
