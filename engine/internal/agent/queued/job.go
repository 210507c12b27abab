package queued

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/psc"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
)

// job is a command message that has been taken from its queue, and not yet settled.
type job struct {
	Entry *queue.Entry

	qName   string
	folder  []byte
	command psc.Command
	// publication is a Publish without its command.
	publication message.Message
	// outcome is set once the command must not be run again.
	outcome *psc.Response
	retries int32
}

// newJob reads a message that was taken from qName.
func newJob(qName string, e *queue.Entry) *job {
	j := &job{Entry: e, qName: qName}
	if result := j.read(); result.Failed() {
		j.outcome = &psc.Response{}
		j.outcome.Add("", result)
	}
	return j
}

func (j *job) isVersion1() bool { return header.Of(&j.Entry.MD).Is(mq.MQFMT_RF_HEADER_1) }

func (j *job) read() mq.Result {
	e := j.Entry
	if result := route.CheckCommand(e.Message); result.Failed() {
		return result
	}
	switch {
	case e.MD.MsgType != mq.MQMT_REQUEST && e.MD.MsgType != mq.MQMT_DATAGRAM:
		return mq.Fail(mq.MQRC_MSG_TYPE_ERROR, "a command is a request or a datagram")
	case e.MD.MsgFlags&(mq.MQMF_SEGMENT|mq.MQMF_LAST_SEGMENT) != 0:
		return mq.Fail(mq.MQRC_MSG_FLAGS_ERROR, "a command cannot be segmented")
	case j.isVersion1():
		return mq.Fail(mq.MQRC_RFH_ERROR, "emcue does not run version 1 MQRFH commands; send an MQRFH2 with a psc folder")
	case !header.Of(&e.MD).Is(mq.MQFMT_RF_HEADER_2):
		return mq.Fail(mq.MQRCCF_MD_FORMAT_ERROR, "a command's Format is MQFMT_RF_HEADER_2")
	}
	opened, result := rfh2.Open(header.Of(&e.MD), e.Body.Data)
	if result.Failed() {
		return result
	}
	folders := opened.TakeFolders(psc.Folder)
	if len(folders) == 0 {
		return mq.Fail(mq.MQRC_RFH_PARM_MISSING, "the first MQRFH2 needs a psc folder")
	} else if len(folders) > 1 {
		return mq.Fail(mq.MQRC_RFH_DUPLICATE_PARM, "a message can hold only one psc folder")
	}
	j.folder = folders[0]
	j.command, result = psc.Parse(j.folder)
	if !result.Failed() && j.command.Name == psc.Publish {
		p := &j.publication
		p.CopyFrom(e.Message)
		p.Body = &message.Body{Data: opened.Bytes(&p.MD)}
		p.Properties = mq.MergeProperties(p.Properties, pubsub.CommandProperties(&j.command)...)
		// These asked for answers to the command, not from each subscriber.
		p.MD.MsgType, p.MD.Report, p.MD.ReplyToQ, p.MD.BackoutCount = mq.MQMT_DATAGRAM, mq.MQRO_NONE, mq.NewName(""), 0
		p.MD.SetExtension(mq.NoExtension) // a subscriber could get only some of a group, and wait for the rest
	}
	return result
}

// mayPass reports whether a failure could be gone at the next attempt.
func mayPass(f psc.Failure) bool {
	return f.Reason == mq.MQRC_PUBLICATION_FAILURE || f.Reason == mq.MQRC_PUT_NOT_RETAINED || f.Reason == mq.MQRC_RETAINED_NOT_DELIVERED
}

// attempt runs a job in an empty syncpoint unit. If it is finished, the caller adds the message's removal and commits.
// If not, the unit is empty again, and the caller tries later.
func (s *server) attempt(unit *uow.Unit, j *job) (finished bool) {
	outcome := j.outcome
	if outcome == nil {
		outcome = new(s.run(unit, j))
		committed := outcome.Done && j.command.Name != psc.Publish && j.command.Name != psc.DeletePub
		if !committed && slices.ContainsFunc(outcome.Failures, mayPass) && j.retries < s.Catalog.QMgr().Int(mq.MQIA_PUBSUB_MAXMSG_RETRY_COUNT) {
			j.retries++
			unit.Cancel()
			return false
		}
		if committed {
			j.outcome = outcome
		}
	}
	finished = s.settle(unit, j, outcome)
	if !finished {
		unit.Cancel()
	}
	return finished
}
