package command_test

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/mqi"
)

// expectRecords checks all of the user u's records, as a dump writes them without the words that they share.
func expectRecords(t *testing.T, q *enginetest.QMgr, want ...string) {
	t.Helper()
	var got []string
	for line := range strings.Lines(q.MQSCAs(enginetest.Owner, "EMCUE DUMP ONLY(AUTHREC)")) {
		if strings.Contains(line, "PRINCIPAL('u')") {
			got = append(got, strings.NewReplacer("SET AUTHREC PROFILE('", "", "') PRINCIPAL('u') OBJTYPE(", " ", ") AUTHADD(", " ", ")\n", "").Replace(line))
		}
	}
	if strings.Join(got, "; ") != strings.Join(want, "; ") {
		t.Errorf("got the records %q, want %q", got, want)
	}
}

func TestSetAuthRecAddsAndRemoves(t *testing.T) {
	for script, want := range map[string][]string{
		"PROFILE(Q) OBJTYPE(QUEUE) AUTHADD(GET)|PROFILE(Q) OBJTYPE(QUEUE) AUTHADD(PUT)":              {"Q QUEUE GET,PUT"},
		"PROFILE(Q) OBJTYPE(QUEUE) AUTHADD(GET,PUT)|PROFILE(Q) OBJTYPE(QUEUE) AUTHRMV(GET)":          {"Q QUEUE PUT"},
		"PROFILE(Q) OBJTYPE(QUEUE) AUTHADD(GET)|PROFILE(Q) OBJTYPE(QUEUE) AUTHADD(NONE)":             {"Q QUEUE GET"},
		"PROFILE(Q) OBJTYPE(QUEUE) AUTHADD(ALL)|PROFILE(Q) OBJTYPE(QUEUE) AUTHRMV(ALL) AUTHADD(PUT)": {"Q QUEUE PUT"},
		"PROFILE(Q) OBJTYPE(QUEUE) AUTHADD(ALLADM) AUTHRMV(DLT)":                                     {"Q QUEUE CHG,CLR,DSP"},
		"PROFILE(Q) OBJTYPE(QUEUE) AUTHRMV(ALL)":                                                     {"Q QUEUE NONE"},
		"PROFILE('**') OBJTYPE(QUEUE) AUTHADD(CRT,DSP)":                                              {"** QUEUE DSP", "@class QUEUE CRT"},
		"PROFILE(Q) OBJTYPE(QUEUE) AUTHADD(CRT)|PROFILE(R) OBJTYPE(QUEUE) AUTHRMV(CRT)":              {"@class QUEUE NONE"},
		"PROFILE(@CLASS) OBJTYPE(QMGR) AUTHADD(CRT,CONNECT)":                                         {"@class QMGR CRT"},
		"OBJTYPE(QMGR) AUTHADD(INQ)|PROFILE(SELF) OBJTYPE(QMGR) AUTHADD(CONNECT)":                    {"self QMGR CONNECT,INQ"},
		"PROFILE('myTopic') OBJTYPE(TOPIC) AUTHADD(SUB)":                                             {"myTopic TOPIC SUB"}, // OAM-016
	} {
		t.Run(script, func(t *testing.T) {
			const set = "\nSET AUTHREC PRINCIPAL('other','u') GROUP('g') "
			expectRecords(t, enginetest.Start(t, set+strings.ReplaceAll(script, "|", set)), want...)
		})
	}
}

func expectResponse(t *testing.T, q *enginetest.QMgr, command, want string) {
	t.Helper()
	if got := q.MQSCAs(enginetest.Owner, command); !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
		t.Errorf("%s: want %s in\n%s", command, want, got)
	}
}

func TestARefusedChangeOfRecordsChangesNothing(t *testing.T) {
	const set = "SET AUTHREC PROFILE(Q) OBJTYPE(QUEUE) "
	q := enginetest.Start(t, "")
	expectResponse(t, q, set+"PRINCIPAL('u') AUTHADD(GET)", "AMQ8862I") // OAM-020
	for command, want := range map[string]string{
		set + "AUTHADD(PUT)": "needs PRINCIPAL or GROUP", // OAM-019
		"SET AUTHREC OBJTYPE(QUEUE) PRINCIPAL('u') AUTHADD(PUT)":                    "needs PROFILE", // OAM-019
		"SET AUTHREC PROFILE(Q) PRINCIPAL('u') AUTHADD(PUT)":                        "needs OBJTYPE",
		"SET AUTHREC PROFILE('**.A.**') OBJTYPE(QUEUE) PRINCIPAL('u') AUTHADD(PUT)": "** can appear once", // OAM-004
		set + "PRINCIPAL('u')":                                        "needs AUTHADD or AUTHRMV",
		set + "PRINCIPAL('u') AUTHADD(PUT,SUB)":                       "sub does not apply",
		set + "PRINCIPAL('u') AUTHADD(PUT) AUTHRMV(PUT)":              "both have put",
		set + "PRINCIPAL('u',X'610A') AUTHADD(PUT)":                   "AMQ8871E",
		"DELETE AUTHREC PROFILE(Q) OBJTYPE(QUEUE) PRINCIPAL('u','v')": `"v" has no record`,
		"DISPLAY AUTHREC PRINCIPAL('u') GROUP('g')":                   "not both", // OAM-022
	} {
		expectResponse(t, q, command, want)
	}
	for _, command := range []string{set + "PRINCIPAL('u') AUTHADD(PUT)", "DELETE AUTHREC PROFILE(Q) OBJTYPE(QUEUE) PRINCIPAL('u')"} {
		q.MQSC("SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('v') AUTHADD(ALL)\n" + set + "PRINCIPAL('v') AUTHADD(ALL)")
		if got := q.MQSCAs("v", command); !strings.HasPrefix(got, "AMQ8135E") {
			t.Errorf("%s, by a user who is no administrator: %s", command, got)
		}
	}
	expectRecords(t, q, "Q QUEUE GET")
	expectResponse(t, q, "DELETE AUTHREC PROFILE(Q) OBJTYPE(QUEUE) PRINCIPAL('u','w') IGNSTATE(YES)", "AMQ8863I")
	expectRecords(t, q)
}

func TestTheNumberOfRecordsIsLimited(t *testing.T) {
	q := enginetest.Start(t, "")
	for table := &q.Catalog.Authority; table.Len() < authority.MaxRecords-1; {
		key := grant.Key{Type: mq.MQOT_Q, Profile: strconv.Itoa(table.Len()), Entity: grant.Entity{Name: "many"}}
		table.Apply(authority.Edit{Record: grant.Record{Key: key}})
	}
	const set = "SET AUTHREC OBJTYPE(QMGR) AUTHADD(INQ) "
	expectResponse(t, q, set+"GROUP(A,B)", "at most 100000")
	expectResponse(t, q, set+"GROUP(A)", "AMQ8862I")
	expectResponse(t, q, set+"GROUP(A)", "AMQ8862I")
	expectResponse(t, q, set+"GROUP(B)", "at most 100000")
}

// The lines have the form of those that IBM's dmpmqcfg writes for the group mqm.
func TestTheRecordsOfAnotherQueueManagerLoad(t *testing.T) {
	q := enginetest.Start(t, "")
	for objectType, list := range map[string]string{
		"QMGR":     "ALTUSR,CHG,CONNECT,DLT,DSP,INQ,SET,SETALL,SETID,CTRL,SYSTEM",
		"QUEUE":    "BROWSE,CHG,CLR,DLT,DSP,GET,INQ,PUT,PASSALL,PASSID,SET,SETALL,SETID",
		"TOPIC":    "CHG,CLR,DLT,DSP,PASSALL,PASSID,SETALL,SETID,CTRL,PUB,SUB,RESUME",
		"NAMELIST": "CHG,DLT,DSP,INQ", "PROCESS": "CHG,DLT,DSP,INQ,SET", "AUTHINFO": "CHG,DLT,DSP,INQ",
		"CHANNEL": "CHG,DLT,DSP,CTRL,CTRLX", "CLNTCONN": "CHG,DLT,DSP", "COMMINFO": "CHG,DLT,DSP",
		"LISTENER": "CHG,DLT,DSP,CTRL", "SERVICE": "CHG,DLT,DSP,CTRL", "RQMNAME": "PUT,PASSALL,PASSID,SETALL,SETID",
	} {
		whose := " GROUP('mqm') OBJTYPE(" + objectType + ")"
		for profile, list := range map[string]string{"'self'": list, "'@class'": "CRT", "'@CLASS'": "CRT"} {
			q.MQSC("SET AUTHREC +\n   PROFILE(" + profile + ") +\n  " + whose + " +\n   AUTHADD(" + list + ")")
			expectResponse(t, q, "DISPLAY AUTHREC PROFILE("+profile+")"+whose, "OBJTYPE("+objectType+") AUTHLIST("+list+")")
		}
	}
}

const layeredRecords = `
DEFINE QLOCAL(AB.CD)
SET AUTHREC PROFILE('AB.*') OBJTYPE(QUEUE) PRINCIPAL('u') AUTHADD(PUT)
SET AUTHREC PROFILE('AB.C*') OBJTYPE(QUEUE) PRINCIPAL('u') AUTHADD(GET)
SET AUTHREC PROFILE(AB.CD) OBJTYPE(QUEUE) GROUP('g') AUTHADD(INQ)
SET AUTHREC PROFILE('**') OBJTYPE(QUEUE) GROUP('h') AUTHADD(BROWSE)
SET AUTHREC PROFILE(AB.CD) OBJTYPE(TOPIC) GROUP('g') AUTHADD(SUB,DSP)
SET AUTHREC OBJTYPE(QMGR) GROUP('g') AUTHADD(CONNECT)`

func TestDisplayAuthRecChoosesRecords(t *testing.T) {
	q := enginetest.Start(t, layeredRecords)
	q.SetGroups("u", "g")
	for options, want := range map[string]string{
		"PROFILE(AB.CD) OBJTYPE(QUEUE)":                                  "** AB.* AB.C* AB.CD",
		"PROFILE(AB.CD) MATCH(EXACT)":                                    "AB.CD AB.CD",
		"PROFILE('AB.C*')":                                               "AB.C*",
		"PROFILE(AB.CD) PRINCIPAL('u')":                                  "AB.* AB.C*",
		"PROFILE(AB.CD) OBJTYPE(QUEUE) PRINCIPAL('u') MATCH(MEMBERSHIP)": "AB.* AB.C* AB.CD",
		"PROFILE(SELF) GROUP('g')":                                       "self",
		"GROUP('h') AUTHLIST":                                            "**",
		"GROUP('u')":                                                     "",
	} {
		var got []string
		for _, match := range regexp.MustCompile(`PROFILE\((.*?)\)`).FindAllStringSubmatch(q.MQSCAs(enginetest.Owner, "DIS AUTHREC "+options), -1) {
			got = append(got, match[1])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", options, got, want)
		}
	}
	expectResponse(t, q, "DIS AUTHREC OBJTYPE(TOPIC) GROUP('g')", "PROFILE(AB.CD) ENTITY(g) ENTTYPE(GROUP) OBJTYPE(TOPIC) AUTHLIST(DSP,SUB)") // OAM-021
	expectResponse(t, q, "DIS AUTHSERV ALL", "SERVCOMP(MQSeries.UNIX.auth.service) IFVER(6)")
}

func TestEntityAuthorityAddsUpGroupsAsLastRefreshed(t *testing.T) {
	const display = "DISPLAY ENTAUTH OBJTYPE(QUEUE) PRINCIPAL('u') OBJNAME"
	q := enginetest.Start(t, layeredRecords)
	expectResponse(t, q, display+"(AB.CD)", "AUTHLIST(GET)") // OAM-006
	expectResponse(t, q, display+"('AB.*')", "AUTHLIST(PUT)")
	expectResponse(t, q, display+"(AB.NONE)", "AMQ8147E")
	q.SetGroups("u", "g h")
	expectResponse(t, q, display+"(AB.CD)", "AUTHLIST(GET)") // OAM-012
	expectResponse(t, q, "REFRESH SECURITY", "AMQ8560I")
	expectResponse(t, q, display+"(AB.CD)", "AUTHLIST(BROWSE,GET,INQ)") // OAM-008, OAM-017
	q.SetGroups("u", "mqm")
	expectResponse(t, q, "REF SECURITY(*) TYPE(AUTHSERV)", "AMQ8560I")
	expectResponse(t, q, display+"(AB.CD)", "AUTHLIST(BROWSE,CHG,CLR,CRT,DLT,") // OAM-014
}

func TestAPasswordDemandKeepsProgramsOut(t *testing.T) {
	q := enginetest.Start(t, "")
	expectAdmitted := func(want string) {
		t.Helper()
		var got []string
		for _, user := range []string{enginetest.Owner, "app"} {
			if _, err := q.TryConnect(user); err == nil {
				got = append(got, user)
			} else if !errors.Is(err, mqi.Reason(mqi.MQRC_NOT_AUTHORIZED)) {
				t.Error(err)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("admitted %q, want %q", got, want)
		}
	}
	const refresh = "REFRESH SECURITY TYPE(CONNAUTH)"
	q.MQSC("ALTER AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS) CHCKLOCL(REQUIRED)\nREFRESH SECURITY")
	expectAdmitted("owner app") // CON-006
	expectResponse(t, q, refresh, "To undo it")
	expectAdmitted("") // CON-004
	q.MQSC("ALTER AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS) CHCKLOCL(REQDADM)\n" + refresh)
	expectAdmitted("app") // CON-005
	q.MQSC("ALTER QMGR CONNAUTH(' ')\n" + refresh)
	expectAdmitted("owner app")
}

func TestAProfileCoversTheNamesThatIBMDocuments(t *testing.T) {
	for row, test := range map[string]struct{ profile, covered, other string }{
		"OAM-001": {"AB.?D", "AB.CD AB.ED", "AB.CCD"},
		"OAM-002": {"ABC.*.JKL", "ABC.DEF.JKL ABC.GHI.JKL", "ABC.JKL"},
		"OAM-003": {"ABC.DE*.JKL", "ABC.DE.JKL ABC.DEF.JKL ABC.DEGH.JKL", "ABC.DE.F.JKL"},
		"OAM-005": {"DEV.**", "DEV DEV.A DEV.A.B", "DEVICE"},
	} {
		t.Run(row, func(t *testing.T) {
			q := enginetest.Start(t, "SET AUTHREC OBJTYPE(QUEUE) GROUP(G) AUTHADD(PUT) PROFILE('"+test.profile+"')")
			for name := range strings.FieldsSeq(test.covered) {
				expectResponse(t, q, "DISPLAY AUTHREC GROUP(G) PROFILE("+name+")", "PROFILE("+test.profile+")")
			}
			expectResponse(t, q, "DISPLAY AUTHREC GROUP(G) PROFILE("+test.other+")", "AMQ8459I")
		})
	}
}

func TestAChangeOfRecordsTakesEffectAtOnce(t *testing.T) { // OAM-013
	q := enginetest.Start(t, "")
	q.SetGroups("u", "g")
	q.SetGroups("colleague", "g")
	q.MQSC("SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('u') AUTHADD(CONNECT)")
	q.Connect("u")
	if _, err := q.TryConnect("colleague"); err == nil { // OAM-010
		t.Error("a grant to a user went to its group")
	}
	q.MQSC("DELETE AUTHREC OBJTYPE(QMGR) PRINCIPAL('u')")
	if _, err := q.TryConnect("u"); err == nil {
		t.Error("a deleted record still applies")
	}
}
