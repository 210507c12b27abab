package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func (f family) call() *link.ConnectCall {
	call := onChannel("DEV.APP.SVRCONN")
	call.Family, call.ClientID = f.id, f.clientID
	return call
}

func TestOneFamilyHoldsAClientIDUntilItsLastConnectionEnds(t *testing.T) {
	s, holder := listen(t, engine.Options{}, ""), newFamily("billing")
	first, last := holder.call(), holder.call()
	firstLink := s.client(first)
	s.client(last)
	s.client(newFamily("Billing").call())
	s.awaitShown("DISPLAY CONN(*) CLIENTID", "CLIENTID(billing)")
	s.turnsAway(newFamily("billing").call(), mq.MQRC_CONN_TAG_IN_USE, fmt.Sprintf(`connection %X (program "tester"`, first.ConnectionID[:]))
	gives(t, firstLink.Disconnect(), mq.MQRC_NONE, "")
	s.turnsAway(newFamily("billing").call(), mq.MQRC_CONN_TAG_IN_USE, fmt.Sprintf("%X", last.ConnectionID[:]))
	s.mqsc(fmt.Sprintf("STOP CONN(%X)", last.ConnectionID[16:]))
	s.client(newFamily("billing").call())
}

func TestAClientIDIsFreeAsSoonAsItsHolderHasClosed(t *testing.T) {
	s := listen(t, engine.Options{}, "")
	for i := range 200 {
		conn := s.client(newFamily("billing").call())
		if i%2 == 0 {
			gives(t, conn.Disconnect(), mq.MQRC_NONE, "")
		} else {
			conn.Abandon()
		}
	}
}

func TestAFamilyReconnectsBeforeItsBreakIsNoticed(t *testing.T) {
	s, f := listen(t, engine.Options{}, ""), newFamily("billing")
	w, before, after := wanted{name: "s", topic: "dev/t", durable: true, noLocal: true}, f.call(), f.call()
	before.Channel.Resumable = true
	jmsSession{t, s.client(before)}.consumer(w)
	s.put(topicOD("dev/t"), "kept", 0)
	after.Channel.Resume = &link.Break{Token: before.Channel.Token, CallID: 3}
	jmsSession{t, s.client(after)}.consumer(w).expect("kept")
	s.turnsAway(newFamily("billing").call(), mq.MQRC_CONN_TAG_IN_USE, fmt.Sprintf("%X", after.ConnectionID[:]))
}

func TestAClientIDThatCannotBeUsed(t *testing.T) {
	s, longest := listen(t, engine.Options{}, ""), strings.Repeat("x", link.MaxClientIDLength)
	s.client(newFamily(longest).call())
	s.turnsAway(newFamily(longest+"x").call(), mq.MQRC_CONN_TAG_NOT_USABLE, "limit is 1024")
	s.turnsAway(newFamily("\xff").call(), mq.MQRC_CONN_TAG_NOT_USABLE, "UTF-8")
	s.turnsAway(family{clientID: "id"}.call(), mq.MQRC_CONN_TAG_NOT_USABLE, "Family")
}
