package admin

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The commands whose reports the console draws.
const (
	CodeDepths = 100_400 + iota
	CodeTopicNode
	CodeShow
)

func viewForms() []*Form {
	const longestDisplay = 64 << 10
	text := func(id int32, keyword string, width int) []*attr.Definition {
		return []*attr.Definition{{ID: id, Keyword: keyword, Type: attr.String, Width: width, Varying: true}}
	}
	return []*Form{
		{Verb: "EMCUE", Object: "DEPTHS", Code: CodeDepths},
		{Verb: "EMCUE", Object: "NODE", Code: CodeTopicNode, Options: text(mq.MQCA_TOPIC_STRING, "TOPICSTR", mq.MaxVarStringLength)},
		{Verb: "EMCUE", Object: "SHOW", Code: CodeShow, Options: text(mq.MQCACF_ESCAPE_TEXT, "COMMAND", longestDisplay)},
	}
}
