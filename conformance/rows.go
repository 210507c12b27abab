package main

import (
	_ "embed"
	"strings"
)

//go:embed rows.tsv
var rowTable string

// row is one known behaviour of a real queue manager. Its grade is observed, documented or recalled.
type row struct{ id, grade, source string }

// family is the part of the id before the number.
func (r row) family() string {
	family, _, _ := strings.Cut(r.id, "-")
	return family
}

// readRows returns the rows in table order, and by id.
func readRows() (all []row, byID map[string]row) {
	byID = map[string]row{}
	for line := range strings.Lines(rowTable) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); line[0] != '#' {
			r := row{id: cells[0], grade: cells[1], source: cells[2]}
			all, byID[r.id] = append(all, r), r
		}
	}
	return all, byID
}
