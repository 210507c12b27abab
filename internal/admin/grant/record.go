package grant

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// Entity is a user or a group.
type Entity struct {
	Name  string
	Group bool
}

// Kind returns "principal" or "group".
func (e Entity) Kind() string {
	if e.Group {
		return "group"
	}
	return "principal"
}

// Check refuses a name that no user or group could have.
func (e Entity) Check() mq.Result {
	if e.Name == "" || len(e.Name) > mq.MQ_ENTITY_NAME_LENGTH || e.Name != strings.TrimSpace(e.Name) || !text.Printable(e.Name) {
		return mq.Failf(mq.MQRC_UNKNOWN_ENTITY, "the name of a %s has 1 to %d bytes of printable text, with no blank at either end: %q",
			e.Kind(), mq.MQ_ENTITY_NAME_LENGTH, e.Name)
	}
	return mq.OK
}

// Key identifies a record.
type Key struct {
	// Type is an MQOT_ code that TypeOf knows.
	Type    int32
	Profile string
	Entity  Entity
}

// Record gives an entity rights on the objects that a profile covers.
type Record struct {
	Key
	Rights Rights
}

// Compare orders records for listing.
func Compare(a, b Record) int {
	if order := cmp.Or(cmp.Compare(a.Type, b.Type), strings.Compare(a.Profile, b.Profile)); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.Entity.Kind(), b.Entity.Kind()), strings.Compare(a.Entity.Name, b.Entity.Name))
}

// MQSC returns the command that adds the record's rights. Its entity has passed Check.
func (r Record) MQSC() string {
	quoted := func(text string) string { return "('" + strings.ReplaceAll(text, "'", "''") + "')" }
	names := r.Rights.Names()
	slices.Sort(names)
	if len(names) == 0 {
		names = []string{"none"}
	}
	return "SET AUTHREC PROFILE" + quoted(r.Profile) + " " + strings.ToUpper(r.Entity.Kind()) + quoted(r.Entity.Name) +
		strings.ToUpper(" OBJTYPE("+TypeOf(r.Type).String()+") AUTHADD("+strings.Join(names, ",")+")")
}

// Setmqaut returns the same command for a shell. A blank name means the default queue manager.
func (r Record) Setmqaut(qmgrName string) string {
	words := []string{"setmqaut"}
	if qmgrName != "" {
		words = append(words, "-m", ShellWord(qmgrName))
	}
	words = append(words, "-t", TypeOf(r.Type).String())
	if r.Type != mq.MQOT_Q_MGR || r.Profile == ClassProfile {
		words = append(words, "-n", ShellWord(r.Profile))
	}
	words = append(words, "-"+r.Entity.Kind()[:1], ShellWord(r.Entity.Name))
	for _, name := range r.Rights.Names() {
		words = append(words, "+"+name)
	}
	if r.Rights == 0 {
		words = append(words, "+none")
	}
	return strings.Join(words, " ")
}

// ShellWord quotes text, if it needs it, as one word for sh.
func ShellWord(text string) string {
	if mq.ValidName(strings.NewReplacer("-", "_", "@", "_").Replace(text)) {
		return text
	}
	if strings.Contains(text, "'") && !strings.ContainsAny(text, "\"$`\\!") { // easier to read, and as safe
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
