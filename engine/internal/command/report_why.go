package command

import (
	"cmp"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/security/admission"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

func reportWhy(r *request) (any, mq.Result) {
	m := r.manager
	if len(r.Options) == 0 {
		return report.Refusals{QueueManager: m.Name(), Refusals: m.Guard.Review(), Connections: m.Admission.Recent()}, mq.OK
	}
	if _, given := r.Options["CHANNEL"]; given {
		return reportConnection(r)
	}
	user, action, target := r.Options["USER"].Text(), r.Options["ACTION"].Int(), r.Options["TARGET"].Text()
	word, given := r.Form.Option("ACTION").WordFor(action)
	if user == "" || !given || target == "" {
		return nil, mq.Fail(mq.MQRCCF_PARM_MISSING, "a question needs USER, ACTION and TARGET, and none can be blank")
	}
	h := rehearsal{manager: m, principal: m.Guard.Directory.Principal(user)}
	h.Forecast = report.Forecast{QueueManager: m.Name(), User: user, Action: strings.ToLower(word), Target: target}
	h.require(guard.ToConnect)
	result := h.call(action, target)
	if _, demand := m.Admission.Rehearse(admission.Applicant{Asserted: user}); demand.Failed() { // it comes before every check
		h.Reason, result = demand.Reason, demand
	}
	if result.Failed() {
		h.Reason, h.Obstacle = cmp.Or(h.Reason, result.Reason), &report.Obstacle{Reason: result.Reason, Text: result.Why}
	}
	h.Allowed = h.Reason == mq.MQRC_NONE
	return h.Forecast, mq.OK
}

// rehearsal takes a call's checks in the call's own order, with no effect. It goes on past a
// refusal, so that one fix covers them all.
type rehearsal struct {
	report.Forecast
	manager   *qmgr.Manager
	principal *authority.Principal
}

func (h *rehearsal) require(need guard.Need) {
	decision := h.manager.Guard.Decide(h.principal, need)
	e := h.manager.Guard.Explain(&decision)
	h.Checks = append(h.Checks, e)
	if e.Allowed {
		return
	}
	all := cmp.Or(h.Fix, &report.Fix{MQSC: []string{}, Shell: []string{}})
	all.MQSC, all.Shell = append(all.MQSC, e.Fix.MQSC...), append(all.Shell, e.Fix.Shell...)
	all.Opens, all.Warning = cmp.Or(e.Fix.Opens, all.Opens), cmp.Or(e.Fix.Warning, all.Warning) // only the last check can be of a topic
	h.Reason, h.Fix = mq.MQRC_NOT_AUTHORIZED, all
}

// call returns a failure that is not about authority.
func (h *rehearsal) call(action int32, target string) mq.Result {
	switch action {
	case mq.MQAUTH_OUTPUT:
		return h.useQueue(target, mq.MQOO_OUTPUT, mq.MQIA_INHIBIT_PUT)
	case mq.MQAUTH_INPUT:
		return h.useQueue(target, mq.MQOO_INPUT_AS_Q_DEF, mq.MQIA_INHIBIT_GET)
	}
	text, result := h.manager.Catalog.FullTopic("", target)
	switch {
	case result.Failed():
		return result
	case action == mq.MQAUTH_PUBLISH:
		return h.publish(text)
	}
	pattern, _ := topic.Parse(text, false) // only the character scheme can be malformed
	if result = h.manager.Broker.CheckSubscribable(pattern); !result.Failed() {
		h.require(guard.ToSubscribe(mq.MQSO_CREATE, text, pattern))
	}
	return result
}

func (h *rehearsal) publish(text string) mq.Result {
	publisher, result := h.manager.Broker.NewPublisher(mq.ID{}, text)
	if result.Failed() {
		return result
	}
	h.require(guard.ToPublish(0, text))
	return publisher.CheckEnabled()
}

func (h *rehearsal) useQueue(name string, options, inhibit int32) mq.Result {
	resolve := h.manager.Router.ResolveHere
	if options == mq.MQOO_OUTPUT {
		resolve = h.manager.Router.Resolve
	}
	way, result := resolve("", name)
	if result.Failed() {
		return result
	}
	defer way.Release()
	h.require(h.manager.Guard.OnRoute(&guard.Call{User: h.principal.User}, way, guard.ToOpenQueue(options, way.Guarded().Definition())))
	if what := way.PutOnly(); what != "" && options != mq.MQOO_OUTPUT {
		return mq.Failf(mq.MQRC_OPTION_NOT_VALID_FOR_TYPE, "%s is %s, which cannot be read", name, what)
	}
	if way.Topic != "" {
		result = h.publish(way.Topic)
	}
	if inhibited := way.Check(inhibit); inhibited.Failed() {
		return inhibited
	}
	return result
}
