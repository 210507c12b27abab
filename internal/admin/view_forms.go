package admin

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The commands whose reports the console draws.
const (
	CodeDepths = 100_400 + iota
	CodeTopicNode
)

func viewForms() []*Form {
	topic := &attr.Definition{ID: mq.MQCA_TOPIC_STRING, Keyword: "TOPICSTR", Type: attr.String, Width: mq.MaxVarStringLength, Varying: true}
	return []*Form{
		{Verb: "EMCUE", Object: "DEPTHS", Code: CodeDepths},
		{Verb: "EMCUE", Object: "NODE", Code: CodeTopicNode, Options: []*attr.Definition{topic}},
	}
}
