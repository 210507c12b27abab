package backup

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
)

const (
	redrawInterval = 100 * time.Millisecond
	widestBar      = 30
)

// progressBar is a reader that shows how much of it has been read.
type progressBar struct {
	from  io.Reader
	label string
	// terminal is nil when nothing is to be drawn.
	terminal       *os.File
	done, total    int64
	started, drawn time.Time
}

// newProgressBar draws on out if that is a terminal. total need only be roughly right.
func newProgressBar(out io.Writer, label string, total int64, from io.Reader) *progressBar {
	b := &progressBar{from: from, label: label, total: max(total, 1), started: time.Now()}
	if file, ok := out.(*os.File); ok && tool.IsTerminal(file) && os.Getenv("TERM") != "dumb" {
		b.terminal = file
	}
	return b
}

func (b *progressBar) Read(p []byte) (int, error) {
	n, err := b.from.Read(p)
	b.done += int64(n)
	if b.terminal != nil && time.Since(b.drawn) >= redrawInterval {
		b.draw(min(float64(b.done)/float64(b.total), 0.99), "")
	}
	return n, err
}

// End leaves a full bar after a success, and otherwise an empty line for the error.
func (b *progressBar) End(succeeded bool) {
	switch {
	case b.terminal == nil:
	case succeeded:
		b.draw(1, "\n")
	default:
		_, _ = b.terminal.WriteString("\r\x1b[K") // a bar is not worth failing for
	}
}

// Size is how much has been read, in words.
func (b *progressBar) Size() string { return size(float64(b.done)) }

func (b *progressBar) draw(share float64, ending string) {
	b.drawn = time.Now()
	figures := fmt.Sprintf("%3.0f%% %9s", share*100, b.Size())
	if seconds := b.drawn.Sub(b.started).Seconds(); seconds >= 1 {
		figures += fmt.Sprintf(" %9s/s", size(float64(b.done)/seconds))
		if share > 0.01 && share < 1 {
			figures += fmt.Sprintf("  %v left", time.Duration(seconds/share-seconds)*time.Second)
		}
	}
	columns, _, err := term.GetSize(int(b.terminal.Fd()))
	if err != nil || columns <= 0 {
		columns = 80
	}
	width := max(0, min(widestBar, columns-len(b.label)-len(figures)-5))
	filled := int(share * float64(width))
	line := fmt.Sprintf("%s [%s%s] %s", b.label, strings.Repeat("=", filled), strings.Repeat(" ", width-filled), figures)
	// A line that wrapped could not be drawn over.
	_, _ = b.terminal.WriteString("\r" + line[:min(len(line), columns-1)] + "\x1b[K" + ending) // as in End
}

func size(bytes float64) string {
	units := []string{"KB", "MB", "GB", "TB"}
	for bytes /= 1024; bytes >= 1000 && len(units) > 1; units = units[1:] {
		bytes /= 1024
	}
	return fmt.Sprintf("%.1f %s", bytes, units[0])
}
