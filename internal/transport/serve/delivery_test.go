package serve_test

import (
	"context"
	"testing"
	"time"

	"github.com/golang/mock/gomock"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/transport/dial"
	"github.com/emcue-mq/emcue/internal/transport/serve"
	"github.com/emcue-mq/emcue/internal/transport/spin"
)

// delivery reports how it is settled.
type delivery struct {
	bytes   int
	reports bool
	settled chan string
}

func (d delivery) Confirm()   { d.settled <- "confirmed" }
func (d delivery) Restore()   { d.settled <- "restored" }
func (d delivery) GiveUp()    { d.settled <- "given up" }
func (d delivery) Bytes() int { return d.bytes }

func (d delivery) HasReports() bool { return d.reports }

func (d delivery) want(t *testing.T, want string) {
	t.Helper()
	if got := receive(t, d.settled); got != want {
		t.Fatalf("the delivery was %s, want %s", got, want)
	}
}

func (d delivery) wantUnsettled(t *testing.T) {
	t.Helper()
	if len(d.settled) > 0 {
		t.Fatalf("the delivery was %s too soon", <-d.settled)
	}
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatal("nothing arrived within a minute")
	}
	return value
}

// expectDelivery answers one get with a message that is kept, and calls meanwhile before the reply.
func (e *serverEnd) expectDelivery(bytes int, meanwhile func()) delivery {
	return e.expectKept(delivery{bytes: bytes}, meanwhile)
}

func (e *serverEnd) expectKept(d delivery, meanwhile func()) delivery {
	d.settled = make(chan string, 2)
	e.Get(gomock.Any(), gomock.Any()).DoAndReturn(func(_ context.Context, call *link.GetCall) mq.Result {
		call.Keep(d)
		meanwhile()
		return mq.OK
	})
	return d
}

func getInBackground(link link.Link) <-chan mq.Result {
	return inBackground(func() mq.Result { return link.Get(context.Background(), newGet()) })
}

// loseDelivery returns once a connection has ended whose last reply, with a message, was sent and lost.
func (p *port) loseDelivery(bytes int, changes ...func(link.Link)) (delivery, *link.Break) {
	host := newLossyHost()
	conn, end := p.connectOn(host, link.ChannelCall{Resumable: true})
	for _, change := range changes {
		change(conn)
	}
	host.deaf.Store(true)
	d := end.expectDelivery(bytes, func() {})
	cut := getInBackground(conn)
	receive(p.t, host.dropped)
	conn.Abandon()
	wantReason(p.t, receive(p.t, cut), mq.MQRC_CONNECTION_BROKEN, "")
	receive(p.t, end.abandoned)
	return d, dial.AfterBreak(conn)
}

func (p *port) wantFate(broken *link.Break, want link.Fate) {
	p.t.Helper()
	if p.connectOn(dial.GoHost{}, link.ChannelCall{Resume: broken}); broken.Fate != want {
		p.t.Fatalf("got fate %d, want %d", broken.Fate, want)
	}
}

func TestOnlyAClientThatCanReconnectHasItsMessageKept(t *testing.T) {
	p := servePort(t, time.Minute)
	conn, end := p.connectOn(dial.GoHost{}, link.ChannelCall{})
	end.Get(gomock.Any(), gomock.Any()).DoAndReturn(func(_ context.Context, call *link.GetCall) mq.Result {
		if call.Keep != nil {
			t.Error("the engine was asked to keep a message that nobody will acknowledge")
		}
		return mq.OK
	})
	wantReason(t, conn.Get(t.Context(), newGet()), 0, "")

	conn, end = p.connectOn(dial.GoHost{}, link.ChannelCall{Resumable: true})
	d := end.expectDelivery(1, func() {})
	wantReason(t, conn.Get(t.Context(), newGet()), 0, "")
	d.want(t, "confirmed")
}

func TestALostMessageIsRestoredOnceHoweverOftenItsClientAsks(t *testing.T) {
	p := servePort(t, time.Minute)
	d, broken := p.loseDelivery(1)
	d.wantUnsettled(t)
	p.wantFate(broken, link.FateNotRun)
	d.want(t, "restored")
	p.wantFate(broken, link.FateNotRun)
	d.wantUnsettled(t)
}

func TestAnOlderClientsMessageIsKeptUntilItsNextCall(t *testing.T) {
	p := servePort(t, time.Minute)
	d, broken := p.loseDelivery(1, stopAcknowledging)
	p.wantFate(broken, link.FateNotRun)
	d.want(t, "restored")

	conn, end := p.connectOn(dial.GoHost{}, link.ChannelCall{Resumable: true})
	stopAcknowledging(conn)
	plain := end.expectDelivery(1, func() {})
	wantReason(t, conn.Get(t.Context(), newGet()), 0, "")
	plain.wantUnsettled(t)
	reported := end.expectKept(delivery{reports: true}, func() {})
	wantReason(t, conn.Get(t.Context(), newGet()), 0, "")
	plain.want(t, "confirmed")
	reported.want(t, "confirmed")
}

func TestAMessageIsRestoredAtOnceIfItsClientGoesBeforeTheReply(t *testing.T) {
	p := servePort(t, time.Minute)
	conn, end := p.connectOn(dial.GoHost{}, link.ChannelCall{Resumable: true})
	d := end.expectDelivery(1, func() {
		conn.Abandon()
		for deadline := time.Now().Add(time.Minute); !end.peer.Load().Gone() && time.Now().Before(deadline); {
			spin.YieldThread()
		}
	})
	wantReason(t, conn.Get(t.Context(), newGet()), mq.MQRC_CONNECTION_BROKEN, "")
	d.want(t, "restored")
	p.wantFate(dial.AfterBreak(conn), link.FateNotRun)
}

func TestAnOrderlyEndWaitsForTheLastAcknowledgement(t *testing.T) {
	conn, end := servePort(t, time.Minute).connectOn(dial.GoHost{}, link.ChannelCall{Resumable: true})
	d := end.expectDelivery(1, func() { end.peer.Load().Notify(link.NoticeEnded) })
	wantReason(t, conn.Get(t.Context(), newGet()), 0, "")
	d.want(t, "confirmed")
}

func TestAMessageIsGivenUpWhenItsConnectionIsForgotten(t *testing.T) {
	t.Run("in time", func(t *testing.T) {
		serve.RememberFor(t, time.Millisecond)
		d, _ := servePort(t, time.Minute).loseDelivery(1)
		d.want(t, "given up")
	})
	t.Run("with its engine", func(t *testing.T) {
		p := servePort(t, time.Minute)
		d, _ := p.loseDelivery(1)
		testkit.Must(t, p.server.Close())
		serve.Forget(p.engine)
		d.want(t, "given up")
	})
	t.Run("for room, unless it is the only one", func(t *testing.T) {
		t.Setenv("EMCUE_MEMORY_LIMIT", "64M")
		p := servePort(t, time.Minute)
		first, firstBreak := p.loseDelivery(10 << 20)
		receive(t, serve.Ended(firstBreak))
		second, secondBreak := p.loseDelivery(20 << 20)
		first.want(t, "given up")
		p.wantFate(secondBreak, link.FateNotRun)
		second.want(t, "restored")
		p.wantFate(firstBreak, link.FateUnknown)
	})
}

func TestARestoredMessageTakesNoRoomFromOneThatIsKept(t *testing.T) {
	const overHalfOfTheRoom = 100 << 20
	p := servePort(t, time.Minute)
	kept, keptBreak := p.loseDelivery(1)
	for range 2 {
		restored, broken := p.loseDelivery(overHalfOfTheRoom)
		p.wantFate(broken, link.FateNotRun)
		restored.want(t, "restored")
	}
	p.wantFate(keptBreak, link.FateNotRun)
	kept.want(t, "restored")
}

// stopAcknowledging makes a link behave as one from a release without acknowledgements.
func stopAcknowledging(link link.Link) { link.(*dial.Link).Agreed = 0 }
