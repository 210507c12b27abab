package command

import (
	"cmp"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

// PCF runs the command in a message, and returns at least one reply, in UTF-8 and this machine's encoding.
func (p *Processor) PCF(sender *message.Identity, md *mq.MD, request []byte) (replies [][]byte) {
	p = &Processor{manager: p.manager, via: md}
	m, result := pcf.Decode(request, md.Encoding)
	switch {
	case mq.Trim(md.Format[:]) != "MQADMIN":
		result = mq.Fail(mq.MQRCCF_MD_FORMAT_ERROR, "a command's Format must be MQFMT_ADMIN")
	case !result.Failed():
		result = cmp.Or(m.CheckRequest(), convertRequest(m, md))
	}
	switch {
	case result.Failed():
		return refusalReply(m.Command, result, nil)
	case m.Command == mq.MQCMD_ESCAPE:
		return p.escape(sender, m)
	}
	return p.runPCF(sender, m)
}

func (p *Processor) runPCF(sender *message.Identity, m *pcf.Message) [][]byte {
	command, fault := admin.ParsePCF(m, p.manager.Lookup)
	if fault != nil {
		return refusalReply(m.Command, mq.Fail(fault.Reason, ""), fault.Details)
	}
	r := request{Command: command, manager: p.manager, sender: sender, via: p.via, inPCF: true}
	objects, result := r.execute()
	switch {
	case !result.Failed():
	case admin.ListsNames(m.Command) && result.Reason == r.unknown().Reason:
		result = mq.OK
	case result.Reason == mq.MQRCCF_CHL_STATUS_NOT_FOUND:
		// This is the one failure known to take two replies. Any client can cope with one, so the others have one.
		results := []mq.Result{result, mq.Fail(mq.MQRCCF_COMMAND_FAILED, "")}
		return numbered(m.Command, len(results), func(i int) (mq.Result, []pcf.Parameter) { return results[i], nil })
	default:
		return refusalReply(m.Command, result, nil)
	}
	count, appendReply := command.PCFReplies(m.Command, objects)
	body := command.PCFEcho(p.manager.Name())
	echoed := len(body)
	return numbered(m.Command, count, func(i int) (mq.Result, []pcf.Parameter) {
		body = appendReply(body[:echoed], i)
		return result, body
	})
}

// escape runs the MQSC in a PCF command. Each reply has the text for one object, and the code of the command in the text.
func (p *Processor) escape(sender *message.Identity, m *pcf.Message) [][]byte {
	text, fault := admin.ParseEscape(m)
	if fault != nil {
		return refusalReply(m.Command, mq.Fail(fault.Reason, ""), fault.Details)
	}
	command, mistake := mqsc.Parse(text)
	if mistake != nil {
		return refusalReply(m.Command, mq.Fail(mistake.Reason, ""), escapeBody(mistake.Response()))
	}
	code := m.Command
	if command.Form.InPCF() {
		code = command.Form.Code
	}
	objects, result, response := p.runMQSC(sender, command)
	if command.Form.Code == admin.CodeDump {
		parts := dumpParts(response)
		return numbered(code, len(parts), func(i int) (mq.Result, []pcf.Parameter) { return result, escapeBody(parts[i]) })
	}
	return numbered(code, max(len(objects), 1), func(i int) (mq.Result, []pcf.Parameter) {
		if len(objects) > 0 {
			response = mqsc.Display(command, objects[i])
		}
		return result, escapeBody(response)
	})
}

// dumpParts cuts a dump between characters, into replies that any channel and reply queue will take.
func dumpParts(dump string) (parts []string) {
	const longest = 30_000
	for len(dump) > longest {
		end := longest
		for end > longest-utf8.UTFMax && !utf8.RuneStart(dump[end]) {
			end--
		}
		parts, dump = append(parts, dump[:end]), dump[end:]
	}
	return append(parts, dump)
}

func escapeBody(response string) []pcf.Parameter {
	text := pcf.String(mq.MQCACF_ESCAPE_TEXT, response)
	text.CCSID = charset.UTF8
	return []pcf.Parameter{pcf.Int(mq.MQIACF_ESCAPE_TYPE, mq.MQET_MQSC), text}
}

func refusalReply(code int32, result mq.Result, details []pcf.Parameter) [][]byte {
	return numbered(code, 1, func(int) (mq.Result, []pcf.Parameter) { return result, details })
}

// numbered encodes the replies to one request, each before it asks for the next, and marks the last.
func numbered(code int32, count int, reply func(i int) (mq.Result, []pcf.Parameter)) [][]byte {
	replies := make([][]byte, count)
	for i := range replies {
		result, body := reply(i)
		m := pcf.Message{
			Type: mq.MQCFT_RESPONSE, Version: mq.MQCFH_VERSION_1, Command: code, MsgSeqNumber: int32(i + 1),
			CompCode: result.CompCode, Reason: result.Reason, Parameters: body,
		}
		if i == count-1 {
			m.Control = mq.MQCFC_LAST
		}
		replies[i] = m.Encode(mq.MQENC_NATIVE)
	}
	return replies
}
