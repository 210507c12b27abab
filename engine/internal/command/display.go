package command

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

func displayObjects(r *request) ([]*attr.Object, mq.Result) { return r.chosen(r.candidates()) }

// candidates returns the named objects that the command's name may stand for.
func (r *request) candidates() []*attr.Object { return r.candidatesIn(r.kind().Class()) }

func (r *request) candidatesIn(class attr.Class) []*attr.Object {
	if r.Generic() || r.Name == "" {
		named := r.named(class)
		snapshots := make([]*attr.Object, len(named))
		for i, o := range named {
			snapshots[i] = o.Snapshot()
		}
		return snapshots
	}
	if o := r.manager.Lookup(class, r.Name); o != nil {
		return []*attr.Object{o}
	}
	return nil
}

// named returns the objects that a generic or blank name covers, in name order.
func (r *request) named(class attr.Class) []*catalog.Object {
	// Each name is three pointers away from its object, and a sort that followed them would wait for memory at each step.
	type entry struct {
		name   string
		object *catalog.Object
	}
	objects := r.manager.Catalog.Unsorted(class)
	entries := make([]entry, 0, len(objects))
	for _, o := range objects {
		if name := o.Definition().Name(); r.Name == "" || admin.MatchName(r.Name, name) {
			entries = append(entries, entry{name, o})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	for i, e := range entries {
		objects[i] = e.object
	}
	return objects[:len(entries)]
}

// chosen keeps the objects that a DISPLAY asks for. It fails if there are none.
func (r *request) chosen(candidates []*attr.Object) ([]*attr.Object, mq.Result) {
	named := slices.DeleteFunc(candidates, func(o *attr.Object) bool {
		return !slices.Contains(r.Form.Kinds, o.Kind()) || r.Name != "" && !admin.MatchName(r.Name, o.Name()) || r.hides(o)
	})
	result := r.unknown()
	if len(named) > 0 {
		result.Why = "the name is known, but no object meets the command's conditions"
	}
	found := slices.DeleteFunc(named, func(o *attr.Object) bool { return !r.passesOptions(o) || r.Where != nil && !r.Where.Matches(o) })
	if len(found) == 0 {
		return nil, result
	}
	return found, mq.OK
}

// passesOptions applies the options that are named after attributes, such as TYPE and DURABLE.
func (r *request) passesOptions(o *attr.Object) bool {
	for keyword, wanted := range r.Options {
		if r.Form.Attribute(keyword) == nil {
			continue
		}
		filter := admin.Filter{Operator: mq.MQCFOP_EQUAL, Value: wanted}
		switch word, _ := r.Form.Option(keyword).WordFor(wanted.Int()); {
		case word == "ALL":
			continue
		case word == "USER":
			filter = admin.Filter{Operator: mq.MQCFOP_NOT_EQUAL, Value: attr.Int(wanted.ID, mq.MQSUBTYPE_PROXY)}
		case wanted.Type == attr.String:
			filter.Operator = mq.MQCFOP_LIKE
		}
		if !filter.Matches(o) {
			return false
		}
	}
	return true
}
