package tool

import (
	"errors"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Sender sends commands to a queue manager. It is a Link's Command verb.
type Sender func(*link.CommandCall) mq.Result

// Send runs a command. The result is that of the call, and the command's own outcome and reason are in the reply.
func (s Sender) Send(command string) (link.CommandCall, mq.Result) {
	return s.call(link.CommandCall{Text: command})
}

// Display is Send for a DISPLAY whose objects are wanted as rows.
func (s Sender) Display(command string) (link.CommandCall, mq.Result) {
	return s.call(link.CommandCall{Text: command, WantRows: true})
}

func (s Sender) call(call link.CommandCall) (link.CommandCall, mq.Result) {
	result := s(&call)
	if !result.Failed() {
		result = s.completeUntyped(&call)
	}
	return call, result
}

// Values returns the text of one attribute for each object that a DISPLAY shows. A failure gives none.
func (s Sender) Values(display, keyword string) (values []string) {
	reply, _ := s.Display(display)
	for _, row := range reply.Rows {
		values = append(values, Text(row, keyword))
	}
	return values
}

func attribute(row link.Row, keyword string) link.Attribute {
	if i := slices.IndexFunc(row, func(a link.Attribute) bool { return a.Keyword == keyword }); i >= 0 {
		return row[i]
	}
	return link.Attribute{}
}

// Text returns an attribute as MQSC words it, or "" if the row lacks it.
func Text(row link.Row, keyword string) string {
	return strings.Join(attribute(row, keyword).Texts, ",")
}

// Number returns an integer attribute, or nil if the row lacks it.
func Number(row link.Row, keyword string) *int32 {
	if numbers := attribute(row, keyword).Ints; len(numbers) == 1 {
		return &numbers[0]
	}
	return nil
}

// CommandError returns nil if a command was done, and otherwise its response.
func CommandError(reply link.CommandCall) error {
	if reply.Outcome == link.CommandDone {
		return nil
	}
	return errors.New(mqsc.Cause(reply.Response))
}
