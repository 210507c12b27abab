package activity

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Line returns a spelled call as one line. Whatever a program chose is quoted unless it is a plain word.
func (c *Call) Line() string {
	var l line
	who := strconv.Itoa(c.PID)
	if c.Channel != "" {
		who = word(c.Channel)
	}
	fmt.Fprintf(&l, "%s %s[%s] %s", c.Time.Local().Format("15:04:05.000"), word(c.Program), who, word(c.Verb))
	if c.Verb == "MQCONN" {
		l.text("user", c.User)
		l.text("from", c.Address)
	}
	if c.Object != c.Queue {
		l.text("object", c.Object)
	}
	l.text("qmgr", c.ObjectQMgr)
	l.text("queue", c.Queue)
	l.text("topic", cmp.Or(c.Topic, c.ObjectString))
	l.number("hobj", int32(c.Hobj), 0)
	l.number("hsub", int32(c.Hsub), 0)
	l.text("options", strings.Join(c.OptionNames, "|"))
	l.text("subname", c.SubName)
	l.text("selector", c.Selector)
	l.id("subcorrelid", c.SubCorrelID)
	if c.Get != nil {
		l.get(c.Get, c.Options)
	}
	if c.Message != nil {
		l.message(c.Message)
	}
	l.text("attributes", attributeNames(c.Attributes))
	l.number("numpubs", c.NumPubs, 0)
	l.result(c)
	return l.String()
}

type line struct{ strings.Builder }

func (l *line) text(name, value string) {
	if value != "" {
		fmt.Fprintf(l, " %s=%s", name, word(value))
	}
}

func (l *line) number(name string, value, usual int32) {
	if value != usual {
		fmt.Fprintf(l, " %s=%d", name, value)
	}
}

// id shows an identifier that is text as text, and any other in hexadecimal.
func (l *line) id(name string, id ID) {
	text := strings.TrimRight(string(id[:]), "\x00")
	switch {
	case text == "":
	case strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }):
		fmt.Fprintf(l, " %s=%v", name, id)
	default:
		fmt.Fprintf(l, " %s=%q", name, text)
	}
}

func (l *line) get(g *Get, options int32) {
	if options&mq.MQGMO_WAIT != 0 {
		if g.WaitInterval == mq.MQWI_UNLIMITED {
			l.text("wait", "unlimited")
		} else {
			l.text("wait", fmt.Sprintf("%dms", g.WaitInterval))
		}
	}
	l.id("match.msgid", g.MsgID)
	l.id("match.correlid", g.CorrelID)
	l.text("match", strings.Join(mq.OptionNames("MQMO", g.MatchOptions&^(mq.MQMO_MATCH_MSG_ID|mq.MQMO_MATCH_CORREL_ID)), "|"))
}

func (l *line) message(m *Message) {
	l.number("length", m.Length, -1)
	l.text("format", m.Format)
	l.text("persistent", map[int32]string{mq.MQPER_PERSISTENT: "yes", mq.MQPER_NOT_PERSISTENT: "no"}[m.Persistence])
	l.number("expiry", m.Expiry, mq.MQEI_UNLIMITED)
	l.text("replyto", m.ReplyToQ)
	l.id("msgid", m.MsgID)
	l.id("correlid", m.CorrelID)
}

func (l *line) result(c *Call) {
	switch c.CompCode {
	case mq.MQCC_OK:
		l.WriteString(" -> OK")
		return
	case mq.MQCC_WARNING:
		l.WriteString(" -> WARNING")
	default:
		l.WriteString(" -> FAILED")
	}
	fmt.Fprintf(l, " %d %s", c.Reason, word(c.ReasonName))
	if c.Why != "" {
		why := strconv.Quote(c.Why)
		l.WriteString(": " + strings.ReplaceAll(why[1:len(why)-1], `\"`, `"`))
	}
}

func attributeNames(selectors []int32) string {
	names := make([]string, len(selectors))
	for i, selector := range selectors {
		names[i] = cmp.Or(mq.NameOf("MQIA", selector), mq.NameOf("MQCA", selector), strconv.Itoa(int(selector)))
	}
	return strings.Join(names, ",")
}

func word(text string) string {
	if quoted := strconv.Quote(text); text == "" || len(quoted) != len(text)+2 || strings.Contains(text, " ") {
		return quoted
	}
	return text
}
