package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/grant"
	"github.com/emcue-mq/emcue/internal/format/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Audit returns the grants that apply to no object, and those that apply to the base topic.
func (g *Guard) Audit() []report.Finding {
	records := slices.DeleteFunc(g.catalog.Authority.Records(false), func(r grant.Record) bool {
		return catalog.ClassOf(r.Type) == 0 || r.Type == mq.MQOT_Q_MGR || r.Profile == grant.ClassProfile || r.Rights == 0
	})
	findings, inventories := []report.Finding{}, map[int32]*inventory{}
	for _, r := range records {
		if inventories[r.Type] == nil {
			inventories[r.Type] = inventoryOf(g.catalog.Unsorted(catalog.ClassOf(r.Type)), genericProfiles(records, r.Type))
		}
		if kind, text := g.judge(r, inventories[r.Type]); kind != "" {
			findings = append(findings, report.Finding{Kind: kind, Record: report.RecordOf(r), Text: text})
		}
	}
	return findings
}

func genericProfiles(records []grant.Record, objectType int32) *grant.ProfileSet {
	var profiles grant.ProfileSet
	for _, r := range records {
		if r.Type == objectType && grant.Generic(r.Profile) {
			profiles.Add(r.Profile)
		}
	}
	return &profiles
}

func (g *Guard) judge(r grant.Record, objects *inventory) (kind, text string) {
	switch {
	case r.Type == mq.MQOT_TOPIC && grant.Covers(r.Profile, catalog.BaseTopic):
		if applying := g.catalog.Authority.Covering(r.Entity, r.Type, catalog.BaseTopic); applying != nil && applying[0].Profile == r.Profile {
			return report.BaseTopic, fmt.Sprintf("It covers %s, so it applies to every topic outside %s.", catalog.BaseTopic, catalog.AdminBranch)
		}
	case objects.covering[r.Profile]:
	case grant.Generic(r.Profile):
		return report.EmptyProfile, fmt.Sprintf("It covers no %s object.", grant.TypeOf(r.Type))
	default:
		return report.MissingObject, fmt.Sprintf("There is no %s object of this name.%s", grant.TypeOf(r.Type), objects.hint(r))
	}
	return "", ""
}

// inventory is the objects of one type.
type inventory struct {
	// covering holds the objects' names, and the generic profiles that cover any.
	covering map[string]bool
	// These lead to a name: from its upper case, and from a topic object's string.
	byUpper, byString map[string]string
}

func inventoryOf(objects []*catalog.Object, generic *grant.ProfileSet) *inventory {
	v := &inventory{covering: make(map[string]bool, len(objects)), byUpper: make(map[string]string, len(objects)), byString: map[string]string{}}
	for _, o := range objects {
		d := o.Definition()
		name, upper := d.Name(), strings.ToUpper(d.Name())
		v.covering[name], v.byUpper[upper] = true, max(v.byUpper[upper], name) // the same hint, whatever the order
		for profile := range generic.Covering(name) {
			v.covering[profile] = true
		}
		if d.Kind() == attr.Topic {
			text := d.Text(mq.MQCA_TOPIC_STRING)
			v.byString[text] = max(v.byString[text], name)
		}
	}
	return v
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
