package backupfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	header = Header{StoreFormat: 1, Taken: time.Unix(1700000000, 0).UTC(), Size: 9, QMgr: "QM1"}
	items  = []Item{
		{Table: 0}, {Table: 'm', Key: []byte("a"), Data: []byte("1")}, {Table: 'm', Key: []byte("b"), Data: []byte("2")},
		{IsBody: true}, {IsBody: true, ID: 7, Data: []byte("hello")},
	}
)

func write(t *testing.T, items []Item, finish func(*Writer) error) []byte {
	var stream bytes.Buffer
	w := NewWriter(&stream)
	err := w.Header(header)
	for _, item := range items {
		err = errors.Join(err, w.Item(item))
	}
	if err := errors.Join(err, finish(w)); err != nil {
		t.Fatal(err)
	}
	return stream.Bytes()
}

func read(stream []byte) (seen []string, err error) {
	r, err := NewReader(bytes.NewReader(stream))
	if err != nil {
		return nil, err
	}
	for seen = append(seen, fmt.Sprint(r.Header)); ; {
		item, err := r.Next()
		if errors.Is(err, io.EOF) {
			return seen, nil
		} else if err != nil {
			return seen, err
		}
		seen = append(seen, fmt.Sprint(item))
	}
}

func TestEveryCutAndFlippedBitIsFoundBeforeItsDataIsUsed(t *testing.T) {
	stream, want := write(t, items, (*Writer).End), []string{fmt.Sprint(header)}
	for _, item := range items {
		want = append(want, fmt.Sprint(item))
	}
	if seen, err := read(stream); err != nil || !slices.Equal(seen, want) {
		t.Fatalf("read %v, %v; want %v", seen, err, want)
	}
	for at := range stream {
		if _, err := read(stream[:at]); !errors.Is(err, ErrCutShort) || !errors.Is(err, ErrDamaged) {
			t.Errorf("a cut at %d gave %v", at, err)
		}
		for bit := range 8 {
			flipped := slices.Clone(stream)
			flipped[at] ^= 1 << bit
			seen, err := read(flipped)
			if err == nil || at > len(signature)+1 && !errors.Is(err, ErrDamaged) || !slices.Equal(seen, want[:len(seen)]) {
				t.Errorf("flipping bit %d of byte %d gave %v, %v", bit, at, seen, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	whole := write(t, items, (*Writer).End)
	other := slices.Clone(items)
	other[1].Data = []byte("X")
	secondRecord := bytes.Index(whole, []byte("a1")) + len("a1") + 4
	failed := func(damage bool) []byte {
		return write(t, items, func(w *Writer) error { return w.Fail(errors.New("it \x1bbroke"), damage) })
	}
	for name, c := range map[string]struct {
		stream []byte
		want   string
		damage bool
	}{
		"foreign":         {[]byte("\x1f\x8b\x08 and so on, and so on"), "not a backup", false},
		"newer":           {[]byte("emcue backup 2\nanything at all"), "use the newer emcue", false},
		"two in one":      {slices.Concat(whole, whole), "something follows its end", true},
		"two spliced":     {slices.Concat(write(t, other, (*Writer).End)[:secondRecord], whole[secondRecord:]), "checksum", true},
		"a body twice":    {write(t, append(slices.Clone(items), items[4]), (*Writer).End), "out of order", true},
		"a late record":   {write(t, []Item{items[4], items[1]}, (*Writer).End), "out of order", true},
		"a wrong count":   {write(t, items, func(w *Writer) error { w.bodies++; return w.End() }), "2 of its 3 bodies", true},
		"a long key":      {write(t, nil, func(w *Writer) error { return w.last(kindRecord, []byte("m\xff\xff\xff\xff"), nil) }), "kind 'R'", true},
		"a failed source": {failed(false), "it ?broke", false},
		"a damaged store": {failed(true), "it ?broke", true},
	} {
		if _, err := read(c.stream); err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrDamaged) != c.damage {
			t.Errorf("%s gave %v, want %q and damage %v", name, err, c.want, c.damage)
		}
	}
}
