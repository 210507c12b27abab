package describe

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

// pcf adds the sections of a command, reply or event, and reports whether the data was one.
func (d *decoder) pcf(description header.Description, data []byte) bool {
	if !description.Is(mq.MQFMT_ADMIN) && !description.Is(mq.MQFMT_EVENT) && !description.Is(mq.MQFMT_PCF) {
		return false
	}
	m, result := pcf.Decode(data, description.Encoding)
	if result.Failed() {
		if d.missing > 0 {
			result.Why = "only part of the message was read"
		}
		d.problem("the PCF cannot be decoded: %s", result.Why)
		return false
	}
	number := func(name, class string, value int32) Field {
		return Field{Name: name, Value: strconv.Itoa(int(value)), Meaning: constants(class, value)}
	}
	title := "PCF header"
	if m.Type == mq.MQCFT_EVENT {
		title = "Event"
	}
	d.Sections = append(d.Sections, Section{"MQCFH", title, []Field{
		number("Type", "MQCFT", m.Type), number("Version", "", m.Version), number("Command", "MQCMD", m.Command),
		number("MsgSeqNumber", "", m.MsgSeqNumber), number("Control", "MQCFC", m.Control),
		number("CompCode", "MQCC", m.CompCode), number("Reason", "MQRC", m.Reason),
	}}, Section{"PCF", "Parameters", d.parameters(description, m.Parameters)})
	return true
}

func (d *decoder) parameters(description header.Description, parameters []pcf.Parameter) []Field {
	found := []Field{}
	for i := 0; i < len(parameters) && d.admits(); i++ {
		p := &parameters[i]
		f := Field{Name: parameterName(p.ID)}
		switch p.Type {
		case mq.MQCFT_GROUP:
			f.Members = d.parameters(description, p.Members)
		case mq.MQCFT_INTEGER_LIST, mq.MQCFT_INTEGER64_LIST, mq.MQCFT_STRING_LIST:
			for n := 0; n < len(p.Ints)+len(p.Strings) && d.admits(); n++ {
				member := Field{Name: strconv.Itoa(n + 1)}
				member.Value, member.Meaning = parameterValue(description, p, n)
				f.Members = append(f.Members, member)
			}
		default:
			f.Value, f.Meaning = parameterValue(description, p, 0)
		}
		if p.Operator != 0 {
			f.Meaning = strings.TrimSpace(mq.NameOf("MQCFOP", p.Operator) + " " + f.Meaning)
		}
		found = append(found, f)
	}
	return found
}

// parameterName relies on the ranges of the classes not overlapping.
func parameterName(id int32) string {
	return cmp.Or(mq.NameInClass("MQIA", id), mq.NameInClass("MQCA", id), mq.NameOf("MQBACF", id), mq.NameOf("MQGACF", id), strconv.Itoa(int(id)))
}

func parameterValue(description header.Description, p *pcf.Parameter, index int) (value, meaning string) {
	switch {
	case index < len(p.Ints):
		n := p.Ints[index]
		if n == int64(int32(n)) {
			meaning = constants(mq.ValueClass(p.ID), int32(n))
		}
		return strconv.FormatInt(n, 10), meaning
	case p.Type == mq.MQCFT_BYTE_STRING || p.Type == mq.MQCFT_BYTE_STRING_FILTER:
		return shown(fmt.Sprintf("%X", p.Strings[index])), textIn([]byte(p.Strings[index]))
	}
	description.CCSID = cmp.Or(p.CCSID, description.CCSID)
	return fixedText(description, []byte(p.Strings[index])), ""
}
