package rest

import (
	"cmp"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The headers, as IBM spells them.
const (
	messageIDHeader     = "ibm-mq-md-messageId"
	correlationIDHeader = "ibm-mq-md-correlationId"
	expiryHeader        = "ibm-mq-md-expiry"
	persistenceHeader   = "ibm-mq-md-persistence"
	priorityHeader      = "ibm-mq-md-priority"
	replyToHeader       = "ibm-mq-md-replyTo"
	propertiesHeader    = "ibm-mq-usr"
)

const (
	idPrefix = "ID:"
	// textIDProperty is where JMS keeps a correlation id that is text. The MQMD has its first 24 bytes.
	textIDProperty = "jms.Cid"
	maxTextID      = 256
	// An MQMD's Expiry is in tenths of a second, and a header's in milliseconds.
	millisecondsPerExpiry = 100
	maxExpiry             = 999_999_999 * millisecondsPerExpiry
	// jmsPriority is that of every message before version 3.
	jmsPriority = 4
)

func invalid(name, value, wanted string) *web.Problem {
	return badRequest("%s cannot be %.64q.", name, value).Fix("Give " + wanted + ".")
}

func parseID(name, value string) (id mq.ID, _ *web.Problem) {
	octets, err := hex.DecodeString(strings.TrimPrefix(value, idPrefix))
	if err != nil || len(octets) != len(id) {
		return id, invalid(name, value, "48 hexadecimal digits, after ID: in version 3")
	}
	return mq.ID(octets), nil
}

// parseCorrelationID returns text for an application's own id, which only version 3 has.
func (c *call) parseCorrelationID(name, value string) (id mq.ID, text string, problem *web.Problem) {
	if c.version < 3 || strings.HasPrefix(value, idPrefix) {
		id, problem = parseID(name, value)
		return id, "", problem
	}
	if !isTextID(value) {
		return id, "", invalid(name, value, "ID: and 48 hexadecimal digits, or 1 to 256 printable characters")
	}
	copy(id[:], value)
	return id, value, nil
}

func isTextID(text string) bool {
	return strings.TrimSpace(text) != "" && utf8.ValidString(text) && utf8.RuneCountInString(text) <= maxTextID && !strings.ContainsFunc(text, unicode.IsControl)
}

func (c *call) formatID(id mq.ID) string {
	if c.version < 3 {
		return hex.EncodeToString(id[:])
	}
	return idPrefix + hex.EncodeToString(id[:])
}

// correlationID is blank if the message has none.
func (c *call) correlationID(m *message) string {
	for _, p := range m.properties {
		if text := string(p.Value); c.version >= 3 && p.Name == textIDProperty && isTextID(text) {
			return text
		}
	}
	if m.md.CorrelID == (mq.ID{}) {
		return ""
	}
	return c.formatID(m.md.CorrelID)
}

// readHeaders fills in a new message's descriptor and properties.
func (c *call) readHeaders(m *message) (problem *web.Problem) {
	header := c.r.Header
	if c.version < 3 {
		for _, name := range []string{priorityHeader, propertiesHeader} {
			if header.Get(name) != "" {
				return badRequest("The header %s needs version 3.", name).Fix("Use /ibmmq/rest/v3.")
			}
		}
		m.md.Priority = jmsPriority
	}
	if m.properties, problem = parseProperties(header.Values(propertiesHeader)); problem != nil {
		return problem
	}
	if value := header.Get(correlationIDHeader); value != "" {
		var text string
		m.md.CorrelID, text, problem = c.parseCorrelationID(correlationIDHeader, value)
		if text != "" {
			m.properties = append(m.properties, textProperty(textIDProperty, text))
		}
	}
	if len(m.properties) > 0 {
		m.properties = append(m.properties, textProperty("mcd.Msd", "jms_text"))
	}
	return cmp.Or(problem, readExpiry(header, &m.md), readPersistence(header, &m.md), readPriority(header, &m.md), readReplyTo(header, &m.md))
}

func readExpiry(header http.Header, md *mq.MD) *web.Problem {
	value := header.Get(expiryHeader)
	if value == "" || strings.EqualFold(value, "unlimited") {
		return nil
	}
	milliseconds, err := strconv.ParseInt(value, 10, 64)
	if err != nil || milliseconds < 0 || milliseconds > maxExpiry {
		return invalid(expiryHeader, value, "unlimited, or milliseconds up to "+strconv.Itoa(maxExpiry))
	}
	if milliseconds > 0 { // as in JMS, 0 is unlimited
		md.Expiry = int32((milliseconds + millisecondsPerExpiry - 1) / millisecondsPerExpiry)
	}
	return nil
}

// readPersistence ignores the queue's default, as IBM does.
func readPersistence(header http.Header, md *mq.MD) *web.Problem {
	switch value := header.Get(persistenceHeader); strings.ToLower(value) {
	case "", "nonpersistent":
		md.Persistence = mq.MQPER_NOT_PERSISTENT
	case "persistent":
		md.Persistence = mq.MQPER_PERSISTENT
	default:
		return invalid(persistenceHeader, value, "persistent or nonPersistent")
	}
	return nil
}

func readPriority(header http.Header, md *mq.MD) *web.Problem {
	switch value := header.Get(priorityHeader); {
	case value == "" || strings.EqualFold(value, "asDestination"):
	case len(value) == 1 && '0' <= value[0] && value[0] <= '9':
		md.Priority = int32(value[0] - '0')
	default:
		return invalid(priorityHeader, value, "asDestination, or 0 to 9")
	}
	return nil
}

func readReplyTo(header http.Header, md *mq.MD) *web.Problem {
	value := header.Get(replyToHeader)
	if value == "" {
		return nil
	}
	queue, qmgr, _ := strings.Cut(value, "@")
	if !mq.ValidName(queue) || qmgr != "" && !mq.ValidName(qmgr) {
		return invalid(replyToHeader, value, "QUEUE or QUEUE@QMGR")
	}
	md.MsgType, md.ReplyToQ, md.ReplyToQMgr = mq.MQMT_REQUEST, mq.NewName(queue), mq.NewName(qmgr)
	return nil
}

// describe returns the headers of a message that has been read.
func (c *call) describe(m *message) map[string]string {
	headers := map[string]string{
		messageIDHeader: c.formatID(m.md.MsgID), correlationIDHeader: c.correlationID(m), expiryHeader: "unlimited", persistenceHeader: "nonPersistent",
	}
	if m.md.Expiry != mq.MQEI_UNLIMITED {
		headers[expiryHeader] = strconv.FormatInt(int64(m.md.Expiry)*millisecondsPerExpiry, 10)
	}
	if m.md.Persistence == mq.MQPER_PERSISTENT {
		headers[persistenceHeader] = "persistent"
	}
	if queue := m.md.ReplyToQ.String(); queue != "" {
		headers[replyToHeader] = escape(strings.TrimSuffix(queue+"@"+m.md.ReplyToQMgr.String(), "@"))
	}
	if c.version >= 3 {
		headers[priorityHeader], headers[propertiesHeader] = strconv.Itoa(int(m.md.Priority)), formatProperties(m.properties)
	}
	return headers
}
