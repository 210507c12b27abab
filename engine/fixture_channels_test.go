package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// chunkedBody takes two keys in a store, and would differ if they changed places.
var chunkedBody = strings.Repeat("0123456789abcde", 20_000)

// fillChannelsFixture writes what came with clients over TCP, and bodies that are shared or in chunks.
func fillChannelsFixture(t *testing.T, dir string) {
	r := start(t, disk.At(dir), `
ALTER QMGR CONNAUTH(FIX.AUTH)
DEFINE AUTHINFO(FIX.AUTH) AUTHTYPE(IDPWOS) CHCKLOCL(OPTIONAL) CHCKCLNT(REQUIRED) ADOPTCTX(YES) FAILDLAY(0)
DEFINE QLOCAL(FIX.Q)
DEFINE QLOCAL(FIX.COPIES)
DEFINE SUB(FIX.SUB) TOPICSTR('fix/#') DEST(FIX.COPIES) PSPROP(NONE)
DEFINE CHANNEL(FIX.STOPPED) CHLTYPE(SVRCONN) MCAUSER('ann') MAXINST(3) SSLCIPH(ANY_TLS12_OR_HIGHER)
DEFINE LISTENER(FIX.LISTENER) TRPTYPE(TCP) IPADDR(127.0.0.1) PORT(14141) CONTROL(MANUAL)
SET CHLAUTH('FIX.*') TYPE(ADDRESSMAP) ADDRESS('10.1.*') MCAUSER('ann')
SET CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('*MQADMIN') ACTION(REMOVE)
SET AUTHREC OBJTYPE(QMGR) GROUP('fixers') AUTHADD(CONNECT)`)
	r.put(queueOD("FIX.Q"), chunkedBody, 0)
	addUser, err := admin.SetUserCommand("ann", "passw0rd", "fixers")
	testkit.Must(t, err)
	r.mqsc(addUser)
	r.subscribe("managed", "fix/+", mqi.MQSO_CREATE|mqi.MQSO_DURABLE|mqi.MQSO_ANY_USERID)
	testkit.Must(t, r.qmgr.Stop())

	// The restart moves all that into one of Pebble's tables, and the rest stays in its log.
	r = start(t, disk.At(dir), "")
	r.mqsc("STOP CHANNEL(FIX.STOPPED)")
	r.put(topicOD("fix/news"), "shared", mqi.MQPMO_RETAIN)
	properties, err := r.conn.CrtMH(mqi.NewMQCMHO())
	testkit.Must(t, err)
	testkit.Must(t, properties.SetMP(mqi.NewMQSMPO(), "colour", mqi.NewMQPD(), "blue"))
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Persistence, md.Priority, md.ReplyToQ, pmo.OriginalMsgHandle = mqi.MQPER_PERSISTENT, 7, "FIX.REPLY", properties
	testkit.Must(t, r.conn.Put1(queueOD("FIX.Q"), md, pmo, []byte("urgent")))
	testkit.Must(t, r.qmgr.Stop())
}

func checkChannelsFixture(r *rig) {
	t := r.t
	for command, wanted := range map[string][]string{
		"DISPLAY AUTHINFO(FIX.AUTH)":     {"CHCKCLNT(REQUIRED)", "ADOPTCTX(YES)"},
		"DISPLAY CHANNEL(FIX.STOPPED)":   {"CHLTYPE(SVRCONN)", "MCAUSER(ann)", "MAXINST(3)", "SSLCIPH(ANY_TLS12_OR_HIGHER)"},
		"DISPLAY CHSTATUS(FIX.STOPPED)":  {"STATUS(STOPPED)"},
		"DISPLAY LISTENER(FIX.LISTENER)": {"IPADDR(127.0.0.1)", "PORT(14141)", "CONTROL(MANUAL)"},
		"DISPLAY CHLAUTH('FIX.*')":       {"TYPE(ADDRESSMAP)", "ADDRESS(10.1.*)", "MCAUSER(ann)"},
	} {
		shown := r.mqsc(command)
		for _, want := range wanted {
			if !strings.Contains(shown, want) {
				t.Errorf("%s is missing from\n%s", want, shown)
			}
		}
	}
	if shown := r.mqsc("DISPLAY CHLAUTH(*)"); strings.Contains(shown, "BLOCKUSER") {
		t.Errorf("a default rule that was removed is back:\n%s", shown)
	}
	// Only her group may connect.
	for password, want := range map[string]error{"passw0rd": nil, "wrong": mqi.ErrNotAuthorized} {
		cno := mqi.NewMQCNO()
		cno.SecurityParms = mqi.NewMQCSP()
		cno.SecurityParms.AuthenticationType, cno.SecurityParms.UserId, cno.SecurityParms.Password = mqi.MQCSP_AUTH_USER_ID_AND_PWD, "ann", password
		if _, err := mqi.Connx(r.qmgr.Name(), cno); !errors.Is(err, want) {
			t.Errorf("the password %q gave %v", password, err)
		}
	}

	q := r.open("FIX.Q")
	md, body, err := get(q, mqi.MQGMO_PROPERTIES_FORCE_MQRFH2, 0)
	if err != nil || !strings.Contains(body, "<colour>blue</colour>") || !strings.HasSuffix(body, "urgent") || fmt.Sprint(md.Priority, md.ReplyToQ) != "7FIX.REPLY" {
		t.Errorf("first message: %q, %+v, %v", body, md, err)
	}
	buffer := make([]byte, len(chunkedBody)+1)
	if n, err := q.Get(mqi.NewMQMD(), mqi.NewMQGMO(), buffer); err != nil || string(buffer[:n]) != chunkedBody {
		t.Errorf("second message: %d bytes, %v", n, err)
	}
	r.expect(q, "")
	// Each of the three that share a body still has it when those before have let go.
	r.expect(r.open("FIX.COPIES"), "shared")
	managed, _ := r.subscribe("managed", "", mqi.MQSO_RESUME)
	r.expect(managed, "shared")
	late, _ := r.subscribe("", "fix/news", mqi.MQSO_CREATE)
	r.expect(late, "shared")
}
