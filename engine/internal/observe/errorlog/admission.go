package errorlog

import (
	"fmt"

	"github.com/emcue-mq/emcue/internal/admin/report"
)

// NotAdmitted records a connection that was refused for who it is, or that a rule with WARN(YES) would have refused.
func (l *Log) NotAdmitted(a *report.Admission) {
	if l == nil {
		return
	}
	e := entry{explanation: a.Cause, inserts: []string{a.Channel, a.Address, "CLNTUSER(" + a.AssertedUser + ")"}, action: admissionAction(a)}
	if a.Channel != "" {
		e.explanation = fmt.Sprintf("The connection to channel %s came from address %s, with CLNTUSER(%s). %s", quoted(a.Channel), quoted(a.Address), a.AssertedUser, a.Cause)
	} else if a.Kind == report.WrongPassword && a.Address != "" {
		e.explanation = fmt.Sprintf("The request came to the web server from address %s. %s", quoted(a.Address), a.Cause)
	}
	if a.Rule != "" {
		e.explanation += " The record: " + a.Rule
	}
	application := "Application " + quoted(a.Program)
	switch a.Kind {
	case report.BlockedAddress:
		e.id, e.text = blocking(a, "AMQ9775E", "AMQ9785W", "Connection from address "+quoted(a.Address), "")
	case report.BlockedUser:
		e.id, e.text = blocking(a, "AMQ9776E", "AMQ9786W", "Channel", " by userid")
		e.inserts[2] = "MCAUSER(" + a.User + ") " + e.inserts[2]
	case report.NoAccess:
		e.id, e.text = blocking(a, "AMQ9777E", "AMQ9787W", "Channel", "")
	case report.WrongPassword:
		e.id, e.text, e.inserts = "AMQ5534E", "User ID "+quoted(a.PasswordUser)+" authentication failed", []string{a.PasswordUser, a.Program}
	case report.MissingAdminPassword:
		e.id, e.text, e.inserts = "AMQ5540E", application+" did not supply a user ID and password", []string{a.Program, a.User}
	case report.MissingPassword:
		e.id, e.text, e.inserts = "AMQ5541E", application+" did not supply a user ID and password", []string{a.Program, a.User}
	default:
		e.id, e.text = "AMQ9557E", "Queue Manager User ID initialization failed for "+quoted(a.User)+"."
	}
	l.add(e, true)
	if a.Kind == report.WrongPassword {
		l.add(entry{
			id: "AMQ5542I", text: "The failed authentication check was caused by the queue manager CONNAUTH configuration.",
			explanation: "The AUTHINFO object that CONNAUTH names has passwords checked.", action: []string{"See the entry before this one."}, inserts: []string{a.PasswordUser},
		}, true)
	}
}

func blocking(a *report.Admission, refusalID, warningID, subject, manner string) (id, text string) {
	if a.Allowed {
		return warningID, subject + " would have been blocked" + manner
	}
	return refusalID, subject + " was blocked" + manner
}

func admissionAction(a *report.Admission) []string {
	lines := []string{"Run emcue why to see the latest refusals."}
	if a.Fix == nil {
		return lines
	}
	for _, command := range a.Fix.MQSC {
		lines = append(lines, "If the connection should be allowed, run in runmqsc:", "  "+command)
	}
	if a.Fix.Warning != "" {
		lines = append(lines, "Warning: "+a.Fix.Warning)
	}
	return lines
}

// AdmissionFlood stands for a refusal that is not recorded by itself, because there are too many. Its repeats are counted.
func (l *Log) AdmissionFlood() {
	l.add(entry{
		id: "AMQ9557E", text: "Too many connections are being refused for each to be recorded.",
		explanation: "A program may be guessing passwords, or retrying without a pause.",
		action:      []string{"Run emcue why to see their addresses. SET CHLAUTH('*') TYPE(BLOCKADDR) turns an address away."},
	}, true)
}
