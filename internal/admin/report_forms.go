package admin

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The commands that answer with a type of package report.
const (
	CodeWhy = 100_010 + iota
	CodeTopics
	CodeSubs
	CodeAudit
)

func reportForms() []*Form {
	text := func(id int32, keyword string, width int) *attr.Definition {
		return &attr.Definition{ID: id, Keyword: keyword, Type: attr.String, Width: width, Varying: true}
	}
	user := text(mq.MQCACF_ENTITY_NAME, "USER", mq.MQ_ENTITY_NAME_LENGTH)
	return []*Form{
		{Verb: "EMCUE", Object: "WHY", Code: CodeWhy, Options: []*attr.Definition{
			user, text(mq.MQCACF_OBJECT_NAME, "TARGET", mq.MaxVarStringLength),
			choice(mq.MQIACF_ACTION, "ACTION", attr.Word{Text: "SUB", Value: mq.MQAUTH_SUBSCRIBE}, attr.Word{Text: "PUB", Value: mq.MQAUTH_PUBLISH},
				attr.Word{Text: "PUT", Value: mq.MQAUTH_OUTPUT}, attr.Word{Text: "GET", Value: mq.MQAUTH_INPUT}),
			text(mq.MQCACH_CHANNEL_NAME, "CHANNEL", mq.MQ_CHANNEL_NAME_LENGTH), attr.UserMap.Keyword("ADDRESS"),
			attr.SSLPeerMap.Keyword("SSLPEER"), attr.SSLPeerMap.Keyword("SSLCERTI"), choice(mq.MQCACH_PASSWORD, "PASSWORD", no, yes),
		}},
		{Verb: "EMCUE", Object: "TOPICS", Code: CodeTopics, Options: []*attr.Definition{user, text(mq.MQCA_TOPIC_STRING, "BRANCH", mq.MaxVarStringLength)}},
		{Verb: "EMCUE", Object: "SUBS", Code: CodeSubs},
		{Verb: "EMCUE", Object: "AUDIT", Code: CodeAudit},
	}
}
