package queued

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	controlQueue    = "SYSTEM.BROKER.CONTROL.QUEUE"
	defaultStream   = "SYSTEM.BROKER.DEFAULT.STREAM"
	defaultSubPoint = "SYSTEM.BROKER.DEFAULT.SUBPOINT"
	streamList      = "SYSTEM.QPUBSUB.QUEUE.NAMELIST"
	subPointList    = "SYSTEM.QPUBSUB.SUBPOINT.NAMELIST"
)

func names(c *catalog.Catalog, namelist string) []string {
	if o := c.Find(attr.ClassNamelist, namelist); o != nil {
		return o.Definition().Get(mq.MQCA_NAMES).Texts()
	}
	return nil
}

// queuesToRead returns the names of the queues that should now be read.
func queuesToRead(c *catalog.Catalog) []string {
	if c.QMgr().Int(mq.MQIA_PUBSUB_MODE) != mq.MQPSM_ENABLED {
		return nil
	}
	return slices.Concat([]string{controlQueue}, names(c, streamList))
}

// branchOf returns the topic object under which lie the topics of a command that was read from qName.
func (s *server) branchOf(qName, subPoint string) (string, mq.Result) {
	branch := qName
	if qName == controlQueue || qName == defaultStream {
		branch = defaultSubPoint
	}
	switch {
	case subPoint == "" && s.Catalog.Find(attr.ClassTopic, branch) == nil:
		return "", mq.Failf(mq.MQRCCF_UNKNOWN_STREAM, "commands on %s need a topic object named %s", qName, branch)
	case subPoint == "":
		return branch, mq.OK
	case branch != defaultSubPoint:
		return "", mq.Failf(mq.MQRCCF_INCORRECT_STREAM, "a command with a SubPoint goes to %s or %s", controlQueue, defaultStream)
	}
	for _, name := range names(s.Catalog, subPointList) {
		if o := s.Catalog.Find(attr.ClassTopic, name); o != nil && o.Definition().Text(mq.MQCA_TOPIC_STRING) == subPoint {
			return name, mq.OK
		}
	}
	return "", mq.Failf(mq.MQRCCF_SUBSCRIPTION_POINT_ERR, "no topic object in %s has the TOPICSTR %.100q", subPointList, subPoint)
}
