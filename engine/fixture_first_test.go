package engine_test

import (
	"strings"

	"github.com/emcue-mq/emcue/mqi"
)

// checkFirstFixture knows the store of the first release. It has a backed-out message, an empty one, a retained
// publication, and a managed subscription that was made while a topic object blocked news/private.
func checkFirstFixture(r *rig) {
	t := r.t
	shown := r.mqsc("DISPLAY QMGR\nDISPLAY QLOCAL(Q)\nDISPLAY SUB(DEFINED)\nEMCUE DUMP ONLY(AUTHREC)")
	for _, want := range []string{"DESCR(a fixture)", "MAXHANDS(99)", "MAXDEPTH(7)", "CURDEPTH(3)", "DESCR(kept)", "USERDATA(mine)",
		"PROFILE('Q.**') PRINCIPAL('reader') OBJTYPE(QUEUE) AUTHADD(BROWSE,GET)", "PROFILE('@class') GROUP('staff') OBJTYPE(QUEUE) AUTHADD(CRT)"} {
		if !strings.Contains(shown, want) {
			t.Errorf("%s is missing from\n%s", want, shown)
		}
	}
	q := r.open("A")
	if md, body, err := get(q, 0, 0); err != nil || body != "backed-out" || md.BackoutCount != 1 {
		t.Errorf("first message: %q, %+v, %v", body, md, err)
	}
	md, body, err := get(q, mqi.MQGMO_PROPERTIES_FORCE_MQRFH2, 0)
	if err != nil || !strings.Contains(body, "<Top>news/sport</Top><Sud>mine</Sud>") || !strings.HasSuffix(body, "retained") || md.CorrelId[1] != 2 {
		t.Errorf("second message: %q, %+v, %v", body, md, err)
	}
	if md, body, err := get(q, 0, 0); md == nil || body != "" {
		t.Errorf("third message: %q, %v", body, err)
	}
	late, _ := r.subscribe("", "news/+", mqi.MQSO_CREATE)
	r.expect(late, "retained")
	r.put(topicOD("news/private/x"), "blocked", 0)
	r.put(topicOD("news/weather"), "new", 0)
	// The fixture's user is not this one, and the subscription is fixed to its owner.
	r.mqsc("ALTER SUB('managed') VARUSER(ANY)")
	managed, _ := r.subscribe("managed", "", mqi.MQSO_RESUME)
	r.expect(managed, "retained new")
}
