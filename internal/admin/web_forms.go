package admin

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The commands behind /metrics and the REST API's MQSC.
const (
	CodeMetrics = 100_500 + iota
	CodeRun
)

func webForms() []*Form {
	const longestCommand = 128 << 10
	command := &attr.Definition{ID: mq.MQCACF_ESCAPE_TEXT, Keyword: "COMMAND", Type: attr.String, Width: longestCommand, Varying: true}
	return []*Form{
		{Verb: "EMCUE", Object: "METRICS", Code: CodeMetrics, Options: []*attr.Definition{genericName(mq.MQCA_Q_NAME, "QUEUES")}},
		{Verb: "EMCUE", Object: "RUN", Code: CodeRun, Options: []*attr.Definition{command, choice(mq.MQIACF_MODE, "JSON", no, yes)}},
	}
}
