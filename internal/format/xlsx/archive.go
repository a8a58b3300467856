package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"marceau/internal/stream/diag"
)

const (
	// maxSheetSize bounds a part that is streamed, and maxHeldSize one that is kept in memory.
	maxSheetSize, maxHeldSize = 16 << 30, 1 << 30
	// Sheets pack 10 to 30 times. A part past smallPartSize may pack no more than maxPacking times.
	smallPartSize, maxPacking = 64 << 20, 200
)

const saveHint = "save it as .xlsx"

// archive is the parts of a workbook, by their names in lower case.
type archive map[string]*zip.File

func refuse(cause, hint string) error { return &diag.Error{Cause: errors.New(cause), Hint: hint} }

func openArchive(file *io.SectionReader) (archive, error) {
	head := make([]byte, len(zipSignature))
	if _, err := file.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch {
	case file.Size() == 0:
		return nil, errors.New("it is empty, which a workbook never is")
	case string(head) == compoundSignature:
		return nil, refuseCompound(file)
	case string(head) != zipSignature:
		return nil, refuse("it is not an Excel workbook", "if it is text, name its format, as with --csv")
	}
	members, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errors.New("the workbook is cut short or damaged: its list of contents is missing")
	}
	a := archive{}
	for _, member := range members.File {
		if member.CompressedSize64 > uint64(file.Size()) {
			return nil, errors.New("the workbook is damaged: a part claims to be larger than the file")
		}
		a[partName(member.Name)] = member
	}
	return a, nil
}

func partName(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// refuseCompound tells an encrypted workbook by the name of its stream, in a directory that is near one end.
func refuseCompound(file *io.SectionReader) error {
	const reach = 4 << 20
	name := []byte(strings.Join(strings.Split("EncryptedPackage", ""), "\x00"))
	data := make([]byte, min(reach, file.Size()))
	for _, offset := range []int64{0, file.Size() - int64(len(data))} {
		if n, _ := file.ReadAt(data, offset); bytes.Contains(data[:n], name) {
			return refuse("the workbook is encrypted", "save it without a password")
		}
	}
	return refuse("it is in the old binary format of Excel (.xls) or Office, which marceau cannot read", saveHint)
}

// scan goes through a part. Whatever visit leaves unread is not checked against the part's checksum.
func (a archive) scan(name string, limit uint64, visit func(s *scanner) error) error {
	member := a[partName(name)]
	const encryptedFlag = 1
	switch {
	case member == nil:
		return fmt.Errorf("the workbook is damaged: %s is missing", name)
	case member.Flags&encryptedFlag != 0:
		return refuse("the workbook is encrypted", "save it without a password")
	case member.UncompressedSize64 > limit:
		return fmt.Errorf("%s unpacks to more than the limit of %d MiB", name, limit>>20)
	case member.UncompressedSize64 > max(smallPartSize, maxPacking*member.CompressedSize64):
		return fmt.Errorf("%s unpacks to more than the limit of %d times its size", name, maxPacking)
	}
	content, err := member.Open()
	if err != nil {
		return damagedPart(name, err)
	}
	defer content.Close()
	s := newScanner(content)
	err = visit(s)
	if s.err != nil {
		return damagedPart(name, s.err)
	}
	return err
}

func damagedPart(name string, err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("it is cut short")
	case corrupt, errors.Is(err, zip.ErrChecksum), errors.Is(err, zip.ErrFormat):
		err = errors.New("its packed data is corrupt")
	case errors.Is(err, zip.ErrAlgorithm):
		err = errors.New("it is packed by an unknown method")
	}
	return fmt.Errorf("the workbook is damaged, in %s: %w", name, err)
}

// eachTag visits the opening tags of a small part.
func (a archive) eachTag(name string, visit func(s *scanner)) error {
	return a.scan(name, smallPartSize, func(s *scanner) error {
		for s.next() {
			if !s.closing {
				visit(s)
			}
		}
		return nil
	})
}

// relationship leads from one part to another.
type relationship struct {
	// kind is the last word of its type, such as worksheet.
	kind, target string
}

// relationships gives those of a part, by their ids. The part "" is the whole package.
func (a archive) relationships(part string) (map[string]relationship, error) {
	folder, base := path.Split(part)
	found := map[string]relationship{}
	return found, a.eachTag(folder+"_rels/"+base+".rels", func(s *scanner) {
		target := s.attribute("Target")
		if !strings.HasPrefix(target, "/") {
			target = path.Join(folder, target)
		}
		found[s.attribute("Id")] = relationship{path.Base(s.attribute("Type")), strings.TrimPrefix(target, "/")}
	})
}

// targetOf gives the part that some kind of relationship leads to, or "".
func targetOf(relationships map[string]relationship, kind string) (target string) {
	for _, r := range relationships {
		if r.kind == kind {
			target = max(target, r.target) // If there are several, it is always the same one.
		}
	}
	return target
}
