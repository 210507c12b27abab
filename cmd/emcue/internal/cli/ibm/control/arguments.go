package control

import (
	"fmt"
	"strings"
)

// flagRule says how a command treats one flag.
type flagRule struct {
	takesValue bool
	// noEffect, if set, is why the flag is accepted and changes nothing.
	noEffect string
	// refused, if set, is why the flag is not accepted.
	refused string
}

type givenFlag struct{ name, value string }

// arguments is a command line in IBM's manner: flags have one dash and one or more letters,
// and a value follows its flag with or without a blank.
type arguments struct {
	flags     []givenFlag
	names     []string
	wantsHelp bool
}

func parseArguments(args []string, rules map[string]flagRule) (parsed arguments, err error) {
	for i := 0; i < len(args); i++ {
		text, isFlag := strings.CutPrefix(args[i], "-")
		if !isFlag {
			parsed.names = append(parsed.names, text)
			continue
		}
		if text == "?" || text == "-help" {
			return arguments{wantsHelp: true}, nil
		}
		given, known := matchFlag(text, rules)
		rule := rules[given.name]
		switch {
		case !known:
			return parsed, fmt.Errorf("%q is not one of its flags", args[i])
		case rule.refused != "":
			return parsed, fmt.Errorf("-%s is not supported: %s", given.name, rule.refused)
		case rule.takesValue && given.value == "":
			i++
			if i == len(args) {
				return parsed, fmt.Errorf("-%s needs a value", given.name)
			}
			given.value = args[i]
		}
		parsed.flags = append(parsed.flags, given)
	}
	return parsed, nil
}

// matchFlag finds the longest flag that text starts with. Only a flag that takes a value may have more after it.
func matchFlag(text string, rules map[string]flagRule) (givenFlag, bool) {
	for length := len(text); length > 0; length-- {
		if rule, known := rules[text[:length]]; known && (rule.takesValue || length == len(text)) {
			return givenFlag{text[:length], text[length:]}, true
		}
	}
	return givenFlag{}, false
}

func (a arguments) has(name string) bool { return len(a.values(name)) > 0 }

// value returns the last value given for a flag.
func (a arguments) value(name string) (value string, given bool) {
	values := a.values(name)
	if len(values) == 0 {
		return "", false
	}
	return values[len(values)-1], true
}

func (a arguments) values(name string) (values []string) {
	for _, given := range a.flags {
		if given.name == name {
			values = append(values, given.value)
		}
	}
	return values
}
