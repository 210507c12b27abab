package command

import (
	"testing"

	"github.com/emcue-mq/emcue/internal/link"
)

func TestEveryTypeHasTheFourCommands(t *testing.T) {
	for object, required := range map[string]string{
		"namelist": "", "process": "", "service": "", "comminfo": "", "listener": "trptype(tcp)", "authinfo": "authtype(idpwos)", "channel": "chltype(svrconn)",
	} {
		c := newConsole(t)
		c.ok("define "+object+"(a) descr('One') "+required, "created")
		c.fails("define "+object+"(a) "+required, "AMQ8150E")
		c.ok("define " + object + "(b) like(a) " + required)
		c.ok("alter "+object+"(a) descr(two) "+required, "changed")
		c.ok("display "+object+"('A')", "DESCR(TWO)") // ADM-025, CMD-002
		c.ok("display "+object+"(*) where(descr eq 'One')", "(B)", "!(A)")
		c.ok("delete "+object+"(a)", "deleted")
		c.fails("display "+object+"(a)", "AMQ8147E")
		c.ok("delete " + object + "(a) ignstate(yes)")
	}
}

func TestChannelTypes(t *testing.T) {
	c := newConsole(t)
	for command, why := range map[string]string{ // ADM-026
		"def chl(a)":                                      "needs CHLTYPE",
		"def chl(a) sharecnv(1) chltype(rcvr)":            "SHARECNV is not an attribute of a CHANNEL with CHLTYPE(RCVR)",
		"def chl(abcdefghij.abcdefghij) chltype(svrconn)": "at most 20",
	} {
		c.expect(link.CommandSyntaxError, command, []string{"AMQ8405I", why})
	}
	c.fails("def chl(a) chltype(sdr) conname(h)", "needs XMITQ")
	c.fails("def authinfo(a) authtype(ocsp)", "needs OCSPURL")
	c.ok("def chl(a) chltype(svrconn) sendexit('x(f)','y(g)') compmsg(rle,zlibfast)")
	c.ok("def chl(a) chltype(clntconn) conname('h(1414)')")
	c.fails("def chl(a) chltype(rcvr) replace", "AMQ8151E")
	c.ok("dis chl(a)", "SENDEXIT(x(f),y(g))", "COMPMSG(RLE,ZLIBFAST)", "CONNAME(h(1414))")
	c.ok("dis chl(*) type(clntconn)", "CHANNEL(A)", "!SVRCONN")
	c.ok("delete chl(a) chltable(qmgrtbl)")
	c.fails("delete chl(a)", "CHLTABLE(CLNTTBL)")
	c.ok("delete chl(a) chltable(clnttbl)")
}

func TestWhatCannotRunSaysWhy(t *testing.T) {
	c := newConsole(t)
	c.ok("def chl(a) chltype(sdr) conname('127.0.0.1(1)') xmitq(x) msgexit('a(b)')")
	c.fails("dis chs(*)", "AMQ8420I")
	c.ok("stop chl(a)", "AMQ8019I")
	c.ok("dis chs(*) current where(status eq stopped)", "CHANNEL(A)", "CHLTYPE(SDR)", "STATUS(STOPPED)")
	c.fails("stop chl(a)", "AMQ9533W: Channel 'A'")
	c.ok("stop chl(a) ignstate(yes)")
	c.ok("start chl(a)", "AMQ8018I", "cannot run", "MSGEXIT")
	c.ok("stop chl(a) mode(force) ignstate(yes)")
	c.fails("start chl(b)", "AMQ8227E")
	c.fails("ping chl(a)", "AMQ9535E")
	c.fails("reset chl(system.def.svrconn)", "AMQ8151E")
	c.ok("reset chl(a) seqnum(7)")
	c.ok("dis chl(a)", "RESETSEQ(7)")
	c.ok("resolve chl(a) action(commit)", "no batch")

	c.ok("def listener(l) trptype(tcp) port(1420)")
	c.ok("def listener(s) trptype(spx)")
	c.fails("start listener(s)", "does not support")
	c.fails("stop listener(l)", "AMQ8731W")
	c.ok("stop listener(l) ignstate(yes)")
	c.fails("stop listener(m) ignstate(yes)", "AMQ8147E")
	c.fails("dis lsstatus(*)", "AMQ8147E")
}

func TestAPasswordDemandIsAnnounced(t *testing.T) {
	c := newConsole(t)
	c.ok("def authinfo(a) authtype(idpwos) chcklocl(required)", "!no passwords")
	c.ok("alter qmgr connauth(a)", "cannot connect")
	c.ok("alter authinfo(a) authtype(idpwos) chcklocl(reqdadm)", "cannot connect")
	c.ok("alter authinfo(a) authtype(idpwos) chcklocl(optional)", "!no passwords")
}
