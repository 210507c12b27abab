package command

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file says so when a command asks for what emcue does not do: in the response, in the log, and to emcue doctor.

func everyAttribute(int32) bool { return true }

// notesOn returns what stands in the way of an object, through the attributes that are wanted.
func notesOn(m *qmgr.Manager, o *attr.Object, wanted func(id int32) bool) []attr.Note {
	notes := o.Notes(wanted)
	if isChannelRule(o.Kind()) {
		return append(notes, m.Admission.Notes(o)...)
	}
	if o.Kind() == attr.ClientConn {
		notes = append(notes, tableNotes(m, o.Name())...)
	}
	for _, c := range circumstances {
		if c.kind != o.Kind() || !wanted(c.id) {
			continue
		}
		if caveat := c.caveat(m, o); caveat != nil {
			notes = append(notes, attr.Note{Caveat: caveat, About: c.kind.Attribute(c.id).Keyword})
		}
	}
	return notes
}

// tableNotes says why the channel table does not match a client-connection channel, if it does not.
func tableNotes(m *qmgr.Manager, name string) []attr.Note {
	fault := m.ChannelTableFault(name)
	if fault == nil {
		return nil
	}
	return []attr.Note{{About: "The channel table", Caveat: &attr.Caveat{
		Grade: attr.WillNotWork, Effect: "Clients do not see this change: " + fault.Error() + ".", Fix: "Correct that. The next change to the channel, or a restart, then writes it; a deleted one needs runmqsc -n.",
	}}}
}

// addNotes is for a command that has been done. An ALTER hears only of what it names, and a DEFINE of what it copies too.
func (r *request) addNotes() {
	if r.Form.Sets && !isChannelRule(r.kind()) {
		wanted := func(id int32) bool {
			_, given := r.Setting(id)
			return given || r.Form.Verb == "DEFINE"
		}
		if o := r.manager.Catalog.Find(r.kind().Class(), r.Name); o != nil {
			r.notes = append(r.notes, notesOn(r.manager, o.Definition(), wanted)...)
		} else if r.kind() == attr.Sub {
			for _, s := range r.subscriptions() {
				r.notes = append(r.notes, notesOn(r.manager, s.Definition, wanted)...)
			}
		}
	}
	if r.Form.Verb == "DELETE" && r.Options["CHLTABLE"].Int() == mq.MQCHTAB_CLNTCONN {
		r.notes = append(r.notes, tableNotes(r.manager, r.Name)...)
	}
	for _, note := range r.notes {
		r.manager.Log.Noted(r.place, title(r.Command), reported(note))
	}
}

// noteLines returns what MQSC adds to the message for success. No line has a message's id, since scripts search for those.
func (r *request) noteLines() (lines string) {
	for _, note := range r.notes {
		lines += "   Note: " + note.String() + "\n"
	}
	return lines
}

// title names a command by its verb and its object.
func title(c *admin.Command) string {
	if c.Form.Name == nil || c.Name == "" {
		return c.Form.String()
	}
	return c.Form.String() + "(" + mqsc.Quote(c.Name) + ")"
}

// Noting returns a processor whose scripts tell of their commands' notes, with their places. It tells of a few with each caveat.
func (p *Processor) Noting(tell func(note string)) *Processor {
	const maxTold = 5
	noting, told := *p, map[attr.Caveat]int{}
	noting.onNote = func(r *request, note attr.Note) {
		switch told[*note.Caveat]++; {
		case told[*note.Caveat] <= maxTold:
			tell(fmt.Sprintf("%s: %s: %s", r.place, title(r.Command), note))
		case told[*note.Caveat] == maxTold+1:
			tell(fmt.Sprintf("%s: from here on, notes like those on %s are left out; emcue assess lists them all", r.place, note.About))
		}
	}
	return &noting
}

func reported(note attr.Note) report.Note {
	return report.Note{Grade: note.Grade.String(), About: note.About, Effect: note.Effect, Fix: note.Fix}
}

// reportNotes lists the notes of the queue manager as it stands. Anybody may ask, and is shown what a DISPLAY would show.
func reportNotes(r *request) (any, mq.Result) {
	const maxNamed = 5
	m := r.manager
	answer := report.Notes{QueueManager: m.Name(), Notes: []report.SharedNote{}}
	if r.principal().Administrator { // they name files, and quote commands
		answer.Start = m.StartNotes
	} else if len(m.StartNotes) > 0 {
		answer.Hidden++
	}
	places := map[report.Note]int{}
	for _, o := range definitions(m) {
		notes := notesOn(m, o, everyAttribute)
		if o.Kind() == attr.QMgr {
			notes = append(notes, slices.Concat(unknownConnAuth(m), hierarchyNotes(m))...)
		}
		if notes != nil && !r.mayDisplay(o) {
			answer.Hidden++
			continue
		}
		for _, found := range notes {
			note := reported(found)
			if _, seen := places[note]; !seen {
				places[note], answer.Notes = len(answer.Notes), append(answer.Notes, report.SharedNote{Note: note})
			}
			shared := &answer.Notes[places[note]]
			if shared.Count++; shared.Count <= maxNamed {
				shared.Objects = append(shared.Objects, o.Kind().String()+"("+mqsc.Quote(o.Name())+")")
			}
		}
	}
	slices.SortStableFunc(answer.Notes, func(a, b report.SharedNote) int { return cmp.Compare(rank(b.Grade), rank(a.Grade)) })
	return answer, mq.OK
}

func rank(grade string) int {
	return slices.Index([]string{report.Works, report.Differs, report.WillNotWork}, grade)
}

// definitions returns the objects, subscriptions and CHLAUTH records. A queue that was made from a model is left to its model.
func definitions(m *qmgr.Manager) (all []*attr.Object) {
	listed := map[attr.Class]bool{}
	for _, kind := range attr.Kinds() {
		if listed[kind.Class()] {
			continue
		}
		listed[kind.Class()] = true
		for _, o := range m.Catalog.List(kind.Class()) {
			if d := o.Definition(); o.Queue == nil || d.Int(mq.MQIA_DEFINITION_TYPE) == mq.MQQDT_PREDEFINED {
				all = append(all, d)
			}
		}
	}
	for _, s := range m.Broker.Subscriptions() {
		all = append(all, s.Definition)
	}
	return append(all, m.Admission.Rules()...)
}

func isChannelRule(kind attr.Kind) bool { return kind.Attribute(mq.MQIACF_CHLAUTH_TYPE) != nil }

func (r *request) mayDisplay(o *attr.Object) bool {
	if o.Kind() == attr.QMgr || o.Kind() == attr.Sub || isChannelRule(o.Kind()) {
		return r.allowed(guard.OnQMgr(grant.Display))
	}
	return r.allowed(guard.OnObject(grant.Display, catalog.ObjectType(o.Kind().Class()), o.Name()))
}
