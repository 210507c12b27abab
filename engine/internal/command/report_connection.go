package command

import (
	"cmp"

	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// reportConnection says whether a client would get in on a channel.
func reportConnection(r *request) (any, mq.Result) {
	m, user := r.manager, r.Options["USER"].Text()
	applicant, result := r.applicant(r.Options["CHANNEL"].Text(), cmp.Or(r.Options["ADDRESS"].Text(), "127.0.0.1"))
	if result.Failed() {
		return nil, result
	}
	if kind := applicant.Definition.Kind(); kind != attr.ServerConn {
		return nil, mq.Failf(mq.MQRCCF_CHANNEL_TYPE_ERROR, "clients use channels of type SVRCONN, and this is a %s", kind.Title())
	}
	applicant.Asserted, applicant.SubjectName, applicant.IssuerName = user, r.Options["SSLPEER"].Text(), r.Options["SSLCERTI"].Text()
	if r.On("PASSWORD") {
		applicant.Credentials = &mq.CSP{AuthenticationType: mq.MQCSP_AUTH_USER_ID_AND_PWD, UserID: user}
	}
	f := report.ConnectionForecast{QueueManager: m.Name()}
	f.Admission, result = m.Admission.Rehearse(applicant)
	if !result.Failed() {
		decision := m.Guard.Decide(m.Guard.Directory.Principal(f.Admission.User), guard.ToConnect)
		explanation := m.Guard.Explain(&decision)
		f.Allowed, f.Connect = decision.Allowed, &explanation
	}
	return f, mq.OK
}
