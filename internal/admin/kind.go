package admin

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Kind returns the kind that an option such as CHLTYPE chooses, or else the form's first, or 0 if it has none.
func (c *Command) Kind() attr.Kind {
	kinds := c.Form.Kinds
	if len(kinds) == 0 {
		return 0
	}
	for _, kind := range kinds {
		if selector := kind.Selector(); selector != nil && c.Options[selector.Keyword] == selector.Default {
			return kind
		}
	}
	return kinds[0]
}

// CheckKind checks that a DEFINE or ALTER of several kinds chooses one, and sets only what that kind has.
// On failure it also returns the attribute at fault.
func (c *Command) CheckKind() (*attr.Definition, mq.Result) {
	if !c.Form.Sets || len(c.Form.Kinds) < 2 {
		return nil, mq.OK
	}
	kind := c.Kind()
	selector := kind.Selector()
	if _, chosen := c.Options[selector.Keyword]; !chosen {
		return selector, mq.Failf(mq.MQRCCF_PARM_MISSING, "%s needs %s, which takes %s", c.Form, selector.Keyword, selector.Range())
	}
	for _, setting := range c.Settings {
		if kind.Attribute(setting.ID) != nil {
			continue
		}
		reason := int32(mq.MQRCCF_PARM_CONFLICT)
		switch selector.ID {
		case mq.MQIACH_CHANNEL_TYPE:
			reason = mq.MQRCCF_WRONG_CHANNEL_TYPE
		case mq.MQIACF_CHLAUTH_TYPE:
			reason = mq.MQRCCF_WRONG_CHLAUTH_TYPE
		}
		for _, other := range c.Form.Kinds {
			if row := other.Attribute(setting.ID); row != nil {
				return row, mq.Failf(reason, "%s is not an attribute of a %s", row.Keyword, kind.Title())
			}
		}
	}
	return nil, mq.OK
}
