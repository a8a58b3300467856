package charset

import (
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// names holds the encodings by name, in lower case and without punctuation.
type names map[string]*Encoding

func (n names) add(aliases string, e *Encoding) {
	for alias := range strings.FieldsSeq(aliases) {
		n[alias] = e
	}
}

var registry = sync.OnceValue(func() names {
	n := names{}
	n.add("utf8 u8 utf cp65001", UTF8)
	n.add("utf8sig", marked("utf-8-sig", UTF8))
	n.add("ascii usascii us 646", firstChars("ascii", utf8.RuneSelf))
	n.add("latin1 latin l1 iso88591 iso8859 8859 cp819", firstChars("latin-1", 0x100))
	n.addWide("16", 2)
	n.addWide("32", 4)
	n.addCodePages()
	n.add("shiftjis sjis cp932 ms932 mskanji", multibyte("shift_jis", japanese.ShiftJIS))
	n.add("eucjp ujis", multibyte("euc_jp", japanese.EUCJP))
	n.add("euckr cp949 ms949 uhc", multibyte("euc_kr", korean.EUCKR))
	n.add("gbk gb2312 euccn cp936 ms936", multibyte("gbk", simplifiedchinese.GBK))
	n.add("gb18030", multibyte("gb18030", simplifiedchinese.GB18030))
	n.add("big5 cp950 ms950", multibyte("big5", traditionalchinese.Big5))
	n.add("unicodeescape", &Encoding{Name: "unicode_escape", DecodeChar: decodeEscape, AppendChar: appendEscape})
	n.add("rawunicodeescape",
		&Encoding{Name: "raw_unicode_escape", DecodeChar: decodeRawEscape, AppendChar: appendRawEscape})
	return n
})

func (n names) addWide(bits string, unitSize int) {
	name := "utf-" + bits
	little, big := wide(name+"-le", unitSize, false), wide(name+"-be", unitSize, true)
	either := marked(name, little)
	either.swapped = marked(name, big)
	n.add("utf"+bits+"le", little)
	n.add("utf"+bits+"be", big)
	n.add("utf"+bits+" u"+bits, either)
}

func (n names) addCodePages() {
	for number, page := range map[string]*charmap.Charmap{
		"037": charmap.CodePage037, "437": charmap.CodePage437, "850": charmap.CodePage850, "852": charmap.CodePage852,
		"855": charmap.CodePage855, "858": charmap.CodePage858, "860": charmap.CodePage860, "862": charmap.CodePage862,
		"863": charmap.CodePage863, "865": charmap.CodePage865, "866": charmap.CodePage866, "874": charmap.Windows874,
		"1140": charmap.CodePage1140, "1250": charmap.Windows1250, "1251": charmap.Windows1251,
		"1252": charmap.Windows1252,
		"1253": charmap.Windows1253, "1254": charmap.Windows1254, "1255": charmap.Windows1255,
		"1256": charmap.Windows1256,
		"1257": charmap.Windows1257, "1258": charmap.Windows1258,
	} {
		n.add("cp"+number+" windows"+number+" ibm"+number+" "+number, codePage("cp"+number, page))
	}
	for part, page := range map[string]*charmap.Charmap{
		"2 latin2": charmap.ISO8859_2, "3 latin3": charmap.ISO8859_3, "4 latin4": charmap.ISO8859_4,
		"5 cyrillic": charmap.ISO8859_5, "6 arabic": charmap.ISO8859_6, "7 greek": charmap.ISO8859_7,
		"8 hebrew": charmap.ISO8859_8, "9 latin5": charmap.ISO8859_9, "10 latin6": charmap.ISO8859_10,
		"13 latin7": charmap.ISO8859_13, "14 latin8": charmap.ISO8859_14, "15 latin9": charmap.ISO8859_15,
		"16 latin10": charmap.ISO8859_16,
	} {
		n.add("iso8859"+part, withControls(codePage("iso8859-"+strings.Fields(part)[0], page)))
	}
	n.add("koi8r", codePage("koi8-r", charmap.KOI8R))
	n.add("koi8u", codePage("koi8-u", charmap.KOI8U))
	n.add("macroman macintosh", codePage("mac-roman", charmap.Macintosh))
	n.add("maccyrillic", codePage("mac-cyrillic", charmap.MacintoshCyrillic))
}
