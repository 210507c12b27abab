package authority

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/mq"
)

type arguments struct {
	qmgr, profile, component string
	objectType               *grant.ObjectType
	entities                 []grant.Entity
	// authorities holds each +word and -word, in order.
	authorities []string
	switches    string
	help        bool
}

func (t *command) parse(args []string) (*arguments, error) {
	a := &arguments{}
	for ; len(args) > 0; args = args[1:] {
		var err error
		switch arg := args[0]; {
		case arg == "-?" || arg == "--help":
			return &arguments{help: true}, nil
		case t.takesAuthorities && strings.HasPrefix(arg, "+"):
			a.authorities = append(a.authorities, arg)
		case len(arg) < 2 || arg[0] != '-':
			err = ibm.BadArguments.Becausef("%q is not a flag; put a generic profile in quotes, or the shell will expand it", arg)
		case len(arg) == 2 && strings.Contains(t.switches, arg[1:]):
			a.switches += arg[1:]
		case len(arg) == 2 && len(args) == 1:
			err = ibm.BadArguments.Becausef("%q is not one of its flags, or needs a value", arg)
		case len(arg) == 2:
			err, args = a.set(arg[1], args[1]), args[1:]
		case t.takesAuthorities && (!strings.Contains("mtn", arg[1:2]) || strings.EqualFold(arg, "-none")):
			// No name may be joined to -p or -g here, or a slip such as -putt would name the user utt.
			a.authorities = append(a.authorities, arg)
		default:
			err = a.set(arg[1], arg[2:])
		}
		if err != nil {
			return nil, err
		}
	}
	return a, nil
}

func (a *arguments) set(flag byte, value string) error {
	result := mq.OK
	switch flag {
	case 'm':
		a.qmgr = value
	case 's':
		a.component = value
	case 'n':
		if a.profile != "" {
			return ibm.BadArguments.Becausef("-n is given twice")
		}
		a.profile = value
		if !strings.EqualFold(value, grant.ClassProfile) {
			result = grant.CheckProfile(value)
		}
	case 't':
		if a.objectType != nil {
			return ibm.BadType.Becausef("-t is given twice")
		}
		a.objectType = grant.TypeNamed(strings.ToLower(value))
		if a.objectType == nil {
			return ibm.BadType.Becausef("-t takes one of %s, not %q", typeNames(), value)
		}
	case 'p', 'g':
		entity := grant.Entity{Name: value, Group: flag == 'g'}
		a.entities, result = append(a.entities, entity), entity.Check()
	default:
		return ibm.BadArguments.Becausef("%q is not one of its flags", "-"+string(rune(flag)))
	}
	if result.Failed() {
		return ibm.BadArguments.Becausef("%s", result.Why)
	}
	return nil
}

func typeNames() string {
	var names []string
	for _, t := range grant.ObjectTypes {
		names = append(names, t.String())
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func (a *arguments) has(flag string) bool { return strings.Contains(a.switches, flag) }

// requireTarget checks that the flags say whose authority is meant, and on what.
func (a *arguments) requireTarget() error {
	switch {
	case a.objectType == nil:
		return ibm.NoType.Becausef("give -t with one of %s", typeNames())
	case a.profile == "" && a.objectType.Code != mq.MQOT_Q_MGR:
		return ibm.NoName.Becausef("give -n with the name of the %s", a.objectType)
	case a.entities == nil:
		return ibm.NoEntity.Becausef("give -p with a user or -g with a group")
	}
	return nil
}

func (a *arguments) refuseSeveralEntities() error {
	if len(a.entities) > 1 {
		return ibm.BadArguments.Becausef("give only one -p or -g")
	}
	return nil
}

// parameters returns the flags as MQSC, with the value of -n under nameKeyword.
func (a *arguments) parameters(nameKeyword string) (text string) {
	values := map[string][]string{}
	add := func(keyword, value string) {
		if value != "" {
			values[keyword] = append(values[keyword], mqsc.Quote(value))
		}
	}
	add(nameKeyword, a.profile)
	add("SERVCOMP", a.component)
	if a.objectType != nil {
		add("OBJTYPE", a.objectType.String())
	}
	for _, entity := range a.entities {
		add(entity.Kind(), entity.Name)
	}
	for keyword, list := range values {
		text += " " + keyword + "(" + strings.Join(list, ",") + ")"
	}
	return text
}
