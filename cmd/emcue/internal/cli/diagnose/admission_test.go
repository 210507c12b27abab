package diagnose

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func wantIn(t *testing.T, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("want %s in\n%s", fragment, text)
		}
	}
}

func askWhy(args ...string) (string, error) {
	var out strings.Builder
	command := whyCommand()
	command.SetArgs(append(args, "-m", "QM1"))
	command.SetOut(&out)
	command.SilenceUsage, command.SilenceErrors = true, true
	err := command.Execute()
	return out.String(), err
}

func TestClientsAreRefusedOverTCPAndExplained(t *testing.T) {
	data := t.TempDir()
	qm, err := engine.Start(engine.Options{Name: "QM1", DataDir: data, Listen: []string{"127.0.0.1:0"}})
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, qm.Stop()) })
	mqsc := func(script string) {
		_, err := qm.MQSC(script)
		testkit.Must(t, err)
	}
	addAlice, err := admin.SetUserCommand("alice", "right-secret")
	testkit.Must(t, err)
	mqsc(addAlice + `
DEFINE CHANNEL(OPEN) CHLTYPE(SVRCONN)
DEFINE CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('nobody')
SET CHLAUTH(APP) TYPE(ADDRESSMAP) ADDRESS('127.0.0.1') USERSRC(CHANNEL) CHCKCLNT(REQUIRED)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('alice') AUTHADD(CONNECT)`)
	connect := func(channel, password string) error {
		cno := mqi.NewMQCNO()
		cno.Options, cno.ClientConn = mqi.MQCNO_CLIENT_BINDING, mqi.NewMQCD()
		cno.ClientConn.ChannelName = channel
		cno.ClientConn.ConnectionName = fmt.Sprintf("127.0.0.1(%d)", netip.MustParseAddrPort(qm.Addresses()[0]).Port())
		if password != "" {
			cno.SecurityParms = mqi.NewMQCSP()
			cno.SecurityParms.AuthenticationType, cno.SecurityParms.UserId, cno.SecurityParms.Password = mqi.MQCSP_AUTH_USER_ID_AND_PWD, "alice", password
		}
		connection, err := mqi.Connx("QM1", cno)
		if err != nil {
			return err
		}
		return connection.Disc()
	}
	owner, err := user.Current()
	testkit.Must(t, err)
	testkit.Must(t, connect("APP", "right-secret"))
	for _, c := range []struct{ channel, password, logged, explained string }{
		{"APP", "wrong-secret", "AMQ5534E: User ID 'alice' authentication failed", `The password of user "alice" is wrong`}, // LOG-007
		{"APP", "", "AMQ5541E", "CHCKCLNT(REQUIRED)"},
		{"OPEN", "", "AMQ9776E: Channel was blocked by userid", "Rule: CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('*MQADMIN')"},
		{"SYSTEM.DEF.SVRCONN", "right-secret", "AMQ9777E: Channel was blocked", "Rule: CHLAUTH('SYSTEM.*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)"},
	} {
		if refusal, refused := errors.AsType[*mqi.MQReturn](connect(c.channel, c.password)); !refused || refusal.MQRC != mqi.MQRC_NOT_AUTHORIZED {
			t.Fatalf("%s with %q: got %v", c.channel, c.password, refusal)
		}
		log, err := os.ReadFile(filepath.Join(data, "qmgrs/QM1/errors/AMQERR01.LOG"))
		testkit.Must(t, err)
		wantIn(t, string(log), c.logged, "CLNTUSER("+owner.Username+")")
		out, err := askWhy("-n", "1")
		testkit.Must(t, err)
		wantIn(t, out, "on "+c.channel+" from 127.0.0.1", c.explained)
		if strings.Contains(string(log)+out, "-secret") {
			t.Errorf("a password is in\n%s%s", log, out)
		}
	}

	question := []string{"--user", "alice", "--channel", "SYSTEM.DEF.SVRCONN", "--with-password"}
	fix, err := askWhy(append(question, "--fix")...)
	if !errors.Is(err, tool.ErrNo) {
		t.Fatal(err)
	}
	mqsc(fix)
	testkit.Must(t, connect("SYSTEM.DEF.SVRCONN", "right-secret"))
	out, err := askWhy(question...)
	testkit.Must(t, err)
	wantIn(t, out, "Yes: alice gets in", "runs as alice")
	out, _ = askWhy("--user", "bob", "--channel", "OPEN")
	wantIn(t, out, "No: bob does not get in", "Needs connect")
}

func TestWhyForetellsWhetherAPeerGetsIn(t *testing.T) {
	data := t.TempDir()
	t.Setenv("EMCUE_DATA", data)
	qm := testkit.Value(engine.Start(engine.Options{Name: "QM1", DataDir: data}))(t)
	t.Cleanup(func() { testkit.Must(t, qm.Stop()) })
	testkit.Value(qm.MQSC(`DEFINE CHANNEL(IN) CHLTYPE(RCVR)
SET CHLAUTH(IN) TYPE(QMGRMAP) QMNAME(BLOCKED) USERSRC(NOACCESS)
SET CHLAUTH(IN) TYPE(QMGRMAP) QMNAME(MAPPED) MCAUSER('mca')
SET CHLAUTH(IN) TYPE(SSLPEERMAP) SSLPEER('CN=GW') USERSRC(CHANNEL)`))(t)
	for _, c := range []struct {
		peer, subject, want string
		err                 error
	}{
		{"GW", "", "ordinary queues only", nil},
		{"GW", "CN=GW", "runs as mqm", nil},
		{"BLOCKED", "", "QMNAME('BLOCKED')", tool.ErrNo},
		{"MAPPED", "", "-p mca +inq +connect", tool.ErrNo},
	} {
		out, err := askWhy("--peer", c.peer, "--channel", "IN", "--subject", c.subject)
		if !errors.Is(err, c.err) {
			t.Errorf("%s: got %v", c.peer, err)
		}
		wantIn(t, out, c.want)
	}
}
