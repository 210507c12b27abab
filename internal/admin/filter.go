package admin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Filter is a condition on one attribute.
type Filter struct {
	Operator int32        // an MQCFOP value
	Value    attr.Setting // never a list
}

// MatchName reports whether a name, which is generic if it ends in *, stands for this text.
func MatchName(name, text string) bool {
	if stem, generic := strings.CutSuffix(name, "*"); generic {
		return strings.HasPrefix(text, stem)
	}
	return name == text
}

// Suits reports whether an operator can be applied to an attribute.
func Suits(operator int32, row *attr.Definition) bool {
	switch operator {
	case mq.MQCFOP_LIKE, mq.MQCFOP_NOT_LIKE:
		return row.Type == attr.String
	case mq.MQCFOP_CONTAINS, mq.MQCFOP_EXCLUDES:
		return row.Type == attr.IntegerList || row.Type == attr.StringList
	case mq.MQCFOP_CONTAINS_GEN, mq.MQCFOP_EXCLUDES_GEN:
		return row.Type == attr.StringList
	}
	return operator >= mq.MQCFOP_LESS && operator <= mq.MQCFOP_NOT_LESS && row.Type != attr.IntegerList && row.Type != attr.StringList
}

// Matches reports whether an object meets the condition. One that lacks the attribute never does, nor does a secret.
func (f *Filter) Matches(o *attr.Object) bool {
	row := o.Kind().Attribute(f.Value.ID)
	if row == nil || row.Secret {
		return false
	}
	held, wanted := o.Get(row.ID), row.Canonical(f.Value)
	switch f.Operator {
	case mq.MQCFOP_LIKE, mq.MQCFOP_NOT_LIKE, mq.MQCFOP_CONTAINS_GEN, mq.MQCFOP_EXCLUDES_GEN:
		found := slices.ContainsFunc(held.Texts(), func(text string) bool { return MatchName(wanted.Text(), text) })
		return found == (f.Operator == mq.MQCFOP_LIKE || f.Operator == mq.MQCFOP_CONTAINS_GEN)
	case mq.MQCFOP_CONTAINS, mq.MQCFOP_EXCLUDES:
		if row.Type == attr.IntegerList {
			return slices.Contains(held.Ints(), wanted.Int()) == (f.Operator == mq.MQCFOP_CONTAINS)
		}
		return slices.Contains(held.Texts(), wanted.Text()) == (f.Operator == mq.MQCFOP_CONTAINS)
	}
	// Each remaining operator is the sum of the orders that it accepts.
	order := cmp.Or(cmp.Compare(held.Int(), wanted.Int()), cmp.Compare(held.Text(), wanted.Text()))
	return f.Operator&[]int32{mq.MQCFOP_LESS, mq.MQCFOP_EQUAL, mq.MQCFOP_GREATER}[order+1] != 0
}
