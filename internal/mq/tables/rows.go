package tables

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

//go:embed *.tsv
var files embed.FS

// row is one line of a table. It collects its faults, so that readers need not check each cell.
type row struct {
	columns, cells []string
	err            error
}

func (r *row) fail(err error) { r.err = errors.Join(r.err, err) }

func (r *row) text(column string) string {
	i := slices.Index(r.columns, column)
	if i < 0 || i >= len(r.cells) {
		r.fail(fmt.Errorf("column %s is missing", column))
		return ""
	}
	if r.cells[i] == "-" {
		return ""
	}
	return r.cells[i]
}

func (r *row) number(column string) int {
	n, err := strconv.Atoi(r.text(column))
	r.fail(err)
	return n
}

func eachRow(file string, visit func(*row)) error {
	content, err := files.ReadFile(file)
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
	columns := strings.Split(lines[0], "\t")
	for i, line := range lines[1:] {
		r := row{columns: columns, cells: strings.Split(line, "\t")}
		visit(&r)
		if r.err != nil {
			return fmt.Errorf("%s:%d: %w", file, i+2, r.err)
		}
	}
	return nil
}
