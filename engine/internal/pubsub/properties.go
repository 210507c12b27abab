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

// The properties that the queue manager adds to a publication's copies.
const (
	ownFolder        = "mqps."
	topicProperty    = ownFolder + "Top"
	retainedProperty = ownFolder + "Ret"
	userDataProperty = ownFolder + "Sud"
	optionsProperty  = ownFolder + "Pub"
	levelProperty    = ownFolder + "Pbl"
)

func ownProperty(name string, kind int32, value []byte) mq.Property {
	return mq.Property{Name: name, Type: kind, Value: value, Support: mq.MQPD_SUPPORT_OPTIONAL, CopyOptions: mq.MQCOPY_DEFAULT}
}

func topicProperties(text string) []mq.Property {
	return []mq.Property{ownProperty(topicProperty, mq.MQTYPE_STRING, []byte(text))}
}

var isRetained = ownProperty(retainedProperty, mq.MQTYPE_BOOLEAN, []byte{1, 0, 0, 0})

func isOwn(p mq.Property) bool { return strings.HasPrefix(p.Name, ownFolder) }

// notPublished reports whether a publisher's property is kept from subscribers: it says so, or it described an earlier copy.
func notPublished(p mq.Property) bool {
	switch p.Name {
	case retainedProperty, userDataProperty, optionsProperty, levelProperty, trailProperty:
		return true
	}
	return !p.CopiedFor(mq.MQCOPY_PUBLISH)
}

// liftFolders moves out of m's MQRFH2 the folders that subscribers must not get as they are, so that one rule serves both forms.
func liftFolders(m *message.Message) {
	if !header.Starts(&m.MD.Format) {
		return
	}
	opened, _ := rfh2.Open(header.Of(&m.MD), m.Body.Data) // what cannot be read is passed on as data
	inHeaders, _ := opened.Properties()
	chosen := map[string]bool{}
	for _, p := range inHeaders {
		if isOwn(p) || notPublished(p) {
			folder, _, _ := strings.Cut(p.Name, ".")
			chosen[folder] = true
		}
	}
	if len(chosen) > 0 {
		m.Properties = mq.MergeProperties(opened.Take(func(folder string) bool { return chosen[folder] }), m.Properties...)
		m.Body = &message.Body{Data: opened.Bytes(&m.MD)}
	}
}

// takePublishersProperties leaves m with those that subscribers get. It returns the options to publish with:
// an intercepted copy that is forwarded goes on below its interceptor.
func takePublishersProperties(m *message.Message, pmo *mq.PMO) *mq.PMO {
	liftFolders(m)
	if i := slices.IndexFunc(m.Properties, func(p mq.Property) bool { return p.Name == levelProperty }); i >= 0 && pmo.Action == mq.MQACTP_FORWARD {
		pmo = new(*pmo)
		pmo.PubLevel = int32(max(0, min(int64(pmo.PubLevel), m.Properties[i].Int())))
	}
	if slices.ContainsFunc(m.Properties, notPublished) {
		m.Properties = slices.DeleteFunc(slices.Clone(m.Properties), notPublished)
	}
	return pmo
}

// interceptorProperties are what a subscriber at a level above 1 needs in order to publish its copy again.
func interceptorProperties(putOptions, level int32) []mq.Property {
	number := func(name string, n int32) mq.Property {
		return ownProperty(name, mq.MQTYPE_INT32, binary.LittleEndian.AppendUint32(nil, uint32(n)))
	}
	return []mq.Property{number(optionsProperty, putOptions), number(levelProperty, level-1)}
}

// addProperties gives a copy the subscription's user data, and its own properties in the form that PSPROP asks for.
func (s *Subscription) addProperties(m *message.Message) {
	if data := s.definition.Text(mq.MQCACF_SUB_USER_DATA); data != "" {
		m.Properties = mq.MergeProperties(m.Properties, ownProperty(userDataProperty, mq.MQTYPE_STRING, []byte(data)))
	}
	form := s.definition.Int(mq.MQIACF_PUBSUB_PROPERTIES)
	if form == mq.MQPSPROP_MSGPROP {
		return
	}
	if form == mq.MQPSPROP_RFH2 && s.registration != 0 {
		s.asCommand(m)
		return
	}
	text := m.Properties[slices.IndexFunc(m.Properties, func(p mq.Property) bool { return p.Name == topicProperty })].Text()
	m.Properties = slices.DeleteFunc(slices.Clone(m.Properties), isOwn)
	chain := header.Chain{Description: header.Of(&m.MD), Rest: m.Body.Data}
	switch form {
	case mq.MQPSPROP_NONE:
		return
	case mq.MQPSPROP_RFH2:
		chain.Headers = append(chain.Headers, rfh2.Build((&psc.Publication{Topic: text}).Folder()))
	default:
		if chain.Is(mq.MQFMT_PCF) || chain.Is(mq.MQFMT_ADMIN) || chain.Is(mq.MQFMT_EVENT) {
			return
		}
		chain.Headers = append(chain.Headers, header.RFH1(`MQPSCommand Publish MQPSTopic "`+strings.ReplaceAll(text, `"`, `""`)+`"`))
	}
	description, data := chain.Join()
	description.Apply(&m.MD)
	m.SetData(data)
}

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
	p := psc.Publication{SubName: s.subName(), SubUserData: d.Text(mq.MQCACF_SUB_USER_DATA)}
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
	p.Topic, p.SubPoint = strings.TrimPrefix(p.Topic, s.branch()), s.subPoint()
	opened, _ := rfh2.Open(header.Of(&m.MD), m.Body.Data) // a damaged header is passed on as data
	opened.TakeFolders(psc.Folder)
	opened.Lead(p.Folder())
	m.SetData(opened.Bytes(&m.MD))
}

// branch is the part of the topic that comes from the subscription's topic object, with its slash.
func (s *Subscription) branch() string {
	return strings.TrimSuffix(s.Topic, s.definition.Text(mq.MQCA_TOPIC_STRING))
}

func (s *Subscription) subPoint() string {
	if s.registration&onStream != 0 {
		return ""
	}
	return strings.TrimSuffix(s.branch(), "/")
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
