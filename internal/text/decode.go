// Package text is where bytes become text, and where text becomes safe to print.
//
// Every script and configuration file is read through a Reader. It never fails on a byte that it cannot read, since
// that byte may be in a comment. The grammar that takes a value from a line asks Check whether the value is sound.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	sniff "golang.org/x/net/html/charset"
	unicodes "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/emcue-mq/emcue/internal/format/charset"
)

// CCSIDVariable is the environment variable that states the encoding of files.
const CCSIDVariable = "MQCCSID"

// ByteOrderMark, at the start of text that a program has made, says that it is UTF-8 whatever MQCCSID states.
const ByteOrderMark = '\ufeff'

const endOfFileMark = '\x1a' // Ctrl-Z, from DOS

// ErrInDoubt is the cause of a value that Check refuses.
var ErrInDoubt = errors.New("a byte is not text in the file's encoding; save the file as UTF-8, or state its encoding in " +
	CCSIDVariable + ", such as 1252, 850, or 1200 for UTF-16")

// Check returns ErrInDoubt if s holds the trace of a byte that could not be read, or the nulls of unmarked UTF-16.
func Check(s string) error {
	if strings.ContainsAny(s, "\x00\ufffd") { // U+FFFD also matches a byte that is not UTF-8
		return ErrInDoubt
	}
	return nil
}

// IsSpace is the white space of files: it includes the marks that editors leave at their two ends.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || r == ByteOrderMark || r == endOfFileMark }

// Decode returns a whole file as a Reader reads it, with LF between its lines. It fails only as NewReader does.
func Decode(data []byte, ccsid string) (string, error) {
	r, err := NewReader(bytes.NewReader(data), ccsid, len(data)*utf8.UTFMax)
	if err != nil {
		return "", err
	}
	var lines []string
	for line, err := r.ReadLine(); err == nil; line, err = r.ReadLine() {
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), nil
}

// Unmarked obeys and drops a byte-order mark. Data with none keeps every byte, as a password must:
// it is compared with what programs send, and with hashes that are already stored.
func Unmarked(data []byte) string {
	decoded, _, _ := transform.Bytes(unicodes.BOMOverride(transform.Nop), data) // none of these decoders fails
	return string(decoded)
}

// Reader reads lines of UTF-8, UTF-16 or Windows-1252, or of a stated CCSID. It never waits for more than the line.
type Reader struct {
	source *bufio.Reader
	limit  int
	// known says that source gives UTF-8. Until then, each line is put to the library.
	known   bool
	afterCR bool
}

// NewReader takes the value of MQCCSID, which may be empty. A byte-order mark overrules it.
// A line of more than limit bytes is cut, but stays longer than the limit.
func NewReader(source io.Reader, ccsid string, limit int) (*Reader, error) {
	if ccsid = strings.TrimSpace(ccsid); ccsid != "" {
		number, _ := strconv.ParseInt(ccsid, 10, 32) // what is not a number gives no supported CCSID
		decoder, supported := charset.FileDecoder(int32(number))
		if !supported {
			return nil, fmt.Errorf("%s is %.20q, which is not a supported CCSID; unset it, or see docs/reference/conversion.md", CCSIDVariable, ccsid)
		}
		source = transform.NewReader(source, unicodes.BOMOverride(decoder))
	}
	return &Reader{source: bufio.NewReader(source), limit: limit, known: ccsid != ""}, nil
}

// ReadLine returns the next line, or io.EOF. A line ends in LF, CRLF, CR or nothing.
func (r *Reader) ReadLine() (string, error) {
	line, err := r.piece()
	if err == nil && r.afterCR && line == "\n" {
		line, err = r.piece()
	}
	last := line
	for err == nil && len(last) > r.limit && !endsLine(last[len(last)-1]) {
		last, err = r.piece()
	}
	if err != nil && (line == "" || !errors.Is(err, io.EOF)) {
		return "", err
	}
	r.afterCR = strings.HasSuffix(last, "\r")
	if line = strings.TrimRight(line, "\r\n"); len(line) > r.limit {
		return line, nil
	}
	return strings.TrimPrefix(line, string(ByteOrderMark)), nil
}

func endsLine(b byte) bool { return b == '\n' || b == '\r' }

// piece decodes up to and including the next CR or LF, or until it is over the limit.
func (r *Reader) piece() (string, error) {
	var raw []byte
	for len(raw) == 0 || len(raw) <= r.limit && !endsLine(raw[len(raw)-1]) {
		b, err := r.source.ReadByte()
		if errors.Is(err, io.EOF) && len(raw) > 0 {
			break
		}
		if err != nil {
			return "", err
		}
		raw = append(raw, b)
	}
	if r.known {
		return string(raw), nil
	}
	accents := sample(raw)
	encoding, name, _ := sniff.DetermineEncoding(accents, "")
	switch {
	case name != "windows-1252": // a finding, which holds to the end, whereas Windows-1252 is only the library's default
		r.source, r.known = bufio.NewReader(encoding.NewDecoder().Reader(io.MultiReader(bytes.NewReader(raw), r.source))), true
		return r.piece()
	case multibyte.Match(accents): // partly UTF-8, so any reading would be a guess: Check refuses it
		return string(raw), nil
	}
	return encoding.NewDecoder().String(string(raw))
}

var multibyte = regexp.MustCompile(`[^\x00-\x7f\x{fffd}]`)

// sample shortens each run of ASCII to one byte. The library looks at only 1,024 bytes, and would obey HTML in them.
// It also ignores the last character, so the sample ends in a line break.
func sample(line []byte) []byte {
	return slices.CompactFunc(slices.Concat(line, []byte("\n")), func(a, b byte) bool { return a < utf8.RuneSelf && b < utf8.RuneSelf })
}
