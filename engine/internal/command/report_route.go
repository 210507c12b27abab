package command

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/arrival"
	"github.com/emcue-mq/emcue/engine/internal/cluster"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/route/workload"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file follows a queue's name for emcue route. The router and the broker decide each step, and this only words them.

func reportRoute(r *request) (any, mq.Result) {
	var q report.RouteQuestion
	if err := json.Unmarshal([]byte(r.Options["QUESTION"].Text()), &q); err != nil {
		return nil, mq.Failf(mq.MQRCCF_PARM_SYNTAX_ERROR, "QUESTION must be JSON, as emcue route writes it: %v", err)
	}
	if (q.Queue == "") == (q.Topic == "") || q.Message.Length < 0 || q.Message.Length > mq.MaxMessageLength {
		return nil, mq.Failf(mq.MQRCCF_PARM_SYNTAX_ERROR, "a question needs a queue or a topic, and a length from 0 to %d", mq.MaxMessageLength)
	}
	j := journey{manager: r.manager, question: q, body: &message.Body{Data: make([]byte, q.Message.Length)}}
	answer := report.Route{QueueManager: r.manager.Name()}
	switch {
	case q.From != nil:
		answer.Way = j.arrive()
	case q.Topic != "":
		answer.Way = j.publish(q.Topic)
	default:
		answer.Way = j.put(q.QMgr, q.Queue)
	}
	if q.From == nil {
		answer.Way.Blocks = append(j.refusals(guard.ToConnect), answer.Way.Blocks...)
	}
	return answer, mq.OK
}

// journey is one message's way through this queue manager. It is a value, so that each branch can have its own.
type journey struct {
	manager  *qmgr.Manager
	question report.RouteQuestion
	body     *message.Body
	// origin is Put until the message is a duplicate or a subscriber's copy, which nobody is checked for and which is not streamed again.
	origin message.Origin
	// receiver is set if the message has come over a channel.
	receiver *arrival.Rehearsal
	// fate, if set, says what becomes of a message that is refused once its putter has gone.
	fate func(reason int32) string
}

func (j *journey) step(kind, name, format string, args ...any) *report.Step {
	return &report.Step{QueueManager: j.manager.Name(), Kind: kind, Name: name, Text: fmt.Sprintf(format, args...)}
}

func (j *journey) block(s *report.Step, cause mq.Result, fix ...string) {
	if !cause.Failed() {
		return
	}
	b := report.Block{Reason: cause.Reason, Text: cause.Why, Fix: fix}
	if j.fate != nil {
		b.Fate = j.fate(cause.Reason)
	}
	s.Blocks = append(s.Blocks, b)
}

// refusals checks the putter's authority, if a putter has been named.
func (j *journey) refusals(need guard.Need) []report.Block {
	g, user := j.manager.Guard, j.question.User
	if user == "" || j.origin != message.Put || j.question.From != nil {
		return nil
	}
	decision := g.Decide(g.Directory.Principal(user), need)
	if decision.Allowed {
		return nil
	}
	text := fmt.Sprintf("%q lacks %s on %q; emcue why explains", user, decision.Missing, cmp.Or(need.Topic, need.Object))
	if need.Type == mq.MQOT_Q_MGR {
		text = fmt.Sprintf("%q may not connect; emcue why explains", user)
	}
	fix := g.Explain(&decision).Fix
	if fix.Warning != "" {
		text += ". " + fix.Warning
	}
	return []report.Block{{Reason: mq.MQRC_NOT_AUTHORIZED, Text: text, Fix: fix.MQSC}}
}

// settle gives the message the defaults of the first object that it meets.
func (j *journey) settle(persistence, priority int32) {
	m := &j.question.Message
	m.Persistent = cmp.Or(m.Persistent, new(persistence == mq.MQPER_PERSISTENT))
	m.Priority = cmp.Or(m.Priority, &priority)
}

func (j *journey) message() *message.Message {
	described := j.question.Message
	m := &message.Message{MD: mq.DefaultMD(), Body: j.body, Origin: j.origin, Sender: j.manager.Owner, Properties: slices.Clone(described.Properties)}
	m.MD.Persistence, m.MD.Priority = mq.MQPER_NOT_PERSISTENT, 0
	mq.Pad(m.MD.UserIdentifier[:], cmp.Or(j.question.User, j.manager.Owner.User))
	if described.Persistent != nil && *described.Persistent {
		m.MD.Persistence = mq.MQPER_PERSISTENT
	}
	if described.Priority != nil {
		m.MD.Priority = *described.Priority
	}
	return m
}

// put returns the way from a name.
func (j journey) put(qmgrName, name string) *report.Step {
	way, result := j.manager.Router.Resolve(qmgrName, name)
	if result.Failed() {
		return j.deadEnd(qmgrName, name, result)
	}
	defer way.Release()
	first := way.First().Definition()
	j.settle(first.Int(mq.MQIA_DEF_PERSISTENCE), first.Int(mq.MQIA_DEF_PRIORITY))
	if from := j.question.From; from != nil && from.Channel == "" && j.origin == message.Put {
		way.FromCluster()
	}
	s := j.along(way)
	need := j.manager.Guard.OnRoute(&guard.Call{User: j.question.User}, way, guard.ToOpenQueue(mq.MQOO_OUTPUT, way.Guarded().Definition()))
	s.Blocks = append(j.refusals(need), s.Blocks...)
	if j.receiver != nil && j.origin == message.Put {
		refusal, fix := j.receiver.Put(way, j.message())
		j.block(s, refusal, fix...)
	}
	return s
}

// along returns the steps of a route, to the destination that the next put would have.
func (j *journey) along(whole *route.Route) *report.Step {
	way, verdicts := whole.Explain()
	first, last := j.passing(way, verdicts)
	switch {
	case way.Refusal().Failed():
		j.block(last, way.Refusal())
	case way.Topic != "" && j.origin == message.Published:
		j.block(last, mq.Fail(mq.MQRC_ALIAS_TARGTYPE_CHANGED, "an alias of a topic cannot take a subscription's publications"))
	case way.Topic != "":
		last.Then(j.publish(way.Topic))
	case j.question.Carries != nil && !way.Remote && way.QName == pubsub.InterBrokerQueue:
		last.Kind = report.StepInterBroker
		last.Then(j.publish(j.question.Carries.Topic))
	case way.Local != nil:
		j.land(way, last)
	case j.origin != message.Put || j.question.From != nil || way.ThroughQMgrAlias():
		j.block(last, mq.Fail(mq.MQRC_Q_TYPE_ERROR, "a model queue holds no messages"))
	}
	return first
}

// land adds what the queue at a route's end would do with the message.
func (j *journey) land(way *route.Route, last *report.Step) {
	d := way.Local.Definition()
	most := d.Int(mq.MQIA_MAX_Q_DEPTH)
	last.Text = fmt.Sprintf("holds %d of at most %d messages", way.Local.Queue.Status().Depth, most)
	if fit := way.CheckFit(j.message()); fit.Reason == mq.MQRC_Q_FULL {
		const highest = 999_999_999
		j.block(last, fit, alterQueue(d, fmt.Sprintf("MAXDEPTH(%d)", min(max(2*int(most), 1), highest))))
	} else {
		j.block(last, fit)
	}
	switch stream := d.Text(mq.MQCA_STREAM_QUEUE_NAME); {
	case way.Clustered:
		last.Then(j.toMember(way.QMgrName, report.RouteQuestion{Queue: way.QName, QMgr: way.AddressedTo()}))
	case way.Remote:
		last.Then(j.transmit(d, report.RouteQuestion{Queue: way.QName, QMgr: way.QMgrName}))
	case stream != "" && j.origin != message.Generated:
		last.Then(j.stream(stream, d.Int(mq.MQIA_STREAM_QUEUE_QOS) == mq.MQST_MUST_DUP))
	}
}

func (j journey) stream(name string, must bool) *report.Step {
	s := j.step(report.StepStream, name, "must get a duplicate, or the put fails")
	if !must {
		s.Text, s.Optional, j.fate = "gets a duplicate if it can", true, nil
	}
	j.origin = message.Generated
	s.Then(j.put("", name))
	return s
}

// passing returns a chain with a step for each object on a route. Both ends are nil if it has none.
func (j *journey) passing(way *route.Route, verdicts []workload.Verdict) (first, last *report.Step) {
	var head report.Step
	last = &head
	for i, d := range way.Objects() {
		if way.Shares(i) {
			if last = j.choose(last, d.Name(), verdicts, way.Refusal()); way.Refusal().Failed() {
				break
			}
			if way.Remote {
				continue
			}
		}
		last = last.Then(j.describe(d, way))
		if d.Int(mq.MQIA_INHIBIT_PUT) != 0 {
			j.block(last, mq.Failf(mq.MQRC_PUT_INHIBITED, "%s has PUT(DISABLED)", d.Name()), alterQueue(d, "PUT(ENABLED)"))
		}
	}
	if head.Next == nil {
		return nil, nil
	}
	return head.Next[0], last
}

// choose adds a cluster queue with its instances, and returns the step of the chosen one, which it puts last.
func (j *journey) choose(after *report.Step, name string, verdicts []workload.Verdict, refusal mq.Result) *report.Step {
	rival := "it shares the work, and its turn comes later"
	if refusal.Reason == mq.MQRC_CLUSTER_PUT_INHIBITED {
		rival = "it has PUT(DISABLED)"
	}
	shared := after.Then(j.step(report.StepClusterQueue, name, "is shared in a cluster"))
	chosen := shared
	for _, v := range verdicts {
		s := j.step(report.StepInstance, v.Member, "")
		if v.Channel != "" {
			s.Text = "by channel " + v.Channel
		}
		if v.Chosen {
			chosen, s.Text = s, strings.TrimSpace(s.Text+" is chosen")
		} else {
			shared.Then(s).PassedOver = cmp.Or(v.Dropped, rival)
		}
	}
	if chosen != shared {
		shared.Then(chosen)
	}
	return chosen
}

func (j *journey) describe(d *attr.Object, way *route.Route) *report.Step {
	switch kind := d.Kind(); {
	case kind == attr.QAlias && d.Int(mq.MQIA_BASE_TYPE) == mq.MQOT_TOPIC:
		return j.step(report.StepAlias, d.Name(), "stands for the topic object %s", d.Text(mq.MQCA_BASE_OBJECT_NAME))
	case kind == attr.QAlias:
		return j.step(report.StepAlias, d.Name(), "stands for %s", d.Text(mq.MQCA_BASE_OBJECT_NAME))
	case kind == attr.QRemote && d.Text(mq.MQCA_REMOTE_Q_NAME) == "":
		return j.step(report.StepQMgrAlias, d.Name(), "stands for %s", cmp.Or(d.Text(mq.MQCA_REMOTE_Q_MGR_NAME), j.manager.Name()+", or a member of its clusters that has the queue"))
	case kind == attr.QRemote:
		return j.step(report.StepRemoteQueue, d.Name(), "stands for %s on %s", d.Text(mq.MQCA_REMOTE_Q_NAME), d.Text(mq.MQCA_REMOTE_Q_MGR_NAME))
	case kind == attr.QModel:
		return j.step(report.StepModel, d.Name(), "makes a new queue at each MQOPEN")
	case way.Remote:
		return j.step(report.StepTransmission, d.Name(), "")
	}
	return j.step(report.StepQueue, d.Name(), "")
}

// deadEnd returns the way from a name that does not resolve, as far as it goes.
func (j *journey) deadEnd(qmgrName, name string, cause mq.Result) *report.Step {
	partial, sought := j.manager.Router.Partial(qmgrName, name), j.manager.Router.LastSought(qmgrName, name)
	first, last := j.passing(partial, nil)
	if first == nil {
		first = j.step(report.StepUnknownName, name, "")
		last = first
	}
	var fix []string
	switch cause.Reason {
	case mq.MQRC_UNKNOWN_OBJECT_NAME, mq.MQRC_UNKNOWN_ALIAS_BASE_Q:
		toTopic := slices.ContainsFunc(partial.Objects(), func(d *attr.Object) bool { return d.Kind() == attr.QAlias && d.Int(mq.MQIA_BASE_TYPE) == mq.MQOT_TOPIC })
		if mq.ValidName(sought) && !toTopic {
			fix = append(fix, fmt.Sprintf("DEFINE QLOCAL(%s)", mqsc.Quote(sought)))
		}
		if c := j.manager.Cluster; c != nil && !toTopic && slices.ContainsFunc(c.Members(), func(m cluster.Member) bool { return !m.Self && m.Defined }) {
			cause.Why += ". If it should be a cluster queue, see that its CLUSTER is one that both queue managers are in; DISPLAY QCLUSTER(*) lists those in sight"
		}
	case mq.MQRC_UNKNOWN_XMIT_Q, mq.MQRC_UNKNOWN_DEF_XMIT_Q:
		fix = append(fix, fmt.Sprintf("DEFINE QLOCAL(%s) USAGE(XMITQ)", mqsc.Quote(sought)))
	case mq.MQRC_XMIT_Q_USAGE_ERROR, mq.MQRC_DEF_XMIT_Q_USAGE_ERROR:
		if last.Kind == report.StepTransmission {
			fix = append(fix, fmt.Sprintf("ALTER QLOCAL(%s) USAGE(XMITQ)", mqsc.Quote(sought)))
		}
	case mq.MQRC_UNKNOWN_REMOTE_Q_MGR:
		if partial.Remote {
			fix = append(fix, fmt.Sprintf("DEFINE QLOCAL(%s) USAGE(XMITQ)", mqsc.Quote(partial.QMgrName)))
		}
	}
	j.block(last, cause, fix...)
	return first
}

var queueKeywords = map[attr.Kind]string{attr.QLocal: "QLOCAL", attr.QAlias: "QALIAS", attr.QRemote: "QREMOTE", attr.QModel: "QMODEL"}

func alterQueue(queue *attr.Object, attributes string) string {
	return fmt.Sprintf("ALTER %s(%s) %s", queueKeywords[queue.Kind()], mqsc.Quote(queue.Name()), attributes)
}
