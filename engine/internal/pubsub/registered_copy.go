package pubsub

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/psc"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The properties that stand for a Publish command's PubTime and SeqNum.
const (
	timeProperty     = "mqpse.Pts"
	sequenceProperty = "mqpse.Seq"
)

// CommandProperties returns the properties that a Publish command gives its publication.
func CommandProperties(c *psc.Command) (properties []mq.Property) {
	if c.PubTime != "" {
		properties = append(properties, ownProperty(timeProperty, mq.MQTYPE_STRING, []byte(c.PubTime)))
	}
	if number, err := strconv.ParseInt(c.SeqNum, 10, 64); err == nil {
		properties = append(properties, ownProperty(sequenceProperty, mq.MQTYPE_INT64, binary.LittleEndian.AppendUint64(nil, uint64(number))))
	}
	return properties
}

// asCommand turns a registered subscriber's copy into a Publish command.
func (s *Subscription) asCommand(m *message.Message) {
	d := s.definition
	p := psc.Publication{SubUserData: d.Text(mq.MQCACF_SUB_USER_DATA)}
	m.Properties = slices.DeleteFunc(slices.Clone(m.Properties), func(property mq.Property) bool {
		switch property.Name {
		case topicProperty:
			p.Topic = property.Text()
		case retainedProperty:
			p.Retained = s.registration&mq.MQREGO_INFORM_IF_RETAINED != 0
		case timeProperty:
			p.PubTime = property.Text()
		case sequenceProperty:
			p.SeqNum = property.Text()
		default:
			return isOwn(property)
		}
		return true
	})
	if s.registration&namedBySubscriber != 0 {
		p.SubName = d.Name()
	}
	if branch := strings.TrimSuffix(s.Topic, d.Text(mq.MQCA_TOPIC_STRING)); branch != "" {
		p.Topic = strings.TrimPrefix(p.Topic, branch)
		if s.registration&onStream == 0 {
			p.SubPoint = strings.TrimSuffix(branch, "/")
		}
	}
	opened, _ := rfh2.Open(header.Of(&m.MD), m.Body.Data) // a damaged header is passed on as data
	opened.TakeFolders(psc.Folder)
	opened.Lead(p.Folder())
	m.SetData(opened.Bytes(&m.MD))
}

// describeRegistered gives a registered subscriber's copy its descriptor. r is nil if the subscriber's queue has gone.
func (b *Broker) describeRegistered(s *Subscription, md *mq.MD, r *route.Route) {
	md.Report, md.MsgType, md.Feedback = mq.MQRO_NONE, mq.MQMT_DATAGRAM, mq.MQFB_NONE
	md.ReplyToQ, md.ReplyToQMgr = mq.NewName(""), mq.NewName(b.env.Name)
	switch persistence := s.registration & psc.Persistence; {
	case persistence == mq.MQREGO_NON_PERSISTENT, s.temporary != nil:
		md.Persistence = mq.MQPER_NOT_PERSISTENT
	case persistence == mq.MQREGO_PERSISTENT:
		md.Persistence = mq.MQPER_PERSISTENT
	case persistence == mq.MQREGO_PERSISTENT_AS_Q && r != nil:
		md.Persistence = r.First().Definition().Int(mq.MQIA_DEF_PERSISTENCE)
	}
}
