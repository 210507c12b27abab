package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Audit returns the grants that apply to no object, and those that apply to the base topic.
func (g *Guard) Audit() []report.Finding {
	records := slices.DeleteFunc(g.catalog.Authority.Unsorted(false), func(r grant.Record) bool {
		return catalog.ClassOf(r.Type) == 0 || r.Type == mq.MQOT_Q_MGR || r.Profile == grant.ClassProfile || r.Rights == 0
	})
	inventories := map[int32]*inventory{}
	for _, r := range records {
		if inventories[r.Type] == nil {
			inventories[r.Type] = inventoryOf(g.catalog.Unsorted(catalog.ClassOf(r.Type)))
		}
		if grant.Generic(r.Profile) {
			inventories[r.Type].idle.Add(r.Profile)
		}
	}
	for _, v := range inventories {
		v.findIdleProfiles()
	}
	records = slices.DeleteFunc(records, func(r grant.Record) bool { return !g.deservesALook(r, inventories[r.Type]) })
	slices.SortFunc(records, grant.Compare)
	findings := make([]report.Finding, len(records))
	for i, r := range records {
		findings[i] = inventories[r.Type].describe(r)
	}
	return findings
}

func coversBaseTopic(r grant.Record) bool {
	return r.Type == mq.MQOT_TOPIC && grant.Covers(r.Profile, catalog.BaseTopic)
}

func (g *Guard) deservesALook(r grant.Record, objects *inventory) bool {
	switch {
	case coversBaseTopic(r):
		applying := g.catalog.Authority.Covering(r.Entity, r.Type, catalog.BaseTopic)
		return applying != nil && applying[0].Profile == r.Profile
	case grant.Generic(r.Profile):
		return objects.idle.Has(r.Profile)
	}
	return g.catalog.Find(catalog.ClassOf(r.Type), r.Profile) == nil
}

// inventory is the objects of one type.
type inventory struct {
	names []string
	// idle starts with the generic profiles for the type, and ends with those that cover no object.
	idle grant.ProfileSet
	// These lead to a name: from its upper case, and from a topic object's string.
	byUpper, byString map[string]string
}

func inventoryOf(objects []*catalog.Object) *inventory {
	v := &inventory{names: make([]string, len(objects)), byUpper: make(map[string]string, len(objects)), byString: map[string]string{}}
	for i, o := range objects {
		d := o.Definition()
		name, upper := d.Name(), strings.ToUpper(d.Name())
		v.names[i], v.byUpper[upper] = name, max(v.byUpper[upper], name) // the same hint, whatever the order
		if d.Kind() == attr.Topic {
			text := d.Text(mq.MQCA_TOPIC_STRING)
			v.byString[text] = max(v.byString[text], name)
		}
	}
	return v
}

// findIdleProfiles drops each profile at its first object, so that a wide one is not found again for every other.
func (v *inventory) findIdleProfiles() {
	var covering []string
	for _, name := range v.names {
		covering = slices.AppendSeq(covering[:0], v.idle.Covering(name))
		for _, profile := range covering {
			v.idle.Remove(profile)
		}
	}
}

// describe explains a record that deserves a look.
func (v *inventory) describe(r grant.Record) report.Finding {
	f := report.Finding{Record: report.RecordOf(r)}
	switch {
	case coversBaseTopic(r):
		f.Kind, f.Text = report.BaseTopic, fmt.Sprintf("It covers %s, so it applies to every topic outside %s.", catalog.BaseTopic, catalog.AdminBranch)
	case grant.Generic(r.Profile):
		f.Kind, f.Text = report.EmptyProfile, fmt.Sprintf("It covers no %s object.", grant.TypeOf(r.Type))
	default:
		f.Kind, f.Text = report.MissingObject, fmt.Sprintf("There is no %s object of this name.%s", grant.TypeOf(r.Type), v.hint(r))
	}
	return f
}

// hint says what a record for a missing object was probably meant for.
func (v *inventory) hint(r grant.Record) string {
	if name := v.byString[r.Profile]; name != "" {
		return fmt.Sprintf(" This is the topic string of %s, and a profile names an object.", name)
	}
	if name := v.byUpper[strings.ToUpper(r.Profile)]; name != "" {
		return fmt.Sprintf(" There is one named %s: %s", name, foldingAdvice)
	}
	if r.Type == mq.MQOT_TOPIC {
		return " A profile names an object, never a topic string."
	}
	return ""
}
