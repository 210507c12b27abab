package command

import (
	"strings"
	"testing"
)

func TestACommandSaysWhatWillNotWork(t *testing.T) {
	c := newConsole(t)
	for _, step := range [][2]string{
		{"def ql(a) cluster(c) defbind(notfixed)", "CLUSTER differs"},
		{"def ql(b) like(a)", "CLUSTER differs"},
		{"alter ql(a) maxdepth(1)", ""},
		{"alter ql(a) cluster(' ') statq(off)", ""},
		{"alter qmgr sslcrlnl(n) sslcryp('hush')", "SSLCRLNL will not work|SSLCRYP will not work"},
		{"def chl(s) chltype(svrconn) scyexit('x(y)') sharecnv(1)", "SCYEXIT will not work"},
		{"def chl(t) chltype(svrconn) sslciph(null_md5) sslpeer('CN=a')", "SSLCIPH will not work"},
		{"alter chl(t) chltype(svrconn) sslciph(any_tls12)", ""},
		{"alter qmgr keyrpwd('********')", "KEYRPWD will not work"},
		{"def ql(x) usage(xmitq)", ""},
		{"def chl(to.b) chltype(sdr) conname('127.0.0.1(1)') xmitq(x) batchsz(1) mcatype(thread) monchl(low)", ""},
		{"alter chl(to.b) chltype(sdr) compmsg(zlibfast) msgexit('x(y)') sslciph(null_md5)", "COMPMSG differs|MSGEXIT will not work|SSLCIPH will not work"},
		{"def qr(far) rname(q) rqmname(b)", ""},
		{"def qr(near) rqmname(qm1)", ""},
		{"def sub(far) topicstr('far') dest(q) destqmgr(x)", ""},
		{"alter sub(far) userdata(u)", ""},
		{"def sub(near) topicstr('near') dest(a) destqmgr(qm1)", ""},
		{"def topic(t) topicstr('t') cluster(c)", "CLUSTER differs"},
		{"def service(s) startcmd('/bin/true')", "STARTCMD will not work"},
		{"alter qmgr connauth(later)", ""},
		{"refresh security type(connauth)", "CONNAUTH will not work"},
		{"alter qmgr connauth(system.default.authinfo.idpwldap)", "CONNAUTH will not work"},
		{"def authinfo(os) authtype(idpwos) chckclnt(required)", "CHCKCLNT differs"},
		{"set chlauth(s) type(addressmap) address('a.example.com') usersrc(noaccess)", "A host name in ADDRESS will not work"},
		{"set chlauth(s) type(addressmap) address('a.example.com') action(remove)", ""},
		{"set chlauth(s) type(blockuser) userlist('*NOBODY')", ""},
		{"set chlauth(s) type(blockuser) userlist('test*')", "USERLIST differs"},
	} {
		var verdicts []string
		for _, note := range strings.Split(c.ok(step[0], "!hush"), "   Note: ")[1:] {
			verdict, rest, _ := strings.Cut(note, ": ")
			if verdicts = append(verdicts, verdict); strings.Contains(rest, "AMQ8") {
				t.Errorf("a script could take this for a message: %s", note)
			}
		}
		if got := strings.Join(verdicts, "|"); got != step[1] {
			t.Errorf("%s: got %q, want %q", step[0], got, step[1])
		}
	}
	c.ok("emcue notes", `"CHANNEL('TO.B')"`, `!"SUB('FAR')"`)
}

func TestADumpOfDefaultsHasNoNotes(t *testing.T) {
	c := newConsole(t)
	out, err := c.RunScript(c.manager.Owner, "dump", []byte(c.ok("emcue dump all")), nil)
	if _, note, noted := strings.Cut(out, "Note: "); err != nil || noted || !strings.Contains(out, "AMQ8014I") {
		t.Errorf("%v %.200s", err, note)
	}
	c.ok("emcue notes", `"notes": []`)
}

func TestACCSIDThatEmcueLacksDoesNotLoseSecurity(t *testing.T) {
	c := newConsole(t)
	c.fails("alter qmgr ccsid(65000) descr('d')", "CCSID")
	for range 2 { // a start-up script runs at each start
		c.ok("alter qmgr ccsid(65000) connauth(strict)", "CCSID will not work")
	}
	c.ok("dis qmgr ccsid connauth", "CCSID(1208)", "CONNAUTH(STRICT)")
}
