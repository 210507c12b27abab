package guard_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/mqi"
)

// world is a model of topic authority that shares no code with the guard.
type world struct {
	objects map[string]string            // by topic string
	rights  map[string]map[string]string // by entity, then by profile: "PUB", "SUB", both or "NONE"
}

var (
	users    = map[string][]string{"ann": {"PRINCIPAL('ann')", "GROUP('staff')"}, "bob": {"PRINCIPAL('bob')"}}
	entities = []string{"PRINCIPAL('ann')", "GROUP('staff')", "PRINCIPAL('bob')"}
	// The profiles are in order of specificity.
	profiles = []string{"A", "A.A", "A.B", "B", "B.A", "A.B.A", "SYSTEM.BASE.TOPIC", "A.B.**", "A.?", "A.*", "A.**", "*.A", "**"}
	names    = profiles[:6]
)

func covers(profile, name string) bool {
	expression := strings.NewReplacer(".**", `(\..*)?`, "**", ".*", "*", "[^.]*", "?", "[^.]", ".", `\.`).Replace(profile)
	return regexp.MustCompile("^" + expression + "$").MatchString(name)
}

func (w *world) allows(user, right, topic string) bool {
	levels := strings.Split(topic, "/")
	if wild := slices.IndexFunc(levels, func(l string) bool { return l == "#" || l == "+" }); wild >= 0 && right == "SUB" {
		levels = levels[:wild]
	}
	for n := range len(levels) + 1 {
		object, exists := w.objects[strings.Join(levels[:n], "/")]
		for _, entity := range users[user] {
			first := slices.IndexFunc(profiles, func(p string) bool { return w.rights[entity][p] != "" && covers(p, object) })
			if exists && first >= 0 && strings.Contains(w.rights[entity][profiles[first]], right) {
				return true
			}
		}
	}
	return false
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomTopic(r *rand.Rand, levels ...string) string {
	topic := pick(r, levels...)
	for range r.IntN(3) {
		topic += "/" + pick(r, levels...)
	}
	return topic
}

func randomWorld(r *rand.Rand) (w *world, script string) {
	w = &world{map[string]string{"": "SYSTEM.BASE.TOPIC"}, map[string]map[string]string{}}
	for _, name := range names {
		if text := randomTopic(r, "a", "b"); w.objects[text] == "" && r.IntN(4) > 0 {
			w.objects[text] = name
			script += fmt.Sprintf("DEFINE TOPIC(%s) TOPICSTR('%s')\n", name, text)
		}
	}
	for _, entity := range entities {
		w.rights[entity] = map[string]string{}
		script += "SET AUTHREC OBJTYPE(QMGR) AUTHADD(CONNECT) " + entity + "\n"
		for range r.IntN(4) {
			if profile := pick(r, profiles...); w.rights[entity][profile] == "" {
				w.rights[entity][profile] = pick(r, "PUB", "SUB", "PUB,SUB", "NONE")
				script += fmt.Sprintf("SET AUTHREC PROFILE('%s') OBJTYPE(TOPIC) %s AUTHADD(%s)\n", profile, entity, w.rights[entity][profile])
			}
		}
	}
	return w, script
}

// attempt is a real call by one user.
type attempt struct{ user, right, topic string }

func (a attempt) succeeds(t *testing.T, connections map[string]*mqi.MQQueueManager) bool {
	var handles [2]mqi.MQObject
	var err error
	if conn := connections[a.user]; a.right == "SUB" {
		sd := mqi.NewMQSD()
		sd.ObjectString, sd.Options = a.topic, mqi.MQSO_CREATE|mqi.MQSO_MANAGED
		if handles[0], err = conn.Sub(sd, &handles[1]); err == nil {
			err = errors.Join(handles[0].Close(0), handles[1].Close(0))
		}
	} else {
		od := mqi.NewMQOD()
		od.ObjectType, od.ObjectString = mqi.MQOT_TOPIC, a.topic
		if handles[0], err = conn.Open(od, mqi.MQOO_OUTPUT); err == nil {
			err = handles[0].Close(0)
		}
	}
	if err != nil && !errors.Is(err, mqi.ErrNotAuthorized) {
		t.Fatalf("%+v: %v", a, err)
	}
	return err == nil
}

func TestChecksAgreeWithAModelAndFixesAreNarrow(t *testing.T) { // AUT-003, AUT-004, AUT-008, AUT-009, AUT-013, OAM-006, OAM-008
	fixes := 0
	for seed := range uint64(120) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 4))
			w, script := randomWorld(r)
			q := enginetest.Start(t, script)
			q.SetGroups("ann", "staff")
			connections := map[string]*mqi.MQQueueManager{"ann": q.Connect("ann"), "bob": q.Connect("bob")}
			var refused []attempt
			before := map[attempt]bool{}
			for range 60 {
				a := attempt{pick(r, "ann", "bob"), pick(r, "PUB", "SUB"), randomTopic(r, "a", "b", "a", "b", "it's\n", "#", "+")}
				if before[a] = a.succeeds(t, connections); before[a] != w.allows(a.user, a.right, a.topic) {
					t.Fatalf("%+v: allowed is %v after\n%s", a, before[a], script)
				} else if !before[a] {
					refused = append(refused, a)
				}
			}
			if refused == nil {
				return
			}
			fixes++
			chosen := pick(r, refused...)
			chosen.succeeds(t, connections)
			fix := q.Guard.Recent()[0].Fix
			commands := strings.Join(fix.MQSC, "\n")
			if strings.Contains(commands, "SYSTEM.BASE.TOPIC") != strings.Contains(fix.Warning, "every topic") || (fix.Opens == "") != (fix.Warning != "") {
				t.Errorf("the fix %+v has the wrong warning", fix)
			}
			q.MQSC(commands)
			if !chosen.succeeds(t, connections) {
				t.Fatalf("%+v is still refused after\n%s%s", chosen, script, commands)
			}
			for a, was := range before {
				inside := fix.Opens == "" || a.topic == fix.Opens || strings.HasPrefix(a.topic, fix.Opens+"/")
				if now := a.succeeds(t, connections); now != was && (was || !inside || a.user != chosen.user) {
					t.Errorf("%+v changed to %v after\n%s%s", a, now, script, commands)
				}
			}
		})
	}
	if fixes < 80 {
		t.Errorf("only %d worlds had a refusal to fix", fixes)
	}
}
