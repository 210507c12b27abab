package mq

import (
	"slices"
	"testing"
)

func TestHandlesWrapRoundAndSkipThoseInUse(t *testing.T) {
	table, last := map[Hobj]*int{1: new(int)}, Hobj(maxHandle-1)
	got := []Hobj{AddHandle(table, &last, new(int)), AddHandle(table, &last, new(int))}
	if want := []Hobj{999_999_999, 2}; !slices.Equal(got, want) || len(table) != 3 {
		t.Errorf("got %v in a table of %d, want %v in one of 3", got, len(table), want)
	}
}
