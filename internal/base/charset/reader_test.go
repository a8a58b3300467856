package charset

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReader(t *testing.T) {
	tests := []struct{ encoding, data, want, fault string }{
		{encoding: "Latin_1", data: "caf\xe9", want: "café"},
		{encoding: "utf-8-sig", data: "\xef\xbb\xbfé", want: "é"},
		{encoding: "UTF-16", data: "\xfe\xff\xd8\x3d\xde\x00\x00a", want: "😀a"},
		{encoding: "utf-16", data: "a\x00", want: "a"},
		{encoding: "sjis", data: "\x93\xfa\x96\x7b", want: "日本"},
		{encoding: "windows-1252", data: "\x80a\x81b", want: "€a", fault: "0x81 at offset 2"},
		{encoding: "utf-16-le", data: "a\x00b", want: "a", fault: "offset 2"},
	}
	for _, test := range tests {
		encoding, ok := Lookup(test.encoding)
		if !ok {
			t.Fatalf("%s is unknown", test.encoding)
		}
		for _, source := range []io.Reader{strings.NewReader(test.data),
			iotest.OneByteReader(strings.NewReader(test.data))} {
			got, err := io.ReadAll(encoding.NewReader(source))
			if string(got) != test.want || (err == nil) != (test.fault == "") ||
				err != nil && !strings.Contains(err.Error(), test.fault) {
				t.Errorf("%+v: got %q, %v", test, got, err)
			}
		}
	}
}
