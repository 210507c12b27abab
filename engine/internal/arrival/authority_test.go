package arrival_test

import (
	"errors"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/arrival"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func startAsMCA(t *testing.T, settings string) *rig {
	r := start(t, "ALTER CHANNEL(C) CHLTYPE(RCVR) MCAUSER('mca') "+settings)
	r.grant("mca", "", "CONNECT,INQ")
	return r
}

func TestAnMCAUserNeedsPutAndSetAll(t *testing.T) {
	r := startAsMCA(t, "")
	if result := r.try("IN", "kept"); result.Reason != mq.MQRC_NOT_AUTHORIZED {
		t.Errorf("with no authority for dead letters: got %v", result)
	}
	r.expectRefusal("mca lacks put,setall on DLQ")
	r.grant("mca", "DLQ", "PUT,SETALL")
	r.try("IN", "kept")
	r.expectRefusal("mca lacks setall on QM1")
	r.grant("mca", "", "SETALL")
	r.grant("mca", "IN", "PUT")
	r.send("IN", "refused")
	r.expectRefusal("mca lacks setall on IN")
	r.grant("mca", "IN", "SETALL")
	r.send("IN", "allowed")
	r.expect("IN", "allowed")
	r.expect("DLQ", "dead 2035 for IN@QM1: refused")
}

func TestContextAuthorityIsTheMessagesUsers(t *testing.T) {
	r := startAsMCA(t, "PUTAUT(CTX)")
	r.grant("mca", "", "SETALL")
	r.grant("mca", "DLQ", "PUT,SETALL")
	for _, lacking := range []string{"mca lacks altusr on QM1", "mca lacks setall on IN", "alice lacks put on IN"} {
		r.send("IN", "early", from("alice"))
		r.expectRefusal(lacking)
		r.expect("DLQ", "dead 2035 for IN@QM1: early")
		r.MQSC(r.Guard.Recent()[0].Fix.MQSC[0])
	}
	r.send("IN", "hers", from("alice"))
	r.send("IN", "his", from("bob"))
	r.expect("IN", "hers")
}

func TestATrustedPeerNeedsNoGrant(t *testing.T) {
	r := start(t, "ALTER CHANNEL(C) CHLTYPE(RCVR) MCAUSER('nobody') PUTAUT(CTX)")
	r.change = func(p *arrival.Peer) { p.Trusted = true }
	r.send("SYSTEM.DEFAULT.LOCAL.QUEUE", "in", from("stranger"), reporting(mq.MQRO_COD, "FAR", "R"))
	r.expect("SYSTEM.DEFAULT.LOCAL.QUEUE", "in")
	r.expect("FAR", "for R@FAR: report 260: ")
}

func TestArrivalIsReportedAsTheChannelAndDeliveryAsTheMessagesUser(t *testing.T) {
	r := startAsMCA(t, "")
	r.grant("mca", "", "SETALL")
	r.grant("mca", "IN", "PUT,SETALL")
	r.grant("alice", "**", "PUT")
	r.send("IN", "one", from("alice"), reporting(mq.MQRO_COA|mq.MQRO_COD, "FAR", "R"))
	r.expect("IN", "one")
	r.expect("DLQ", "dead 2035 for R@FAR: report 259: ")
	r.expect("FAR", "for R@FAR: report 260: ")

	r.send("IN", "claimed", reporting(mq.MQRO_COD, "QM1", "DEV.QUEUE.1"))
	r.send("IN", "claimed", reporting(mq.MQRO_COD, "FAR", commandQueue))
	r.take("IN")
	r.expect("DLQ", "dead 2035 for DEV.QUEUE.1@QM1: report 260: ", "dead 2035 for "+commandQueue+"@FAR: report 260: ")

	r.grant("mca", "FAR", "PUT")
	r.send("IN", "two", from("bob"), reporting(mq.MQRO_COA|mq.MQRO_COD, "FAR", "R"))
	r.expect("IN", "two")
	r.expect("FAR", "for R@FAR: report 259: ")
	r.expect("DLQ", "dead 2035 for R@FAR: report 260: ")
}

// creating returns a command that defines a queue.
func creating(qName string) (string, option) {
	command := pcf.Message{
		Type: mq.MQCFT_COMMAND, Version: mq.MQCFH_VERSION_1, Command: mq.MQCMD_CREATE_Q, MsgSeqNumber: 1, Control: mq.MQCFC_LAST,
		Parameters: []pcf.Parameter{pcf.String(mq.MQCA_Q_NAME, qName), pcf.Int(mq.MQIA_Q_TYPE, mq.MQQT_LOCAL)},
	}
	return string(command.Encode(mq.MQENC_NATIVE)), func(t *mca.Transmission) {
		formatted(mq.MQFMT_ADMIN)(t)
		reporting(0, "QM1", "DEV.QUEUE.1")(t)
		t.MD.MsgType = mq.MQMT_REQUEST
	}
}

func TestACommandHasItsClaimedUserOnlyIfTheChannelMayBeAnybody(t *testing.T) {
	r := startAsMCA(t, "")
	r.grant("mca", "", "SETALL")
	r.grant("mca", "**", "PUT,SETALL")
	r.grant("alice", "**", "PUT")
	creates := func(qName, user string) bool {
		command, asCommand := creating(qName)
		r.send(commandQueue, command, asCommand, from(user))
		testkit.Eventually(t, func() error {
			if r.take("DEV.QUEUE.1") == nil {
				return errors.New("there is no reply")
			}
			return nil
		})
		return r.Lookup(attr.ClassQueue, qName) != nil
	}
	if creates("CLAIMED", "mqm") {
		t.Error("a claim made the channel an administrator")
	}
	r.MQSC("ALTER CHANNEL(C) CHLTYPE(RCVR) MCAUSER('mqm')")
	if creates("HERS", "alice") || !creates("ADMINS", "mqm") {
		t.Error("a command did not run as its UserIdentifier")
	}
}
