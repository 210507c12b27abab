package player

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// admin sends commands to the command server, on a connection that no scenario uses.
type admin struct {
	queueManager
	commands, replies object
	replyQueue        string
}

func connectAdmin(target *Target, prefix string) (*admin, error) {
	a := &admin{}
	var err error
	if a.queueManager, err = target.newConnectRequest().send(target.QMgr); err != nil {
		return nil, fmt.Errorf("connecting to queue manager %q: %w; check its name, MQSERVER and the credentials", target.QMgr, err)
	}
	od := newOD()
	od.ObjectName = "SYSTEM.ADMIN.COMMAND.QUEUE"
	if a.commands, err = a.Open(od, constant("MQOO_OUTPUT")); err == nil {
		od = newOD()
		od.ObjectName, od.DynamicQName = "SYSTEM.DEFAULT.MODEL.QUEUE", prefix+"REPLY.*"
		a.replies, err = a.Open(od, constant("MQOO_INPUT_EXCLUSIVE"))
		a.replyQueue = od.ObjectName
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w; the user must be allowed to administer", od.ObjectName, err), a.Disc())
	}
	return a, nil
}

// user asks as whom the connection runs.
func (a *admin) user() (string, error) {
	texts, err := a.run(fmt.Sprintf("DISPLAY QSTATUS(%s) TYPE(HANDLE) OPENTYPE(INPUT) USERID", quote(strings.TrimSpace(a.replyQueue))))
	user := attributes(strings.Join(texts, "\n"))["USERID"]
	if err == nil && user == "" {
		err = errors.New("DISPLAY QSTATUS does not show the USERID of the runner's own handle")
	}
	return user, err
}

// close deletes the reply queue even where the default model has been made permanent.
func (a *admin) close() error {
	return errors.Join(a.replies.Close(constant("MQCO_DELETE_PURGE")), a.Disc())
}

// refusal is a command that the queue manager read and did not carry out.
type refusal struct{ command, text string }

func (r *refusal) Error() string { return r.command + ": " + strings.Join(strings.Fields(r.text), " ") }

func isRefusal(err error) bool {
	_, is := errors.AsType[*refusal](err)
	return is
}

// An error message, or the syntax error, which counts as information.
var errorMessage = regexp.MustCompile(`(?m)^\s*(AMQ\d{4}[ES]|AMQ8405I?):`)

// exchange sends a PCF message, which errors call by the given name, and returns every reply.
func (a *admin) exchange(name string, message []byte) (replies []pcfReply, err error) {
	request, pmo := newMD(), newPMO()
	request.Format, request.MsgType, request.ReplyToQ = "MQADMIN", constant("MQMT_REQUEST"), a.replyQueue
	request.Persistence = constant("MQPER_NOT_PERSISTENT")
	pmo.Options = constant("MQPMO_NO_SYNCPOINT+MQPMO_NEW_MSG_ID")
	if err := a.commands.Put(request, pmo, message); err != nil {
		return nil, fmt.Errorf("sending %s: %w", name, err)
	}
	buffer := make([]byte, defaultBufferLength)
	for {
		md, gmo := newMD(), newGMO()
		copy(md.CorrelId, request.MsgId)
		gmo.Options, gmo.WaitInterval = constant("MQGMO_WAIT+MQGMO_NO_SYNCPOINT"), int32(patience.Milliseconds())
		length, err := a.replies.Get(md, gmo, buffer)
		if err != nil {
			// Not wrapped: this reason is not the command's outcome.
			return nil, fmt.Errorf("no reply to %s (%s); is the command server running?", name, err.Error())
		}
		reply, err := readReply(buffer[:length])
		if err != nil {
			return nil, err
		}
		reply.msgType = md.MsgType
		replies = append(replies, reply)
		if reply.last {
			return replies, nil
		}
	}
}

// run sends MQSC, and returns the text of each reply.
func (a *admin) run(command string) (texts []string, err error) {
	replies, err := a.exchange(command, escapeCommand(command))
	failed := false
	for _, reply := range replies {
		text, _ := reply.values[constant("MQCACF_ESCAPE_TEXT")].(string)
		if reply.failed && text == "" {
			text = fmt.Sprint("reason ", reply.reason)
		}
		texts, failed = append(texts, text), failed || reply.failed || errorMessage.MatchString(text)
	}
	if failed {
		err = &refusal{command, strings.Join(texts, "\n")}
	}
	return texts, err
}

var attribute = regexp.MustCompile(`\b([A-Z][A-Z0-9]*)\(([^)]*)\)`)

// attributes reads the KEYWORD(value) pairs of a reply or a command.
func attributes(text string) map[string]string {
	found := map[string]string{}
	for _, match := range attribute.FindAllStringSubmatch(text, -1) {
		found[match[1]] = strings.TrimSpace(match[2])
	}
	return found
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
