package command

import "testing"

func TestWhatPingDoesForEachTypeOfChannel(t *testing.T) {
	c := newConsole(t)
	for _, name := range []string{"sender", "server"} {
		c.fails("ping chl(system.def."+name+")", "AMQ9213E", "CONNAME")
	}
	for _, name := range []string{"receiver", "requester", "clusrcvr", "svrconn", "amqp"} {
		c.fails("ping chl(system.def."+name+")", "AMQ8151E", "PING CHANNEL does not apply")
	}
	c.fails("ping chl(system.def.clntconn)", "AMQ8227E")
}

func TestOnlyAClusterSenderIsNamedAfterAnyPartner(t *testing.T) { // MSC-008
	c := newConsole(t)
	c.ok("def chl(to.+qmname+) chltype(clussdr) conname('127.0.0.1') cluster(c)")
	c.ok("dis chl(to.*)", "CHANNEL(TO.+QMNAME+)")
	c.ok("emcue dump", "DEFINE CHANNEL('TO.+QMNAME+')")
	c.ok("delete chl('TO.+QMNAME+')")
	c.fails("def chl(to.+qmname+) chltype(rcvr)", "CLUSSDR")
}

func TestValidMQSCThatEmcueLacksIsNoSyntaxError(t *testing.T) { // MSC-030
	c := newConsole(t)
	for _, command := range []string{
		"delete policy(p)", "display policy(p)", "set policy(p) signalg(sha256)", "purge channel(c) chltype(mqtt)",
		"reset qmgr type(statistics)", "set log archived(s1)",
		"def chl(c) chltype(mqtt) port(1883)", "dis chs(*) chltype(mqtt) clientid('*')", "stop chl(c) clientid('x')",
		"dis qmstatus type(nativeha)", "dis apstatus(*) type(local)",
	} {
		c.fails(command, "emcue does not support", "!AMQ8405")
	}
}
