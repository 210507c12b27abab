package mqsc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

// Parse reads one command, whose continuation lines have been joined.
func Parse(text string) (*admin.Command, *Error) {
	if len(text) > MaxCommandLength {
		err := fault(token{}, "The command is longer than the limit of %d bytes.", MaxCommandLength)
		err.Reason = mq.MQRCCF_COMMAND_LENGTH_ERROR
		return nil, err
	}
	command, err := parse(text)
	if err != nil {
		err.command = text
		return nil, err
	}
	return command, nil
}

func parse(text string) (*admin.Command, *Error) {
	clauses, err := scan(text)
	if err != nil {
		return nil, err
	}
	form, err := findForm(clauses)
	if err != nil {
		return nil, err
	}
	if err = refuseUnsupported(form, clauses[2:]); err != nil {
		return nil, err
	}
	command := &admin.Command{Form: form, Options: map[string]attr.Setting{}}
	for _, c := range clauses[2:] {
		if err = cmp.Or(refuseNoCipherSpec(text, c), parameter(command, c)); err != nil {
			break
		}
	}
	if err = cmp.Or(name(command, clauses[1], err == nil), err); err == nil {
		err = checkKind(command, clauses)
	}
	if err != nil {
		err.form = form
	}
	command.Doubts = doubts(form, text, clauses)
	return command, err
}

// refuseNoCipherSpec keeps a template whose variable is not set from turning TLS off.
func refuseNoCipherSpec(text string, c clause) *Error {
	if c.text == "SSLCIPH" && strings.HasPrefix(text[c.end:], "()") {
		return fault(c.token, "SSLCIPH needs a CipherSpec in its brackets. For no TLS, write SSLCIPH(' ').")
	}
	return nil
}

// doubts returns what IBM MQ may refuse in the way that a command is written.
func doubts(form *admin.Form, text string, clauses []clause) (found []*unsettled.Case) {
	if clauses[0].text == "DEL" {
		found = append(found, unsettled.DeleteSynonym)
	}
	if form.Code == mq.MQCMD_RESET_Q_STATS {
		found = append(found, unsettled.ResetQStatsInMQSC)
	}
	if slices.ContainsFunc(clauses[2:], func(c clause) bool { return text[c.start-1] == ')' }) {
		found = append(found, unsettled.NoBlankBeforeParameter)
	}
	if slices.ContainsFunc(clauses[2:], func(c clause) bool { return c.bracketed && len(c.values) == 0 && c.text != "NAMES" }) {
		found = append(found, unsettled.EmptyBrackets)
	}
	named := map[string]bool{}
	for _, c := range clauses[2:] {
		if !c.bracketed && named[c.text] {
			return append(found, unsettled.RepeatedAttribute)
		}
		named[c.text] = !c.bracketed
	}
	return found
}

// checkKind points at an attribute that the chosen kind lacks, or at the object word if none is chosen.
func checkKind(command *admin.Command, clauses []clause) *Error {
	row, result := command.CheckKind()
	if !result.Failed() {
		return nil
	}
	at := 2 + slices.IndexFunc(clauses[2:], func(c clause) bool { return row.Named(c.text) })
	err := fault(clauses[at].token, "%s.", result.Why)
	err.Reason = result.Reason
	return err
}

func findForm(clauses []clause) (*admin.Form, *Error) {
	if len(clauses) == 0 {
		return nil, fault(token{}, "The command is empty.").listing(verbs())
	}
	first := clauses[0]
	verb, object := cmp.Or(verbSynonyms[first.text], first.text), ""
	if len(clauses) > 1 {
		object = cmp.Or(objectSynonyms[clauses[1].text], clauses[1].text)
	}
	for _, form := range admin.Forms {
		if form.Verb == verb && form.Object == object && !first.bracketed {
			return form, nil
		}
	}
	objects, others := objectsOf(verb), strings.Fields(ibmCommands[verb])
	switch {
	case len(objects)+len(others) == 0:
		return nil, fault(first.token, "%q is not a command.%s", first.text, suggestion(first.text, verbs())).listing(verbs())
	case object == "" || first.bracketed:
		return nil, fault(first.token, "%s needs a type of object after it.", verb).listing(objects)
	case slices.Contains(others, object):
		return nil, unsupported("the command " + verb + " " + object)
	}
	return nil, fault(clauses[1].token, "%s does not take %q.%s", verb, object, suggestion(object, slices.Concat(objects, others))).listing(objects)
}

// name reads what is in brackets after the object word. Only complete options can show that none is needed.
func name(command *admin.Command, c clause, optionsComplete bool) *Error {
	form := command.Form
	if !c.bracketed && form.DefaultName != "" {
		command.Name = form.DefaultName
		return nil
	}
	if !c.bracketed {
		if _, identified := command.Options[form.NameOr]; form.Name == nil || form.NameOptional || identified || form.NameOr != "" && !optionsComplete {
			return nil
		}
		return fault(c.token, "%s needs a name in brackets.", form)
	}
	if form.Name == nil {
		return fault(c.token, "%s takes no name.", form)
	}
	rule := *form.Name
	generic := form.Shows && len(c.values) == 1 && strings.HasSuffix(c.values[0].text, "*")
	if generic {
		c.values = []token{c.values[0]}
		c.values[0].text = strings.TrimSuffix(c.values[0].text, "*")
	}
	rule.Keyword = form.Object
	setting, err := value(&rule, c)
	if err != nil {
		return err
	}
	command.Name = rule.Canonical(setting).Text()
	if generic {
		command.Name += "*"
	} else if command.Name == "" {
		return fault(c.token, "%s needs a name in brackets.", form)
	}
	return nil
}

func parameter(command *admin.Command, c clause) (err *Error) {
	form := command.Form
	option, row := form.Option(c.text), form.Attribute(c.text)
	switch {
	case option != nil && (c.bracketed || option.Bare || row == nil || !form.Shows):
		if _, repeated := command.Options[option.Keyword]; repeated {
			return fault(c.token, "%s is given twice.", option.Keyword)
		}
		command.Options[option.Keyword], err = value(option, c)
	case form.Shows && form.Name != nil && c.text == "WHERE":
		if command.Where != nil {
			return fault(c.token, "A command takes only one WHERE.")
		}
		command.Where, err = filter(form, c)
	case form.Groups[c.text] != nil && !c.bracketed:
		for _, keyword := range form.Groups[c.text] {
			command.Show = append(command.Show, form.Attribute(keyword).ID)
		}
	case slices.Contains(form.Untracked, c.text) && !c.bracketed:
		if !slices.Contains(command.Untracked, c.text) {
			command.Untracked = append(command.Untracked, c.text)
		}
	case row == nil || !form.Shows && !form.Sets:
		err = fault(c.token, "%q is not a parameter of %s.%s", c.text, form, suggestion(c.text, keywordsOf(form)))
		err.UnknownParameter = true
	case form.Shows && c.bracketed:
		return fault(c.token, "DISPLAY names an attribute without a value. To filter, write WHERE(%s EQ value).", row.Keyword)
	case form.Shows:
		command.Show = append(command.Show, row.ID)
	case !row.Writable():
		return fault(c.token, "%s can be displayed but not set.", row.Keyword)
	default:
		if _, repeated := command.Setting(row.ID); repeated {
			return fault(c.token, "%s is given twice.", row.Keyword)
		}
		var setting attr.Setting
		setting, err = value(row, c)
		command.Settings = append(command.Settings, setting)
	}
	return err
}

var operators = map[string]int32{
	"LT": mq.MQCFOP_LESS, "EQ": mq.MQCFOP_EQUAL, "LE": mq.MQCFOP_NOT_GREATER,
	"GT": mq.MQCFOP_GREATER, "NE": mq.MQCFOP_NOT_EQUAL, "GE": mq.MQCFOP_NOT_LESS,
	"LK": mq.MQCFOP_LIKE, "NL": mq.MQCFOP_NOT_LIKE, "CT": mq.MQCFOP_CONTAINS, "EX": mq.MQCFOP_EXCLUDES,
	"CTG": mq.MQCFOP_CONTAINS_GEN, "EXG": mq.MQCFOP_EXCLUDES_GEN,
}

func filter(form *admin.Form, c clause) (*admin.Filter, *Error) {
	if len(c.values) != 3 {
		return nil, fault(c.token, "WHERE takes an attribute, an operator and a value, as in WHERE(CURDEPTH GT 0).")
	}
	keyword, operator, operand := c.values[0], c.values[1], c.values[2]
	row := form.Attribute(keyword.text)
	if slices.Contains(form.Untracked, keyword.text) && operators[operator.text] != 0 {
		return &admin.Filter{Operator: operators[operator.text]}, nil // with no attribute, it matches nothing
	}
	if row == nil {
		return nil, fault(keyword, "%q is not an attribute of %s.%s", keyword.text, form.Object, suggestion(keyword.text, keywordsOf(form)))
	}
	if slices.Contains(form.Unfiltered, row.Keyword) {
		return nil, fault(keyword, "%s cannot test %s with WHERE.", form, row.Keyword)
	}
	if !admin.Suits(operators[operator.text], row) {
		return nil, fault(operator, "%s cannot be tested with %q. Compare with LT, LE, EQ, NE, GE or GT; "+
			"match text with LK or NL; search a list with CT, EX, CTG or EXG.", row.Keyword, operator.text)
	}
	if row.Bare {
		operand.text = cmp.Or(map[string]string{"YES": row.Keyword, "NO": "NO" + row.Keyword}[operand.text], operand.text)
	}
	setting, err := item(row, operand)
	return &admin.Filter{Operator: operators[operator.text], Value: setting}, err
}
