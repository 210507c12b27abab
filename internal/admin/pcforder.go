package admin

import "github.com/emcue-mq/emcue/internal/mq"

// PCFAttributeList returns the id of the list in which a command names the attributes that it wants, or 0.
func PCFAttributeList(command int32) int32 { return pcfSelectors[command] }

// PCFRequired returns the ids of the names and the type that a command always starts with, in their order.
func PCFRequired(command int32) (ids []int32) {
	forms := PCFForms(command)
	if len(forms) == 0 {
		return nil
	}
	form := forms[0]
	if form.Name == nil || form.NameOptional || form.DefaultName != "" || form.NameOr != "" || form.Name.ID == mq.MQBACF_CONNECTION_ID {
		return nil
	}
	ids = []int32{form.Name.ID}
	if c, copies := pcfCopies[command]; copies {
		ids = []int32{form.Option("LIKE").ID, c.toName}
	}
	if form.Sets && len(form.Kinds) > 0 && len(forms)+len(form.Kinds) > 2 && form.Kinds[0].Selector() != nil {
		ids = append(ids, form.Kinds[0].Selector().ID)
	}
	return ids
}
