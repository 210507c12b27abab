// Package textfile reads a configuration file the same, whichever editor saved it.
package textfile

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

var tidy = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")

// Decode turns UTF-8, UTF-16 or Windows-1252 into UTF-8 whose lines end in LF.
// It drops byte-order marks, and the end-of-file mark of DOS.
func Decode(data []byte) string {
	from := encoding.Nop
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), len(data) > 1 && data[0] != 0 && data[1] == 0:
		from = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")), len(data) > 1 && data[0] == 0 && data[1] != 0:
		from = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case !utf8.Valid(data):
		from = charmap.Windows1252
	}
	text, _ := from.NewDecoder().Bytes(data) // these replace what they cannot read
	return strings.TrimRight(tidy.Replace(string(text)), "\x1a")
}
