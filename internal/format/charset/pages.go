package charset

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// pagesTable has a row for each single-byte page: its CCSIDs, its name, and the code point of each byte
// as four hexadecimal digits. FFFD marks a byte that has none. docs/reference/conversion.md gives the sources.
//
//go:embed pages.tsv
var pagesTable string

// page is a single-byte character set.
type page struct {
	digits string

	parse  sync.Once
	runes  [256]rune
	latin  [256]byte // the bytes of the first 256 code points
	others map[rune]byte
}

// pages is built at its first use, so a program that keeps to Unicode pays nothing.
var pages = sync.OnceValue(func() map[int32]*page {
	byCCSID := map[int32]*page{}
	_, rows, _ := strings.Cut(pagesTable, "\n")
	for row := range strings.Lines(rows) {
		cells := strings.Split(row, "\t")
		p := &page{digits: cells[2]}
		for number := range strings.FieldsSeq(cells[0]) {
			ccsid, _ := strconv.Atoi(number) // the tests read every row
			byCCSID[int32(ccsid)] = p
		}
	}
	return byCCSID
})

func (p *page) load() {
	for b := range p.runes {
		r, _ := strconv.ParseUint(p.digits[4*b:][:4], 16, 16)
		p.runes[b] = rune(r)
	}
	sub := byte(slices.Index(p.runes[:], substitute))
	for r := range p.latin {
		p.latin[r] = sub
	}
	p.others = map[rune]byte{}
	for b, r := range p.runes {
		switch {
		case r == utf8.RuneError:
			p.runes[b] = substitute
		case int(r) < len(p.latin):
			p.latin[r] = byte(b)
		default:
			p.others[r] = byte(b)
		}
	}
}

func (p *page) encode(r rune) byte {
	if int(r) < len(p.latin) {
		return p.latin[r]
	}
	if b, known := p.others[r]; known {
		return b
	}
	return p.latin[substitute]
}
