package pubsub_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// forwarder shares one branch of the topic tree, and notes what it is given.
type forwarder struct {
	branch  string
	refusal mq.Result
	sent    []string
}

func (f *forwarder) SharedIn(text string) string {
	if topic.Within(text, f.branch) {
		return f.branch
	}
	return ""
}

func (f *forwarder) To(peer string) (pubsub.Forward, string) {
	return func(_ *uow.Unit, m *message.Message, scope message.Scope) mq.Result {
		f.sent = append(f.sent, sent(peer, pubsub.TopicOf(m), scope))
		return f.refusal
	}, "XMITQ"
}

func sent(peer, text string, scope message.Scope) string {
	return fmt.Sprint(peer, " ", text, " ", scope)
}

func (f *forwarder) want(t *testing.T, want ...string) {
	t.Helper()
	slices.Sort(f.sent)
	if !slices.Equal(f.sent, want) {
		t.Errorf("the forwarder of %s was given %q, want %q", f.branch, f.sent, want)
	}
	f.sent = nil
}

type rig struct {
	*enginetest.QMgr
	t           *testing.T
	broker      *pubsub.Broker
	news, sport *forwarder
}

func newRig(t *testing.T, mqsc string) *rig {
	r := &rig{QMgr: enginetest.Start(t, mqsc), t: t, news: &forwarder{branch: "news"}, sport: &forwarder{branch: "news/sport"}}
	r.broker = pubsub.New(r.Env, r.Catalog, r.Router, func(*pubsub.Subscription, bool) {}, r.news, r.sport)
	return r
}

func (r *rig) setInterests(via *forwarder, peer string, topics ...string) {
	r.t.Helper()
	var interests []pubsub.Interest
	for _, text := range topics {
		interests = append(interests, pubsub.Interest{Topic: text})
	}
	if result := r.broker.SetProxies(via, peer, interests, func(*store.Batch) {}); result.Failed() {
		r.t.Fatal(result)
	}
}

func (r *rig) publish(text string, options, wantReason int32) {
	r.t.Helper()
	m := &message.Message{MD: mq.DefaultMD(), Body: &message.Body{}, Sender: &message.Identity{}}
	m.MD.Persistence = mq.MQPER_NOT_PERSISTENT
	result := r.broker.OwnPublisher(text).Publish(r.Env.Journal.Immediate(), m, &mq.PMO{Options: options, PubLevel: pubsub.MaxLevel})
	if result.Reason != wantReason {
		r.t.Fatalf("publishing on %s gave %+v, want reason %d", text, result, wantReason)
	}
}

func TestEachForwarderCarriesItsOwnTopicsOnceToEachPeer(t *testing.T) {
	r := newRig(t, "DEFINE TOPIC(LOCAL) TOPICSTR('news/sport/local') PUBSCOPE(QMGR)")
	r.setInterests(r.news, "A", "#", "news/#")
	r.setInterests(r.news, "B", "news/sport")
	r.setInterests(r.sport, "A", "#")
	const plain = message.OutboundPublication

	r.publish("news/sport", 0, mq.MQRC_NONE)
	r.publish("news/weather", 0, mq.MQRC_NONE)
	r.news.want(t, sent("A", "news/sport", plain), sent("A", "news/weather", plain), sent("B", "news/sport", plain))
	r.sport.want(t, sent("A", "news/sport", plain))

	r.publish("prices", 0, mq.MQRC_NONE)
	r.publish("news/sport/local", 0, mq.MQRC_NONE)
	r.publish("news/sport", mq.MQPMO_SCOPE_QMGR, mq.MQRC_NONE)
	r.news.want(t)
	r.sport.want(t)

	r.setInterests(r.news, "A")
	r.publish("news/sport/golf", mq.MQPMO_RETAIN, mq.MQRC_NONE)
	r.news.want(t)
	r.sport.want(t, sent("A", "news/sport/golf", message.OutboundRetained))
}

func TestANewInterestCatchesUpThroughItsOwnForwarder(t *testing.T) {
	r := newRig(t, "")
	r.publish("news/sport", mq.MQPMO_RETAIN, mq.MQRC_NONE)
	r.publish("news/weather", mq.MQPMO_RETAIN, mq.MQRC_NONE)
	r.publish("news/sport/private", mq.MQPMO_RETAIN|mq.MQPMO_SCOPE_QMGR, mq.MQRC_NONE)
	r.setInterests(r.sport, "A", "#")
	r.sport.want(t, sent("A", "news/sport", message.OutboundCatchUp))
	r.news.want(t)
}

func TestAForwardersRefusalFollowsTheDeliveryPolicy(t *testing.T) {
	r := newRig(t, "DEFINE TOPIC(MUST) TOPICSTR('news/must') NPMSGDLV(ALL)\nDEFINE TOPIC(MAY) TOPICSTR('news/may') NPMSGDLV(ALLAVAIL)")
	r.setInterests(r.news, "A", "#")
	r.news.refusal = mq.Fail(mq.MQRC_Q_FULL, "full")
	r.publish("news/must", 0, mq.MQRC_PUBLICATION_FAILURE)
	r.publish("news/may", 0, mq.MQRC_NONE)
	r.news.want(t, sent("A", "news/may", message.OutboundPublication), sent("A", "news/must", message.OutboundPublication))
}
