// Package exposition renders a queue manager's figures for Prometheus, under the names and labels of IBM's mq_prometheus.
package exposition

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"

	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/metrics"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
)

// ContentType is that of what Write writes.
const ContentType = string(expfmt.FmtText)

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

// Write renders the response of EMCUE METRICS. It writes nothing if that is not a queue manager's figures.
func Write(w io.Writer, response string) error {
	var s metrics.Snapshot
	if err := json.Unmarshal([]byte(response), &s); err != nil {
		return err
	}
	qmgr := s.QMgr.Name
	err := errors.Join(
		qmgrs.write(w, qmgr, []metrics.QMgr{s.QMgr}), discards(&s.QMgr).write(w, qmgr, s.Discards), queues.write(w, qmgr, s.Queues))
	for _, c := range topicClasses {
		err = errors.Join(err, c.write(w, qmgr, s.Topics))
	}
	return errors.Join(err, subscriptions.write(w, qmgr, s.Subscriptions), channels.write(w, qmgr, s.Channels))
}

// Show returns the response to any MQSC command, rendered if it is the figures of EMCUE METRICS.
func Show(command, response string) string {
	if !strings.HasPrefix(response, "{") { // a refusal, or the text that an older queue manager rendered itself
		return response
	}
	var page strings.Builder
	if parsed, fault := mqsc.Parse(command); fault != nil || parsed.Form.Code != admin.CodeMetrics || Write(&page, response) != nil {
		return response
	}
	return page.String()
}

// write holds one family at a time. A registry would hold and sort the whole page.
func (c class[T]) write(w io.Writer, qmgr string, things []T) error {
	labels := make([][]*dto.LabelPair, len(things))
	for i := range things {
		for pair := range slices.Chunk(append(c.labels(&things[i]), "platform", "UNIX", "qmgr", qmgr), 2) {
			labels[i] = append(labels[i], &dto.LabelPair{Name: &pair[0], Value: &pair[1]})
		}
	}
	for _, m := range c.metrics {
		family := &dto.MetricFamily{Name: new("ibmmq_" + c.name + "_" + m.name), Help: &m.help, Type: &m.kind}
		for i := range things {
			if figure := m.value(&things[i]); figure != metrics.Unknown {
				family.Metric = append(family.Metric, m.series(labels[i], float64(figure)))
			}
		}
		if family.Metric == nil {
			continue
		}
		if _, err := expfmt.MetricFamilyToText(w, family); err != nil {
			return err
		}
	}
	return nil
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
