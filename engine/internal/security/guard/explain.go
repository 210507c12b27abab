package guard

import (
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// fix returns the narrowest change that allows a refused call: a grant to the user alone, on the one object concerned.
func (g *Guard) fix(d *Decision) *report.Fix {
	fix := &report.Fix{MQSC: []string{}, Shell: []string{}}
	user := grant.Entity{Name: d.Principal.User}
	switch {
	case d.Closed != "": // it is no command, since anybody on the network could have caused the refusal
		fix.Warning = "No grant allows this: " + d.Closed + "."
		return fix
	case d.AdministratorOnly:
		fix.Warning = fmt.Sprintf("No grant allows this. It needs the queue manager's owner or a member of the group %s.", authority.AdminGroup)
		return fix
	case user.Check().Failed():
		fix.Warning = "No grant can name this user."
		return fix
	case grant.Generic(d.Object):
		fix.Warning = fmt.Sprintf("A generic command leaves out the objects on which the user lacks %s, and that was all of them. "+
			"Grant it on those that the user should see, by name or with a profile such as APP.**.", d.Rights)
		return fix
	case d.Object != "" && grant.CheckProfile(d.Object).Failed():
		fix.Warning = "No profile can name this object alone."
		return fix
	}
	record := grant.Record{Key: grant.Key{Type: d.Type, Profile: d.Object, Entity: user}, Rights: d.Missing}
	isNew := false
	if d.Object == "" {
		fix.Opens = d.stem()
		record.Profile, isNew = d.Steps[0].Object, d.Steps[0].Topic != fix.Opens
		if isNew {
			record.Profile = g.nameForTopic(fix.Opens, user)
			define := "DEFINE TOPIC(" + mqsc.Quote(record.Profile) + ") TOPICSTR(" + mqsc.Quote(fix.Opens) + ")"
			fix.MQSC = append(fix.MQSC, define)
			fix.Shell = append(fix.Shell, "printf '%s\\n' "+grant.ShellWord(define)+" | runmqsc "+grant.ShellWord(g.env.Name))
		}
	}
	if record.Profile == catalog.BaseTopic {
		fix.Warning = "A grant on " + catalog.BaseTopic + " opens every topic. It is better to start the topic string with a level that has no wildcard."
	}
	// The new record hides the user's generic one, so it must repeat what that gave.
	if old := g.catalog.Authority.Covering(user, d.Type, record.Profile); old != nil && !isNew && old[0].Profile != record.Profile {
		record.Rights |= old[0].Rights
	}
	fix.MQSC, fix.Shell = append(fix.MQSC, record.MQSC()), append(fix.Shell, record.Setmqaut(g.env.Name))
	return fix
}

// nameForTopic chooses a free name for a new topic object. It prefers one that the user's own record
// already has, and avoids one that would bring anybody else's record to life.
func (g *Guard) nameForTopic(text string, user grant.Entity) string {
	words := strings.FieldsFunc(strings.ToUpper(text), func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' })
	plain := strings.Join(words, ".")
	free := func(name string) bool {
		return mq.ValidName(name) && !strings.HasPrefix(name, "SYSTEM.") && g.catalog.Find(attr.ClassTopic, name) == nil
	}
	candidates := []string{plain, "TOPIC." + plain}
	if _, exists := g.catalog.Authority.Lookup(grant.Key{Type: mq.MQOT_TOPIC, Profile: text, Entity: user}); exists {
		candidates = append([]string{text}, candidates...)
	}
	for _, name := range candidates {
		if free(name) && !g.catalog.Authority.CoveredForOthers(user, mq.MQOT_TOPIC, name, catalog.BaseTopic) {
			return name
		}
	}
	hash := fnv.New32a()
	for {
		_, _ = hash.Write([]byte(text)) // a hash's Write cannot fail
		if name := strings.TrimSuffix(fmt.Sprintf("T%08X.%.38s", hash.Sum32(), plain), "."); free(name) {
			return name
		}
	}
}

// maxChecksShown bounds an explanation of a very deep tree. The nearest objects and the top one are kept.
const maxChecksShown = 64

// Explain lays out a decision. For a refusal it adds the likely mistakes and the narrowest fix.
func (g *Guard) Explain(d *Decision) report.Explanation {
	e := report.Explanation{
		User: d.Principal.User, Groups: append([]string{}, d.Principal.Groups...), Administrator: d.Principal.Administrator,
		Needs: d.Rights.Names(), ObjectType: grant.TypeOf(d.Type).String(), Object: d.Object, Topic: d.Topic,
		Allowed: d.Allowed, Missing: d.Missing.Names(), Checked: []report.Check{},
	}
	if d.Type == mq.MQOT_Q_MGR {
		e.Object = g.env.Name
	}
	for i, step := range d.Steps {
		if i >= maxChecksShown-1 && i < len(d.Steps)-1 {
			continue
		}
		check := report.Check{Object: step.Object, Topic: step.Topic, Grants: step.Rights&d.Rights == d.Rights, Records: []report.Record{}}
		if d.Type == mq.MQOT_Q_MGR {
			check.Object = g.env.Name
		}
		for _, records := range step.Records {
			for rank, r := range records {
				shown := report.RecordOf(r)
				if rank > 0 {
					shown.HiddenBy = records[0].Profile
				}
				check.Records = append(check.Records, shown)
			}
		}
		e.Checked = append(e.Checked, check)
	}
	if !d.Allowed {
		e.Fix = g.fix(d)
	}
	if !d.Allowed && d.Closed == "" {
		e.Mistakes = g.mistakes(d)
	}
	return e
}
