package metrics

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is the metrics of one type of thing, which share their labels.
type class[T any] struct {
	name string
	// labels returns names and values by turns.
	labels  func(*T) []string
	metrics []metric[T]
}

type metric[T any] struct {
	name, kind, help string
	value            func(*T) int64
}

type page struct {
	strings.Builder
	qmgr  string
	limit int
}

// Text returns the exposition. fits is false if that would be longer than limit.
func (s *Snapshot) Text(limit int) (text string, fits bool) {
	p := &page{qmgr: s.QMgr.Name, limit: limit}
	qmgrs.write(p, []QMgr{s.QMgr})
	discards(&s.QMgr).write(p, s.Discards)
	queues.write(p, s.Queues)
	for _, c := range topicClasses {
		c.write(p, s.Topics)
	}
	subscriptions.write(p, s.Subscriptions)
	channels.write(p, s.Channels)
	return p.String(), p.Len() <= limit
}

func (c class[T]) write(p *page, things []T) {
	labels, length := make([]string, len(things)), 0
	for i := range things {
		labels[i] = labelSet(append(c.labels(&things[i]), "platform", "UNIX", "qmgr", p.qmgr))
		if length += len(labels[i]); length > p.limit {
			break // the first metric will pass the limit before it comes to the rest
		}
	}
	const longestRest = 48 // of a usual line: its name and value
	p.Grow(min(p.limit, len(c.metrics)*(length+longestRest*len(things))))
	var digits [32]byte
	for _, m := range c.metrics {
		name, introduced := "ibmmq_"+c.name+"_"+m.name, false
		for i := 0; i < len(things) && p.Len() <= p.limit; i++ {
			value := m.value(&things[i])
			if value == Unknown {
				continue
			}
			if !introduced {
				fmt.Fprintf(p, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, m.help, m.kind)
				introduced = true
			}
			p.WriteString(name)
			p.WriteString(labels[i])
			if m.name == averageWait {
				p.Write(strconv.AppendFloat(digits[:0], float64(value)/1e6, 'f', -1, 64))
			} else {
				p.Write(strconv.AppendInt(digits[:0], value, 10))
			}
			p.WriteByte('\n')
		}
	}
}

func labelSet(pairs []string) string {
	set := make([]byte, 0, 128)
	for i := 0; i < len(pairs); i += 2 {
		set = append(append(append(set, ','), pairs[i]...), `="`...)
		set = append(appendEscaped(set, pairs[i+1]), '"')
	}
	set[0] = '{'
	return string(append(set, "} "...))
}

// appendEscaped spells out the bytes that are not UTF-8, which would fail the whole scrape, and those that would act on a terminal.
func appendEscaped(out []byte, value string) []byte {
	for value != "" {
		r, size := utf8.DecodeRuneInString(value)
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case unicode.IsControl(r) || r == utf8.RuneError && size == 1:
			out = fmt.Appendf(out, `\\x%X`, value[:size])
		default:
			out = append(out, value[:size]...)
		}
		value = value[size:]
	}
	return out
}
