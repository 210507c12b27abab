package queued_test

import (
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/mqi"
)

// startWithApp also connects the user app, who may use DEV queues, the topics under dev, and the interface's queues.
func startWithApp(t *testing.T) (q *enginetest.QMgr, owner, app client) {
	q, owner = start(t, `DEFINE QLOCAL(PRIVATE)
SET AUTHREC PROFILE('SYSTEM.BROKER.**') OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(PUT,SETID)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(SETID)`)
	return q, owner, client{t, q.Connect("app")}
}

// AUT-034
func TestOnlyTheAuthorisedTopicsAreRegistered(t *testing.T) {
	_, owner, app := startWithApp(t)
	app.ask(control, command("RegSub", "secret", toInbox+"<Topic>dev/a</Topic>"), ">warning<", "<Reason>3081</Reason><Topic>secret<")
	owner.ask(stream, command("Publish", "secret", "<Topic>dev/a</Topic>"), ok)
	app.expect(inbox, "<Topic>dev/a<")
	app.expectNone(inbox)
}

func TestACommandHasItsSendersAuthority(t *testing.T) {
	q, owner, app := startWithApp(t)
	owner.ask(stream, command("Publish", "secret", "<PubOpt>RetainPub</PubOpt>"), ok)
	owner.ask(control, command("RegSub", "dev/a", toInbox+"<SubName>fixed</SubName>"), ok)
	owner.ask(control, command("RegSub", "dev/b", toInbox+"<SubName>any</SubName><RegOpt>VariableUserId</RegOpt>"), ok)
	q.MQSC("DEFINE SUB('defined') TOPICSTR('dev/c') DEST(" + inbox + ") VARUSER(ANY)")
	for folder, want := range map[string]string{
		command("Publish", "secret", ""):                         ">3081<",
		command("DeletePub", "secret", ""):                       ">3081<",
		command("RegSub", "dev/a", "<QName>PRIVATE</QName>"):     ">3081<",
		command("RegSub", "dev/a", toInbox):                      ">3078<",
		command("DeregSub", "", "<SubName>fixed</SubName>"):      ">3151<",
		command("DeregSub", "", "<SubName>any</SubName>"):        ok,
		command("DeregSub", "", "<SubName>defined</SubName>"):    ">3073<",
		command("RegSub", "dev/c", "<SubName>defined</SubName>"): ">3152<",
	} {
		md := request()
		md.UserIdentifier, md.Report = enginetest.Owner, mqi.MQRO_DISCARD_MSG
		app.send(control, md, folder)
		app.expect(replies, want)
	}
	md := request()
	md.ReplyToQ = "PRIVATE"
	app.send(stream, md, command("Publish", "dev/z", ""))
	owner.expectDeadLetter(mqi.MQRC_NOT_AUTHORIZED, ok)
	owner.expectNone("PRIVATE")
}

func TestAPublicationOrResponseIsNoCommand(t *testing.T) {
	_, c := start(t, "DEFINE SUB(LOOP) TOPICSTR('a') DEST("+stream+") PSPROP(NONE)")
	c.putHeader(topicOD("a"), request(), rfh2.Build([]byte(command("Publish", "a", ""))))
	c.expectDeadLetter(mqi.MQRC_NOT_AUTHORIZED, "<Command>Publish<")
	md := request()
	md.ReplyToQ = control
	c.send(control, md, command("DeregSub", "a", ""))
	c.expectDeadLetter(mqi.MQRC_NOT_AUTHORIZED, "<pscr>")
	c.expectNone(replies)
}
