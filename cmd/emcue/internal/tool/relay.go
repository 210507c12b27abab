package tool

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

const (
	commandQueue = "SYSTEM.ADMIN.COMMAND.QUEUE"
	longestWait  = 999_999
	// usualReplyLength is the room that a get starts with.
	usualReplyLength = 32 << 10
)

// ParseWait reads the seconds of a -w flag.
func ParseWait(seconds string) (time.Duration, error) {
	n, err := strconv.Atoi(seconds)
	if err != nil || n < 1 || n > longestWait {
		return 0, fmt.Errorf("-w takes a number of seconds from 1 to %d, not %.20q", longestWait, seconds)
	}
	return time.Duration(n) * time.Second, nil
}

// Relay sends MQSC to another queue manager in Escape PCF messages, through the channels of the one that is connected.
type Relay struct {
	// Responses counts the replies that have come.
	Responses int

	connection        *Connection
	remote            string
	wait              time.Duration
	commands, replies mq.Hobj
	replyQueue        mq.Name
	buffer            []byte
}

// Relay opens the way to a remote queue manager, and a queue for its replies, which may be a model. Closing the connection closes both.
func (c *Connection) Relay(remote, replyQueue string, wait time.Duration) (*Relay, mq.Result) {
	if len(remote) > mq.MQ_Q_MGR_NAME_LENGTH || len(replyQueue) > mq.MQ_Q_NAME_LENGTH {
		return nil, mq.Failf(mq.MQRCCF_OBJECT_NAME_ERROR, "the name of a queue manager or a queue has at most %d characters", mq.MQ_Q_NAME_LENGTH)
	}
	r := &Relay{connection: c, remote: remote, wait: wait, buffer: make([]byte, usualReplyLength)}
	od := mq.OD{Version: mq.MQOD_VERSION_1, ObjectType: mq.MQOT_Q, ObjectName: commandQueue, ObjectQMgrName: remote}
	if result := client.Open(client.AnyThread, c.handle, &od, mq.MQOO_OUTPUT|mq.MQOO_FAIL_IF_QUIESCING, &r.commands); result.Failed() {
		if result.Reason == mq.MQRC_UNKNOWN_REMOTE_Q_MGR {
			result.Why = fmt.Sprintf("there is no way to %s; define a transmission queue of that name, with a channel, or a queue manager alias", remote)
		}
		return nil, result
	}
	od = mq.OD{Version: mq.MQOD_VERSION_1, ObjectType: mq.MQOT_Q, ObjectName: replyQueue, DynamicQName: "AMQ.MQSC.*"}
	result := client.Open(client.AnyThread, c.handle, &od, mq.MQOO_INPUT_AS_Q_DEF|mq.MQOO_FAIL_IF_QUIESCING, &r.replies)
	r.replyQueue = mq.NewName(od.ObjectName)
	return r, result
}

// Send is Sender.Send at the remote queue manager. A command that gets no answer, or cannot be delivered, has failed, and its response says why.
func (r *Relay) Send(command string) (link.CommandCall, mq.Result) {
	id, result := r.put(command)
	if result.Failed() {
		return link.CommandCall{}, result
	}
	call := link.CommandCall{Text: command, Outcome: link.CommandDone}
	var response strings.Builder
	for last := false; !last; {
		var part link.CommandCall
		if part, last, result = r.nextReply(id); result.Failed() {
			return link.CommandCall{}, result
		}
		response.WriteString(part.Response)
		if part.Outcome != link.CommandDone {
			call.Outcome, call.Reason = part.Outcome, part.Reason
		}
	}
	call.Response = response.String()
	return call, mq.OK
}

func (r *Relay) put(command string) (mq.ID, mq.Result) {
	request := pcf.Message{
		Type: mq.MQCFT_COMMAND, Version: mq.MQCFH_VERSION_1, Command: mq.MQCMD_ESCAPE, MsgSeqNumber: 1, Control: mq.MQCFC_LAST,
		Parameters: []pcf.Parameter{pcf.Int(mq.MQIACF_ESCAPE_TYPE, mq.MQET_MQSC), pcf.String(mq.MQCACF_ESCAPE_TEXT, command)},
	}
	md, pmo := mq.DefaultMD(), mq.DefaultPMO()
	md.MsgType, md.Persistence, md.CodedCharSetID, md.ReplyToQ = mq.MQMT_REQUEST, mq.MQPER_NOT_PERSISTENT, charset.UTF8, r.replyQueue
	// The report tells of a refusal at once. A reply that comes after its queue has gone is dropped, and so stops no channel.
	md.Report = mq.MQRO_EXCEPTION | mq.MQRO_DISCARD_MSG | mq.MQRO_PASS_DISCARD_AND_EXPIRY
	mq.Pad(md.Format[:], mq.MQFMT_ADMIN)
	pmo.Options = mq.MQPMO_NO_SYNCPOINT | mq.MQPMO_NEW_MSG_ID | mq.MQPMO_FAIL_IF_QUIESCING
	result := client.Put(client.AnyThread, r.connection.handle, r.commands, &md, &pmo, client.ArrayOf(request.Encode(md.Encoding)))
	return md.MsgID, result
}

// nextReply waits for one part of the answer to a request.
func (r *Relay) nextReply(id mq.ID) (part link.CommandCall, last bool, result mq.Result) {
	md, data, result := r.get(id)
	switch {
	case result.Reason == mq.MQRC_NO_MSG_AVAILABLE:
		return failed(result.Reason, "AMQ8416E: MQSC timed out waiting for a response from the command server.\n"+
			"   the command may still run; check DISPLAY CHSTATUS(*) and the error log at both queue managers, since a channel must run in each direction\n"), true, mq.OK
	case result.Failed():
		return part, true, result
	case md.MsgType == mq.MQMT_REPORT:
		return failed(md.Feedback, Refusal(r.undelivered(md.Feedback), commandQueue)), true, mq.OK
	}
	reply, result := pcf.Decode(data, md.Encoding)
	if result.Failed() {
		return part, true, result
	}
	r.Responses++
	return responseIn(reply), reply.Control == mq.MQCFC_LAST, mq.OK
}

func (r *Relay) get(id mq.ID) (mq.MD, []byte, mq.Result) {
	for {
		md, gmo, length := mq.DefaultMD(), mq.DefaultGMO(), int32(0)
		md.CorrelID, md.CodedCharSetID = id, charset.UTF8
		gmo.Options = mq.MQGMO_WAIT | mq.MQGMO_NO_SYNCPOINT | mq.MQGMO_CONVERT | mq.MQGMO_FAIL_IF_QUIESCING
		gmo.WaitInterval = int32(r.wait.Milliseconds())
		result := client.Get(context.Background(), client.AnyThread, r.connection.handle, r.replies, &md, &gmo, client.ArrayOf(r.buffer), &length)
		if result.Reason != mq.MQRC_TRUNCATED_MSG_FAILED {
			return md, r.buffer[:min(int(length), len(r.buffer))], result
		}
		r.buffer = make([]byte, 2*length) // conversion may lengthen it
	}
}

func (r *Relay) undelivered(reason int32) mq.Result {
	if reason == mq.MQRC_NOT_AUTHORIZED {
		return mq.Failf(reason, "a receiving channel at %s, or on the way there, may not put to %s; give it an MCAUSER who may, "+
			"restrict it with TLS or a CHLAUTH record, and then stop and start it. emcue why at the refusing queue manager has the details", r.remote, commandQueue)
	}
	return mq.Failf(reason, "the command did not reach %s at %s, for %s", commandQueue, r.remote, mq.NameOf("MQRC", reason))
}

func failed(reason int32, response string) link.CommandCall {
	return link.CommandCall{Outcome: link.CommandFailed, Reason: reason, Response: response}
}

// responseIn takes the text of an Escape's reply. It comes from another machine, so only its line ends may control the terminal.
func responseIn(reply *pcf.Message) link.CommandCall {
	var response strings.Builder
	for _, p := range reply.Parameters {
		if p.ID != mq.MQCACF_ESCAPE_TEXT || p.Type != mq.MQCFT_STRING {
			continue
		}
		lines := strings.Split(p.Strings[0], "\n")
		for i := range lines {
			lines[i] = text.Mask(lines[i])
		}
		response.WriteString(strings.Join(lines, "\n"))
	}
	switch {
	case reply.CompCode != mq.MQCC_FAILED:
		return link.CommandCall{Outcome: link.CommandDone, Response: response.String()}
	case response.Len() == 0:
		return failed(reply.Reason, Refusal(mq.Fail(reply.Reason, ""), commandQueue))
	}
	return failed(reply.Reason, response.String())
}
