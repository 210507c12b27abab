package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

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
