package player

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/conformance/internal/scenario"
	"github.com/emcue-mq/emcue/conformance/internal/transcript"
)

// answer is what a call gave back.
type answer struct {
	err      error
	parts    parts
	recorded []string // fields that go into the transcript even when no expectation names them
}

// outcome is OK, WARNING:REASON, REASON for a failed call, or FAILED for a refused command.
func outcome(err error) (string, error) {
	var returned *mqReturn
	switch {
	case err == nil:
		return "OK", nil
	case isRefusal(err):
		return "FAILED", nil
	case !errors.As(err, &returned):
		return "", err
	}
	reason, known := reasonNames[returned.MQRC]
	if !known {
		reason = fmt.Sprint(returned.MQRC)
	}
	if returned.MQCC == constant("MQCC_WARNING") {
		return "WARNING:" + reason, nil
	}
	return reason, nil
}

func hasReason(err error, name string) bool {
	returned, is := errors.AsType[*mqReturn](err)
	return is && returned.MQRC == constant(name)
}

func delivered(outcome string) bool { return outcome == "OK" || strings.HasPrefix(outcome, "WARNING:") }

func outcomeHolds(got string, allowed []string) (bool, error) {
	holds := false
	for _, want := range allowed {
		if _, known := constants["MQRC_"+strings.TrimPrefix(want, "WARNING:")]; !known && want != "OK" && want != "FAILED" {
			return false, fmt.Errorf("%s is not OK, FAILED, REASON or WARNING:REASON, with the reason's MQRC_ left out", want)
		}
		holds = holds || want == got || want == "FAILED" && !delivered(got)
	}
	return holds, nil
}

// judge describes an answer in words that do not change between runs, and says whether it is the expected one.
func (n *names) judge(a answer, want []scenario.Term) (description string, holds bool, err error) {
	got, err := outcome(a.err)
	if err != nil {
		return "", false, err
	}
	allowed := []string{"OK"}
	if len(want) > 0 && want[0].Field == "" && !want[0].IsText() {
		allowed, want = want[0].Alternatives(), want[1:]
	}
	if holds, err = outcomeHolds(got, allowed); err != nil || !holds && !delivered(got) {
		return got, false, err // the fields of an unexpected failure mean nothing
	}
	described, named := []string{got}, []string{}
	for _, term := range want {
		if term.Field == "" {
			term.Field, term.Operator = "Data", "="
		}
		text, met, err := n.judgeField(a.parts, term)
		if err != nil {
			return "", false, err
		}
		described, named, holds = append(described, text), append(named, term.Field), holds && met
	}
	if _, err := a.parts.field("Groups"); err == nil { // how many calls an activity trace message holds depends on timing
		a.recorded = nil
	}
	for _, name := range a.recorded {
		if field, err := a.parts.field(name); err == nil && delivered(got) && !slices.Contains(named, name) {
			described = append(described, name+"="+n.abstract(show(field)))
		}
	}
	return strings.Join(described, transcript.Separator), holds, nil
}

func (n *names) judgeField(ps parts, term scenario.Term) (string, bool, error) {
	field, err := ps.field(term.Field)
	if err != nil {
		return err.Error(), false, nil // a command's reply may lack an attribute
	}
	for _, want := range term.Alternatives() {
		met, err := n.compare(field, term.Operator, want)
		if err != nil {
			return "", false, fmt.Errorf("%s: %w", term.Field, err)
		}
		if met {
			return term.Field + term.Operator + n.abstract(want), true, nil
		}
	}
	return term.Field + "=" + n.abstract(show(field)), false, nil
}

func (n *names) compare(field reflect.Value, operator, want string) (bool, error) {
	if operator == "=" && n.isNew(want) {
		return n.bind(want, show(field)), nil
	}
	if operator == "~" || operator == "!~" {
		pattern, err := n.expand(want, regexp.QuoteMeta)
		if err != nil {
			return false, err
		}
		matched, err := regexp.MatchString(`(?s)^(?:`+pattern+`)$`, show(field))
		return matched == (operator == "~"), err
	}
	wanted, err := n.parse(want, field)
	switch {
	case err != nil:
		return false, err
	case operator == "=" || operator == "!=":
		return (show(field) == show(wanted)) == (operator == "="), nil
	case !field.CanInt():
		return false, fmt.Errorf("%s compares numbers only", operator)
	case operator == "&":
		return field.Int()&wanted.Int() == wanted.Int(), nil
	case operator == "<":
		return field.Int() < wanted.Int(), nil
	default:
		return field.Int() > wanted.Int(), nil
	}
}
