// Package exposition renders a queue manager's figures for Prometheus, under the names and labels of IBM's mq_prometheus.
package exposition

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/internal/admin/metrics"
	"github.com/emcue-mq/emcue/internal/text"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
)

// class is the metrics of one type of thing, which share their labels.
type class[T any] struct {
	name string
	// labels returns each label's name and then its value.
	labels  func(*T) []string
	metrics []metric[T]
}

type metric[T any] struct {
	name  string
	kind  dto.MetricType
	help  string
	value func(*T) int64
}

// Render returns the figures as text, and reports whether that fits in limit bytes.
func Render(s *metrics.Snapshot, limit int) (string, bool) {
	p := &page{qmgr: s.QMgr.Name, limit: limit}
	qmgrs.write(p, []metrics.QMgr{s.QMgr})
	discards(&s.QMgr).write(p, s.Discards)
	queues.write(p, s.Queues)
	for _, c := range topicClasses {
		c.write(p, s.Topics)
	}
	subscriptions.write(p, s.Subscriptions)
	channels.write(p, s.Channels)
	return p.text.String(), p.text.Len() <= limit
}

// page is text that stops growing once it is over its limit.
type page struct {
	text  strings.Builder
	qmgr  string
	limit int
}

func (p *page) Write(data []byte) (int, error) {
	if p.text.Len() > p.limit {
		return 0, io.ErrShortWrite
	}
	return p.text.Write(data)
}

// labelValue spells out the bytes that are not UTF-8, which would fail a whole scrape, and those that would act on a terminal.
func labelValue(value string) *string {
	return new(text.Replace(value, "\n", func(character string) string {
		if r, size := utf8.DecodeRuneInString(character); size > 1 && !unicode.IsControl(r) {
			return character
		}
		return fmt.Sprintf(`\x%X`, character)
	}))
}

// write holds one family at a time. A registry would hold and sort the whole page.
func (c class[T]) write(p *page, things []T) {
	labels := make([][]*dto.LabelPair, len(things))
	for i := range things {
		for pair := range slices.Chunk(append(c.labels(&things[i]), "platform", "UNIX", "qmgr", p.qmgr), 2) {
			labels[i] = append(labels[i], &dto.LabelPair{Name: &pair[0], Value: labelValue(pair[1])})
		}
	}
	for _, m := range c.metrics {
		family := &dto.MetricFamily{Name: new("ibmmq_" + c.name + "_" + m.name), Help: &m.help, Type: &m.kind}
		for i := range things {
			if figure := m.value(&things[i]); figure != metrics.Unknown {
				family.Metric = append(family.Metric, m.series(labels[i], float64(figure)))
			}
		}
		_, _ = expfmt.MetricFamilyToText(p, family) // it refuses only a family with no series, or a page that is full
	}
}

func (m metric[T]) series(labels []*dto.LabelPair, value float64) *dto.Metric {
	if m.name == averageWait {
		value /= 1e6
	}
	if m.kind == counter {
		return &dto.Metric{Label: labels, Counter: &dto.Counter{Value: &value}}
	}
	return &dto.Metric{Label: labels, Gauge: &dto.Gauge{Value: &value}}
}
