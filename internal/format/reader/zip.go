package reader

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"marceau/internal/storage/spool"
)

const zipSignature = "PK\x03\x04"

// unzip gives the one file of an archive. Of any other archive it gives the bytes as they are, unless they are wanted
// for a table or a document.
func (d *decoder) unzip(raw io.Reader) (content io.Reader, unpacked bool, err error) {
	whole, err := d.wholeArchive(raw)
	if err != nil {
		return nil, false, err
	}
	member, err := onlyMember(whole)
	asked := d.options.registered
	if err != nil && (d.options.Format == Text || asked != nil && asked.Name == "xlsx") {
		return io.NewSectionReader(whole, 0, whole.Size()), false, nil
	} else if err != nil {
		return nil, false, err
	}
	content, err = member.Open()
	if err != nil {
		return nil, false, errors.New("its file is packed by an unknown method, or is damaged")
	}
	d.found.member = member.Name
	return content, true, nil
}

// wholeArchive copies a pipe, since the list of contents comes last. The copy goes when it is collected.
func (d *decoder) wholeArchive(raw io.Reader) (*io.SectionReader, error) {
	if d.input.Whole != nil {
		return d.input.Whole, nil
	}
	file, err := spool.Scratch(d.input.TempDir)
	if err != nil {
		return nil, advise("TMPDIR chooses the folder", "there is no room for a copy in %s", d.input.TempDir)
	}
	size, err := io.Copy(file, raw)
	return io.NewSectionReader(file, 0, size), err
}

func onlyMember(whole *io.SectionReader) (*zip.File, error) {
	const encryptedFlag, mostNamed = 1, 3
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, advise("get it again, or save the sheet as CSV",
			"it is a workbook or a zip archive that is cut short or damaged")
	}
	members := slices.DeleteFunc(archive.File, isClutter)
	switch {
	case len(members) == 1 && members[0].Flags&encryptedFlag != 0:
		return nil, advise("unpack it with unzip first", "it is encrypted")
	case len(members) == 1:
		return members[0], nil
	case len(members) == 0:
		return nil, errors.New("it is a zip archive of no files")
	case slices.ContainsFunc(members, func(f *zip.File) bool { return strings.HasPrefix(f.Name, "xl/") }):
		return nil, advise("use from --xlsx, or save the sheet as CSV", "it is a workbook, not text")
	}
	var names []string
	for _, member := range members[:min(len(members), mostNamed)] {
		names = append(names, fmt.Sprintf("%.80q", member.Name))
	}
	return nil, advise("pipe one of them in: unzip -p ARCHIVE NAME | from",
		"it is a zip archive of %d files, among them %s", len(members), strings.Join(names, ", "))
}

// isClutter tells folders, and what macOS adds.
func isClutter(member *zip.File) bool {
	return strings.HasSuffix(member.Name, "/") || strings.HasPrefix(member.Name, "__MACOSX/") ||
		path.Base(member.Name) == ".DS_Store"
}
