// Package report holds what emcue's own commands answer. It crosses the link as JSON, and is also what
// their --json flags print, so field names are kept for ever and only added to.
package report

import (
	"time"

	"github.com/emcue-mq/emcue/internal/admin/grant"
)

// Record is an authority record.
type Record struct {
	ObjectType  string   `json:"objectType"`
	Profile     string   `json:"profile"`
	Entity      string   `json:"entity"`
	EntityType  string   `json:"entityType"`
	Authorities []string `json:"authorities"`
	// HiddenBy is the more specific profile of the same entity that is used in place of this one, if any.
	HiddenBy string `json:"hiddenBy,omitempty"`
}

// RecordOf describes a record.
func RecordOf(r grant.Record) Record {
	return Record{
		ObjectType: grant.TypeOf(r.Type).String(), Profile: r.Profile,
		Entity: r.Entity.Name, EntityType: r.Entity.Kind(), Authorities: r.Rights.Names(),
	}
}

// Explanation is how one authority check was decided.
type Explanation struct {
	User          string   `json:"user"`
	Groups        []string `json:"groups"`
	Administrator bool     `json:"administrator"`

	// Needs are the authorities asked for, on a topic string if ObjectType is "topic" and Topic is set, or else on Object.
	Needs      []string `json:"needs"`
	ObjectType string   `json:"objectType"`
	Object     string   `json:"object,omitempty"`
	Topic      string   `json:"topic,omitempty"`

	Allowed bool     `json:"allowed"`
	Missing []string `json:"missing,omitempty"`
	// Checked holds the objects that were looked at, in order.
	Checked []Check `json:"checked"`
	// Mistakes are likely causes of a refusal.
	Mistakes []Mistake `json:"mistakes,omitempty"`
	Fix      *Fix      `json:"fix,omitempty"`

	// These are set for a call that was really refused. Repeats of one refusal are counted, and Time is the last.
	Program string    `json:"program,omitempty"`
	PID     int       `json:"pid,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	Count   int       `json:"count,omitempty"`
}

// Check is one object in an Explanation.
type Check struct {
	Object string `json:"object"`
	// Topic is a topic object's string.
	Topic   string   `json:"topic,omitempty"`
	Grants  bool     `json:"grants"`
	Records []Record `json:"records"`
}

// Mistake is a grant that was probably meant to allow the call.
type Mistake struct {
	Kind string `json:"kind"`
	// Text is a sentence, in which users' text is quoted.
	Text string `json:"text"`
}

// The kinds of Mistake.
const (
	MissingObject = "missing-object"
	FoldedName    = "folded-name"
	HiddenProfile = "hidden-profile"
	WildcardAbove = "wildcard-above-grant"
	WrongObject   = "wrong-object"
)

// Fix is the narrowest change that allows a refused call. Each command is one printable line.
type Fix struct {
	MQSC  []string `json:"mqsc"`
	Shell []string `json:"shell"`
	// Opens is the topic string at and below which the fix grants authority.
	Opens string `json:"opens,omitempty"`
	// Warning must be shown with the commands. If there are none, it says why.
	Warning string `json:"warning,omitempty"`
}
