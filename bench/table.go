package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"
)

type result struct {
	workload
	rows []row
}

type row struct {
	name                   string
	value                  float64
	unit                   string
	p99                    float64 // nanoseconds, or 0 if there is none
	ratio, target, verdict string
}

func rateRows(scores []score) (rows []row) {
	for _, s := range scores {
		rows = append(rows, row{name: s.name, value: s.rate, unit: "trips/s", p99: s.p99})
	}
	return rows
}

func costRows(scores []score) (rows []row) {
	for _, s := range scores {
		rows = append(rows, row{name: s.name, value: s.mean / 1000, unit: "µs", p99: s.p99})
	}
	return rows
}

func (r *row) compareWith(other string, ratio float64) { r.ratio = figure(ratio) + "× " + other }

// judge records a target. A run that is not whole, because it was shrunk or left out a peer, cannot decide one.
func (r *row) judge(target string, holds, whole bool) {
	r.target = target
	switch {
	case !whole:
		r.verdict = "not judged"
	case holds:
		r.verdict = "yes"
	default:
		r.verdict = "NO"
	}
}

// figure rounds to three significant digits, which is already more than a run repeats.
func figure(value float64) string {
	if value == 0 {
		return "0"
	}
	decimals := 2 - int(math.Floor(math.Log10(math.Abs(value))))
	if decimals > 0 || value < 0 {
		return strconv.FormatFloat(value, 'f', max(0, decimals), 64)
	}
	step := math.Pow10(-decimals)
	return count(int(math.Round(value/step) * step))
}

func count(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", count(n/1000), n%1000)
}

func cells(results []result) [][]string {
	lines := [][]string{{"Workload", "System or case", "Median", "p99, µs", "Ratio", "Target", "Holds"}}
	for _, result := range results {
		title := result.title
		for _, r := range result.rows {
			p99 := ""
			if r.p99 > 0 {
				p99 = figure(r.p99 / 1000)
			}
			lines = append(lines, []string{title, r.name, figure(r.value) + " " + r.unit, p99, r.ratio, r.target, r.verdict})
			title = ""
		}
	}
	return lines
}

func textTable(results []result) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, line := range cells(results) {
		fmt.Fprintln(columns, strings.Join(line, "\t"))
	}
	columns.Flush()
	return text.String()
}

func markdownTable(results []result) string {
	var text strings.Builder
	for i, line := range cells(results) {
		text.WriteString("| " + strings.Join(line, " | ") + " |\n")
		if i == 0 {
			text.WriteString("|---|---|--:|--:|---|---|---|\n")
		}
	}
	return text.String()
}

const (
	figuresStart = "<!-- make bench-page writes from here -->\n"
	figuresEnd   = "<!-- to here -->\n"
)

// writePage replaces the page's figures, and leaves its prose alone.
func writePage(file string, results []result, conditions string) error {
	page, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(page), figuresStart)
	_, after, found := strings.Cut(rest, figuresEnd)
	if !found {
		return fmt.Errorf("%s needs the lines %q and %q around its figures", file, figuresStart, figuresEnd)
	}
	figures := markdownTable(results) + "\n" + conditions + "\n"
	if svg := chart(results); svg != "" {
		chartFile := strings.TrimSuffix(file, ".md") + ".svg"
		if err := os.WriteFile(chartFile, []byte(svg), 0o644); err != nil {
			return err
		}
		figures = "![Round trips a second for each system, as in the table](" + filepath.Base(chartFile) + ")\n\n" + figures
	}
	return os.WriteFile(file, []byte(before+figuresStart+"\n"+figures+"\n"+figuresEnd+after), 0o644)
}
