package show

import (
	"fmt"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"marceau/internal/sys/account"
	"marceau/internal/types/color"
	"marceau/internal/types/datetime"
	"marceau/internal/types/file"
	"marceau/internal/value"
)

// fileColumns is what the full forms of Files share.
type fileColumns struct {
	widths [3]int // Of the owner, the group and the size.
	zone   *time.Location
}

const narrowestFileColumn = 6

func (l *Lines) appendFile(line []byte, f *file.File) []byte {
	status, columns := f.Metadata(l.thread), &l.files
	if columns.zone == nil {
		columns.zone = datetime.Local(l.thread).Location()
	}
	line = appendMode(line, int(status.Mode))
	for i, cell := range [...]string{
		account.UserName(int(status.Uid)), account.GroupName(int(status.Gid)), strconv.Itoa(int(status.Size)),
	} {
		columns.widths[i] = max(columns.widths[i], narrowestFileColumn, value.StrLen(cell))
		line = fmt.Appendf(line, "  %*s", columns.widths[i], cell)
	}
	line = time.Unix(status.Mtim.Unix()).In(columns.zone).AppendFormat(line, "  2006 Jan 02 15:04:05  ")
	line = append(line, l.paintName(f, int(status.Mode))...)
	if status.Mode&unix.S_IFMT == unix.S_IFLNK {
		line = append(append(line, "  ->  "...), l.safe(file.ReadLink(l.thread, f.FSPath()))...)
	}
	return line
}

func (l *Lines) paintName(f *file.File, mode int) string {
	name, key := l.safe(f.Display), color.FileFile
	switch kind := mode & unix.S_IFMT; {
	case l.scheme == nil:
		return name
	case kind == unix.S_IFDIR:
		key = color.FileDir
	case kind == unix.S_IFLNK && file.Exists(l.thread, f.FSPath(), true):
		key = color.FileLink
	case kind == unix.S_IFLNK:
		key = color.FileLinkBroken
	case mode&0o111 != 0:
		key = color.FileExecutable
	}
	return l.scheme.PaintName(key, f.Suffix(), name)
}

func appendMode(line []byte, mode int) []byte {
	switch mode & unix.S_IFMT {
	case unix.S_IFDIR:
		line = append(line, 'd')
	case unix.S_IFLNK:
		line = append(line, 'l')
	default:
		line = append(line, '-')
	}
	for i, letter := range []byte("rwxrwxrwx") {
		if mode&(0o400>>i) == 0 {
			letter = '-'
		}
		line = append(line, letter)
	}
	return line
}
