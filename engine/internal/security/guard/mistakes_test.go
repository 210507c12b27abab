package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/mqi"
)

const mayConnect = "SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('ann') AUTHADD(CONNECT)\n"

func subOn(profile, principal string) string {
	return fmt.Sprintf("SET AUTHREC PROFILE(%s) OBJTYPE(TOPIC) PRINCIPAL(%s) AUTHADD(SUB)\n", profile, principal)
}

func TestUsualMistakesAreNamed(t *testing.T) { // AUT-007
	const fruit = "DEFINE TOPIC('Fruit.All') TOPICSTR('price/fruit')\n"
	for name, c := range map[string]struct{ script, topic, kind, mentions string }{
		"a string for an object": {subOn("'myTopic'", "'ann'"), "myTopic", report.MissingObject, "myTopic, which does not exist"},
		"a string above":         {subOn("'price/fruit'", "'ann'") + fruit, "price/fruit/figs", report.MissingObject, "price/fruit"},
		"a folded profile":       {subOn("Fruit.All", "'ann'") + fruit, "price/fruit", report.FoldedName, "FRUIT.ALL"},
		"a folded user":          {subOn("'Fruit.All'", "ann") + fruit, "price/fruit", report.FoldedName, `"ANN"`},
		"a folded string":        {subOn("T", "'ann'") + "DEFINE TOPIC(T) TOPICSTR(news)", "news/today", report.FoldedName, `"NEWS"`},
		"a wildcard above":       {subOn("'Fruit.All'", "'ann'") + fruit, "price/#", report.WildcardAbove, `"price/fruit"`},
		"an empty level":         {subOn("T", "'ann'") + "DEFINE TOPIC(T) TOPICSTR('news/')", "news/today", report.WrongObject, "empty level"},
		"a narrower profile": {
			subOn("'Fruit.**'", "'ann'") + fruit + "SET AUTHREC PROFILE('Fruit.A*') OBJTYPE(TOPIC) PRINCIPAL('ann') AUTHADD(PUB)",
			"price/fruit", report.HiddenProfile, "Fruit.A*",
		},
		"an unrelated grant": {subOn("OTHER", "'ann'") + fruit, "price/fruit", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			q := enginetest.Start(t, mayConnect+c.script)
			if (attempt{"ann", "SUB", c.topic}).succeeds(t, map[string]*mqi.MQQueueManager{"ann": q.Connect("ann")}) {
				t.Fatal("the call was allowed")
			}
			found := q.Guard.Recent()[0].Mistakes
			if c.kind == "" && len(found) > 0 || c.kind != "" && (len(found) != 1 || found[0].Kind != c.kind || !strings.Contains(found[0].Text, c.mentions)) {
				t.Errorf("found %+v", found)
			}
		})
	}
}

func TestAFloodOfRefusalsIsBounded(t *testing.T) {
	q := enginetest.Start(t, mayConnect)
	connections := map[string]*mqi.MQQueueManager{"ann": q.Connect("ann")}
	if _, err := q.TryConnect("bob"); err == nil {
		t.Fatal("bob may connect")
	}
	for i := range 3 * guard.MaxRecent {
		attempt{"ann", "PUB", fmt.Sprint("t/", i)}.succeeds(t, connections)
		attempt{"ann", "PUB", "again"}.succeeds(t, connections)
	}
	if recent := q.Guard.Recent(); len(recent) != guard.MaxRecent || recent[0].Topic != "again" || recent[0].Count != 3*guard.MaxRecent {
		t.Errorf("%d refusals are kept, and the newest is %+v", len(recent), recent[0])
	} else if oldest := recent[len(recent)-1]; oldest.User != "bob" {
		t.Errorf("ann's flood has pushed out bob's refusal: the oldest is %+v", oldest)
	}
}

func TestARefusedGenericCommandSaysWhatToGrant(t *testing.T) {
	q := enginetest.Start(t, mayConnect)
	q.MQSCAs("ann", "DISPLAY QLOCAL(*)")
	if fix := q.Guard.Recent()[0].Fix; len(fix.MQSC) != 0 || !strings.Contains(fix.Warning, "lacks dsp") {
		t.Errorf("the fix is %+v", fix)
	}
}
