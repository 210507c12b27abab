package diagnose

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/text"
)

const proseWidth = 100

// page is output that is being laid out.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// prose writes sentences after a lead, and continues under their start. It never breaks quoted text.
func (p *page) prose(lead, sentences string) {
	if !text.Printable(sentences) {
		sentences = strconv.Quote(sentences)
	}
	current, started, quoted := lead, false, false
	for word := range strings.SplitSeq(sentences, " ") {
		if started && !quoted && width(current)+1+width(word) > proseWidth {
			p.line("%s", current)
			current = strings.Repeat(" ", width(lead))
		} else if started {
			current += " "
		}
		current, started = current+word, true
		quoted = quoted != (strings.Count(strings.NewReplacer(`\\`, "", `\"`, "").Replace(word), `"`)%2 == 1)
	}
	p.line("%s", current)
}

func (p *page) table(indent string, rows [][]string) { p.WriteString(tool.Table(indent, rows)) }

func width(text string) int { return utf8.RuneCountInString(text) }
