package route_test

import (
	"slices"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// roundRobin says that its hosts have every queue but REPORTS, and chooses each destination in turn.
type roundRobin struct {
	hosts   []string
	choices int
}

func (*roundRobin) Knows(string) bool   { return false }
func (*roundRobin) Running(string) bool { return true }

func (w *roundRobin) Hosts(qName string) []string {
	if qName == "REPORTS" {
		return nil
	}
	return w.hosts
}

func (w *roundRobin) Choose(destinations []*route.Route, _ *message.Message) *route.Route {
	w.choices++
	return destinations[(w.choices-1)%len(destinations)]
}

// The queue managers B and C are reached by transmission queues of their names.
const objects = `DEFINE QLOCAL(WORK)
DEFINE QLOCAL(REPORTS)
DEFINE QLOCAL(B) USAGE(XMITQ)
DEFINE QLOCAL(C) USAGE(XMITQ)`

func newRouter(q *enginetest.QMgr, members route.Members) *route.Router {
	return route.New(q.Env, q.Catalog, q.Manager, members, func(*message.Identity, string) mq.Result { return mq.OK })
}

func TestEachPutChoosesADestination(t *testing.T) {
	for name, c := range map[string]struct {
		qmgrName, qName string
		hosts           []string
		choices         int
		// depths are those of WORK, B, C and REPORTS after six puts.
		depths []int
	}{
		"here and elsewhere":      {"", "WORK", []string{"B", "C"}, 6, []int{2, 2, 2, 2}},
		"only elsewhere":          {"", "FAR", []string{"B", "C"}, 6, []int{0, 3, 3, 0}},
		"only here":               {"", "WORK", nil, 0, []int{6, 0, 0, 6}},
		"a host with no way":      {"", "WORK", []string{"NOWHERE", "C"}, 6, []int{3, 0, 3, 3}},
		"a queue manager by name": {"B", "WORK", []string{"B", "C"}, 0, []int{0, 6, 0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			q, workload := enginetest.Start(t, objects), &roundRobin{hosts: c.hosts}
			router := newRouter(q, workload)
			r, result := router.Resolve(c.qmgrName, c.qName)
			if result.Failed() {
				t.Fatal(result)
			}
			unit := q.Env.Journal.Immediate()
			for range 6 {
				e := router.Generate(mq.MQMT_DATAGRAM)
				e.Sender, e.MD.Report, e.MD.ReplyToQ = &message.Identity{}, mq.MQRO_COA, mq.NewName("REPORTS")
				e.SetData([]byte("work"))
				if r.DeliverAndReport(unit, e).Failed() || unit.Commit().Failed() {
					t.Fatal("the put failed")
				}
			}
			var depths []int
			for _, name := range []string{"WORK", "B", "C", "REPORTS"} {
				depths = append(depths, q.Catalog.Find(attr.ClassQueue, name).Queue.Status().Depth)
			}
			if !slices.Equal(depths, c.depths) || workload.choices != c.choices {
				t.Errorf("depths %v after %d choices, want %v after %d", depths, workload.choices, c.depths, c.choices)
			}
			for _, e := range q.Catalog.Find(attr.ClassQueue, "C").Queue.TakeAll() {
				unit.Got(e)
				if _, data, found := header.Transmitted(&e.MD, e.Body.Data); !found || string(data) != "work" {
					t.Errorf("a message for C is %q, want one behind a transmission header", e.Body.Data)
				}
			}
			unit.Commit()
			r.Release()
			q.MQSC("DELETE QLOCAL(WORK) PURGE\nDELETE QLOCAL(B) PURGE\nDELETE QLOCAL(C)") // which fails if one is still held
		})
	}
}

func TestANameWithNoDestinationIsUnknown(t *testing.T) {
	router := newRouter(enginetest.Start(t, objects), &roundRobin{hosts: []string{"NOWHERE"}})
	if _, result := router.Resolve("", "FAR"); result.Reason != mq.MQRC_UNKNOWN_OBJECT_NAME {
		t.Errorf("got %+v, want an unknown name", result)
	}
}
