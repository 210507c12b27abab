package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

const maxMistakes = 10

// inquest looks for the grants that were probably meant to allow a refused call.
type inquest struct {
	*Guard
	*Decision
	found []report.Mistake
}

func (q *inquest) note(kind, format string, args ...any) {
	if m := (report.Mistake{Kind: kind, Text: fmt.Sprintf(format, args...)}); len(q.found) < maxMistakes && !slices.Contains(q.found, m) {
		q.found = append(q.found, m)
	}
}

// helps reports whether rights include one that is missing.
func (q *inquest) helps(rights grant.Rights) bool { return implied(rights)&q.Missing != 0 }

func (g *Guard) mistakes(d *Decision) []report.Mistake {
	q := &inquest{Guard: g, Decision: d}
	q.hiddenProfiles()
	for _, entity := range d.Principal.Entities() {
		q.foldedEntity(entity)
		for _, r := range g.catalog.Authority.Held(entity, d.Type) {
			if q.helps(r.Rights) {
				q.strayRecord(r)
			}
		}
	}
	return q.found
}

func (q *inquest) hiddenProfiles() {
	for _, step := range q.Steps {
		for _, records := range step.Records {
			for _, wider := range records[1:] {
				if q.helps(wider.Rights) {
					q.note(report.HiddenProfile, "Profile %s gives %s %q %s, but for %s the narrower profile %s is used instead: profiles are not added together.",
						wider.Profile, wider.Entity.Kind(), wider.Entity.Name, wider.Rights, step.Object, records[0].Profile)
				}
			}
		}
	}
}

const foldingAdvice = "MQSC folds what is not in quotes to upper case."

func (q *inquest) foldedEntity(entity grant.Entity) {
	folded := grant.Entity{Name: strings.ToUpper(entity.Name), Group: entity.Group}
	for _, step := range q.Steps {
		if records := q.catalog.Authority.Covering(folded, q.Type, step.Object); folded != entity && records != nil && q.helps(records[0].Rights) {
			q.note(report.FoldedName, "The grant on %s is for %s %q, not %q: %s", records[0].Profile, entity.Kind(), folded.Name, entity.Name, foldingAdvice)
		}
	}
}

// strayRecord looks at a record that has a missing right, to see why it did not apply.
func (q *inquest) strayRecord(r grant.Record) {
	if slices.ContainsFunc(q.Steps, func(s Step) bool { return grant.Covers(r.Profile, s.Object) }) {
		return // it was hidden
	}
	for _, step := range q.Steps {
		if grant.Covers(strings.ToUpper(r.Profile), strings.ToUpper(step.Object)) {
			q.note(report.FoldedName, "The grant names %s, but the object is %s: %s", r.Profile, step.Object, foldingAdvice)
			return
		}
	}
	switch {
	case q.Type == mq.MQOT_Q:
		if o := q.catalog.Find(attr.ClassQueue, q.Object); o != nil && grant.Covers(r.Profile, o.Definition().Text(mq.MQCA_BASE_OBJECT_NAME)) {
			q.note(report.WrongObject, "The grant on %s covers the target of alias %s, but it is the name opened that is checked.", r.Profile, q.Object)
		}
	case q.Object == "":
		q.strayTopicRecord(r)
	}
}

func (q *inquest) strayTopicRecord(r grant.Record) {
	objects := q.topicsCovered(r.Profile)
	if len(objects) == 0 && resemblesString(r.Profile, q.Topic) {
		q.note(report.MissingObject, "The grant to %s %q names the topic object %s, which does not exist. A profile names an object, never a topic string.",
			r.Entity.Kind(), r.Entity.Name, r.Profile)
	}
	for _, o := range objects {
		text, stem := o.Text(mq.MQCA_TOPIC_STRING), q.stem()
		switch {
		case text == "":
		case q.Pattern != nil && q.Pattern.Wild() && (q.Pattern.StemLength() == 0 || topic.Within(text, stem)):
			q.note(report.WildcardAbove, "The wildcard starts above the grant on %s, which covers %q. A subscription that starts with that string would be allowed.",
				o.Name(), text)
		case strings.HasSuffix(text, "/") && strings.HasPrefix(stem, text):
			q.note(report.WrongObject, "The grant is on %s, whose string %q ends in an empty level, so it is not above this topic.", o.Name(), text)
		case topic.Within(strings.ToUpper(stem), strings.ToUpper(text)):
			q.note(report.FoldedName, "The grant is on %s, whose string %q differs from this topic in case: %s", o.Name(), text, foldingAdvice)
		case r.Profile == o.Name() && resemblesString(r.Profile, q.Topic):
			q.note(report.WrongObject, "The grant is on the topic object %s, but its string is %q. A profile names an object, never a topic string.", o.Name(), text)
		}
	}
}

// topicsCovered returns the topic objects that a profile covers.
func (g *Guard) topicsCovered(profile string) (objects []*attr.Object) {
	candidates := []*catalog.Object{g.catalog.Find(attr.ClassTopic, profile)}
	if grant.Generic(profile) {
		candidates = g.catalog.List(attr.ClassTopic)
	}
	for _, o := range candidates {
		if o != nil && grant.Covers(profile, o.Definition().Name()) {
			objects = append(objects, o.Definition())
		}
	}
	return objects
}

// resemblesString reports whether a profile looks like a topic string, or one above it, whatever its case and separators.
func resemblesString(profile, text string) bool {
	normal := func(s string) string { return strings.Trim(strings.ReplaceAll(strings.ToUpper(s), ".", "/"), "/") }
	start, _, generic := strings.Cut(strings.ReplaceAll(profile, "?", "*"), "*")
	start = normal(start)
	if generic {
		return start != "" && strings.HasPrefix(normal(text), start)
	}
	return topic.Within(normal(text), start)
}
