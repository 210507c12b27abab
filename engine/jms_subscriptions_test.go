package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/mqi"
)

func TestEachSharedPublicationGoesToOneConsumer(t *testing.T) {
	for _, durable := range []bool{false, true} {
		t.Run(fmt.Sprint("durable=", durable), func(t *testing.T) {
			r, w := start(t, nil, ""), wanted{name: "s", topic: "t", shared: true, durable: durable}
			one, other := r.session(newFamily("")), r.session(newFamily(""))
			first, second, third := one.consumer(w), other.consumer(w), other.consumer(w)
			one.publish("t", "a b c d", 0)
			if got := first.receive(mq.MQGMO_SYNCPOINT) + second.receive(0) + third.receive(0); got != "abc" {
				t.Errorf("the consumers got %q", got)
			}
			first.Abandon() // which made the subscription, and has not committed
			second.close()
			other.publish("t", "e", 0)
			third.expect("a d e")
			other.publish("t", "f", 0)
			third.close()
			other.publish("t", "g", 0)
			other.consumer(w).expect(map[bool]string{true: "f g"}[durable])
		})
	}
}

func TestTheNamesOfJMSSubscriptions(t *testing.T) {
	r := start(t, nil, "")
	none, a, ab := r.session(newFamily("")), r.session(newFamily("a")), r.session(newFamily(`a:b`))
	consumers := map[string]consumer{
		"JMS:QM::b:c":             none.consumer(wanted{name: "b:c", topic: "t", shared: true, durable: true}),
		"JMS:QM:a:b:c":            a.consumer(wanted{name: "b:c", topic: "t", durable: true}),
		`JMS:QM:a\:b:c`:           ab.consumer(wanted{name: "c", topic: "t", durable: true}),
		"JMS.NONDURABLE:QM::b:c":  none.consumer(wanted{name: "b:c", topic: "t", shared: true}),
		"JMS.NONDURABLE:QM:a:b:c": a.consumer(wanted{name: "b:c", topic: "t", shared: true}),
	}
	a.publish("t", "x", 0)
	for name, c := range consumers {
		c.expect("x")
		r.mqsc(fmt.Sprintf("DISPLAY SUB('%s')", strings.Replace(name, "QM", r.qmgr.Name(), 1)))
	}
	none.refusesConsumer(wanted{name: "d", topic: "t", durable: true}, mq.MQRC_SUB_NAME_ERROR, "needs a client id")
	a.refusesConsumer(wanted{name: strings.Repeat("n", mq.MaxVarStringLength), topic: "t", shared: true}, mq.MQRC_SUB_NAME_ERROR, "limit")
}

func TestAChangeReplacesOnlyASubscriptionWithNoConsumer(t *testing.T) {
	for name, c := range map[string]struct{ before, after wanted }{
		"topic":           {wanted{topic: "t"}, wanted{topic: "#"}},
		"selector":        {wanted{topic: "t"}, wanted{topic: "t", selector: "n IS NULL"}},
		"no selector":     {wanted{topic: "t", selector: "n IS NULL"}, wanted{topic: "t"}},
		"noLocal":         {wanted{topic: "t", noLocal: true}, wanted{topic: "t"}},
		"shared topic":    {wanted{topic: "t", shared: true}, wanted{topic: "#", shared: true}},
		"shared selector": {wanted{topic: "t", shared: true}, wanted{topic: "t", selector: "n IS NULL", shared: true}},
	} {
		t.Run(name, func(t *testing.T) {
			c.before.name, c.before.durable, c.after.name, c.after.durable = "s", true, "s", true
			r := start(t, nil, "")
			s, publisher := r.session(newFamily("id")), r.session(newFamily(""))
			active := s.consumer(c.before)
			publisher.publish("t", "kept dropped", 0)
			s.refusesConsumer(c.after, mq.MQRC_SUBSCRIPTION_IN_USE, "cannot be replaced")
			active.close()

			unreadable := c.after
			unreadable.selector = "n =="
			s.refusesConsumer(unreadable, mq.MQRC_SELECTOR_SYNTAX_ERROR, "not valid")
			active = s.consumer(c.before)
			if got := active.receive(0); got != "kept" {
				t.Errorf("after two refusals it held %q", got)
			}
			active.close()

			replaced := s.consumer(c.after)
			publisher.publish("t", "new", 0)
			replaced.expect("new")
			if queues := strings.Count(r.mqsc("DISPLAY QLOCAL(SYSTEM.MANAGED.DURABLE.*)"), "QUEUE("); queues != 1 {
				t.Errorf("there are %d managed queues", queues)
			}
		})
	}
}

func TestWhatJMSSubscriptionsRefuse(t *testing.T) {
	r := start(t, nil, "")
	s := r.session(newFamily("id"))
	unshared, shared := wanted{name: "u", topic: "t", durable: true}, wanted{name: "s", topic: "t", durable: true, shared: true}
	consumers := []consumer{s.consumer(unshared), s.consumer(shared), s.consumer(shared), s.consumer(wanted{name: "n", topic: "t", shared: true})}
	s.refusesConsumer(unshared, mq.MQRC_SUBSCRIPTION_IN_USE, "is open")
	s.refusesConsumer(wanted{name: "n", topic: "other", shared: true}, mq.MQRC_SUBSCRIPTION_IN_USE, "has a consumer")
	gives(t, s.unsubscribe("u"), mq.MQRC_SUBSCRIPTION_IN_USE, "cannot be removed")
	gives(t, s.unsubscribe("s"), mq.MQRC_SUBSCRIPTION_IN_USE, "cannot be removed")
	gives(t, s.unsubscribe("n"), mq.MQRC_NO_SUBSCRIPTION, "client id")
	gives(t, s.Close(&link.CloseCall{Handle: consumers[1].Subscription, Options: mq.MQCO_REMOVE_SUB}), mq.MQRC_SUBSCRIPTION_IN_USE, "other consumers")
	for _, c := range consumers {
		c.close()
	}
	s.refusesConsumer(wanted{name: "u", topic: "t", durable: true, shared: true}, mq.MQRC_SUB_ALREADY_EXISTS, "an unshared")
	s.refusesConsumer(wanted{name: "s", topic: "other", durable: true}, mq.MQRC_SUB_ALREADY_EXISTS, "a shared")
	gives(t, r.session(newFamily("another")).unsubscribe("s"), mq.MQRC_NO_SUBSCRIPTION, "")

	for why, w := range map[string]wanted{
		"need a JMSName": {topic: "t", shared: true}, "cannot have NoLocal": {name: "x", topic: "t", shared: true, noLocal: true}, "or both": {name: "x", topic: "t"},
	} {
		s.refusesConsumer(w, mq.MQRC_OPTIONS_ERROR, why)
	}
	r.session(family{}).refusesConsumer(wanted{topic: "t", noLocal: true}, mq.MQRC_OPTIONS_ERROR, "Family")
	call := &link.SubscribeCall{SD: shared.sd()}
	call.SD.Options |= mq.MQSO_ALTER
	gives(t, s.Subscribe(call), mq.MQRC_OPTIONS_ERROR, "neither")
	call.SD.SubName.Text = "s"
	gives(t, s.Subscribe(call), mq.MQRC_OPTIONS_ERROR, "leave SubName empty")

	s.publish("t", "dropped", 0)
	for _, w := range []wanted{unshared, shared} {
		gives(t, s.unsubscribe(w.name), mq.MQRC_NONE, "")
		w.shared = !w.shared
		s.consumer(w).expect("")
	}
}

func TestConsumersThatComeAndGoTogetherShareOneSubscription(t *testing.T) {
	r := start(t, nil, "")
	var clients sync.WaitGroup
	for i := range 8 {
		s := r.session(newFamily(""))
		clients.Go(func() {
			for range 100 {
				w := wanted{name: "s", topic: fmt.Sprint("t", i/2%2), shared: true, durable: i%2 == 0}
				c, result := s.tryConsumer(w)
				if !result.Failed() && c.SD.ResObjectString.Text == w.topic {
					c.close()
				} else if result.Reason != mq.MQRC_SUBSCRIPTION_IN_USE {
					t.Errorf("%+v gave %+v on %q", w, result, c.SD.ResObjectString.Text)
				}
			}
		})
	}
	clients.Wait()
	if shown := r.mqsc("DISPLAY SUB(JMS*) DURABLE"); strings.Count(shown, "DURABLE(YES)") != 1 || strings.Contains(shown, "DURABLE(NO)") {
		t.Errorf("what is left is\n%s", shown)
	}
	if shown := r.mqsc("DISPLAY QLOCAL(SYSTEM.MANAGED.*)"); strings.Count(shown, "QUEUE(") != 1 {
		t.Errorf("what is left is\n%s", shown)
	}
}

func TestOnlyJMSUsesASharedSubscription(t *testing.T) {
	r, w := start(t, nil, "DEFINE QLOCAL(Q)"), wanted{name: "s", topic: "t", shared: true, durable: true}
	one, other := r.session(newFamily("")), r.session(newFamily(""))
	first, second := one.consumer(w), other.consumer(w)
	name := first.SD.SubName.Text
	if shown := r.mqsc("DISPLAY CONN(*) TYPE(HANDLE) SUBNAME"); strings.Count(shown, "SUBNAME("+name+")") != 2 {
		t.Errorf("DISPLAY CONN shows\n%s", shown)
	}
	first.close()
	const nobody = "ACTCONN(000000000000000000000000000000000000000000000000)"
	if shown := r.mqsc("DISPLAY SBSTATUS('" + name + "') ACTCONN"); strings.Contains(shown, nobody) {
		t.Errorf("with a consumer, DISPLAY SBSTATUS shows\n%s", shown)
	}
	r.refuses("DELETE SUB('"+name+"')", "has the subscription open")
	second.close()
	if shown := r.mqsc("DISPLAY SBSTATUS('" + name + "') ACTCONN"); !strings.Contains(shown, nobody) {
		t.Errorf("with no consumer, DISPLAY SBSTATUS shows\n%s", shown)
	}
	for _, action := range []int32{mqi.MQSO_RESUME, mqi.MQSO_ALTER} {
		sd := mqi.NewMQSD()
		sd.SubName, sd.Options = name, action|mqi.MQSO_MANAGED|mqi.MQSO_DURABLE
		if _, err := r.conn.Sub(sd, new(mqi.MQObject)); !errors.Is(err, mqi.Reason(mqi.MQRC_INVALID_SUBSCRIPTION)) {
			t.Errorf("MQSUB with %#x gave %v", action, err)
		}
	}
	if shown := r.mqsc("ALTER SUB('" + name + "') DEST(Q) VARUSER(ANY)\nDISPLAY SUB('" + name + "') SUBTYPE"); !strings.Contains(shown, "SUBTYPE(API)") {
		t.Errorf("after ALTER SUB, it is\n%s", shown)
	}
	one.publish("t", "a", 0)
	one.consumer(w)
	other.consumer(w).expect("a")
}

func TestADurableConsumerResumesWhatAnAdministratorDefined(t *testing.T) {
	r := start(t, nil, "DEFINE QLOCAL(Q)")
	r.mqsc("DEFINE SUB('JMS:" + r.qmgr.Name() + ":id:s') TOPICSTR('t') DEST(Q)")
	s := r.session(newFamily("id"))
	s.publish("t", "early", 0)
	s.consumer(wanted{name: "s", topic: "t", durable: true}).expect("early")
}

func TestNoLocal(t *testing.T) {
	r, own := start(t, nil, ""), newFamily("id")
	s, sibling, stranger := r.session(own), r.session(own), r.session(newFamily("other"))
	sibling.publish("t/own", "retained-own", mq.MQPMO_RETAIN)
	stranger.publish("t/other", "retained", mq.MQPMO_RETAIN)
	passing, lasting := wanted{topic: "t/#", noLocal: true}, wanted{name: "s", topic: "t/#", noLocal: true, durable: true}
	consumers := []consumer{s.consumer(passing), s.consumer(lasting)}
	everything := s.consumer(wanted{topic: "t"})
	s.publish("t", "own", 0)
	sibling.publish("t", "sibling", mq.MQPMO_SYNCPOINT)
	gives(t, sibling.Commit(), mq.MQRC_NONE, "")
	stranger.publish("t", "stranger", 0)
	r.put(topicOD("t"), "mqi", 0)
	for _, c := range consumers {
		c.expect("retained stranger mqi")
	}
	everything.expect("own sibling stranger mqi")

	gives(t, s.Disconnect(), mq.MQRC_NONE, "")
	gives(t, sibling.Disconnect(), mq.MQRC_NONE, "")
	successor := r.session(newFamily("id"))
	successor.publish("t", "successor", 0)
	stranger.publish("t", "meanwhile", 0)
	successor.consumer(lasting).expect("meanwhile")
	successor.consumer(passing).expect("retained retained-own")
}

func TestJMSAndTheMQIDifferOnSelectorsThatAreAlwaysFalse(t *testing.T) {
	r := start(t, nil, "DEFINE QLOCAL(Q)")
	for selector, want := range map[string]struct{ mqi, open, subscribe int32 }{
		"1 = 2":    {mqi: mq.MQRC_SELECTOR_ALWAYS_FALSE},
		"TRUE = 0": {mq.MQRC_SELECTOR_ALWAYS_FALSE, mq.MQRC_SELECTOR_SYNTAX_ERROR, mq.MQRC_SELECTOR_SYNTAX_ERROR},
	} {
		call := &link.OpenCall{OD: mq.OD{ObjectType: mq.MQOT_Q, ObjectName: "Q"}, Options: mq.MQOO_INPUT_SHARED}
		call.OD.SelectionString.Text = selector
		plain, jms := r.session(family{}), r.session(newFamily(""))
		gives(t, plain.Open(call), want.mqi, "")
		gives(t, jms.Open(call), want.open, "")
		plain.refusesConsumer(wanted{topic: "t", selector: selector}, want.mqi, "")
		c, result := jms.tryConsumer(wanted{topic: "t", selector: selector})
		if gives(t, result, want.subscribe, ""); !result.Failed() {
			jms.publish("t", "a", 0)
			c.expect("")
		}
	}
}

func TestASharedSubscriptionIsSharedWhateverItsModelQueueSays(t *testing.T) {
	r := start(t, nil, "ALTER QMODEL(SYSTEM.DURABLE.MODEL.QUEUE) NOSHARE\nALTER QMODEL(SYSTEM.NDURABLE.MODEL.QUEUE) NOSHARE")
	for _, durable := range []bool{false, true} {
		w, s := wanted{name: "workers", topic: "jobs", shared: true, durable: durable}, r.session(newFamily(""))
		first, second := s.consumer(w), r.session(newFamily("")).consumer(w)
		s.publish("jobs", "a b", 0)
		second.expect("a b")
		first.expect("")
	}
}
