package control_test

import "testing"

// requesting gives b a requester that calls a's channel of another type.
func requesting(t *testing.T, kind string) (a, b *node) {
	a, b = two(t)
	a.route(b)
	b.run("DEFINE CHANNEL(C) CHLTYPE(RQSTR) CONNAME('%s')", a.connName())
	a.run("DEFINE CHANNEL(C) CHLTYPE(%s) XMITQ(X) CONNAME('%s')", kind, b.connName())
	return a, b
}

func TestARequesterFetchesFromAServer(t *testing.T) {
	a, b := requesting(t, "SVR")
	a.run("ALTER CHANNEL(C) CHLTYPE(SVR) CONNAME(' ')\nSTART CHANNEL(C)")
	a.says(status, inactive)
	a.send()
	b.startChannel()
	b.receives(1)
	b.says("START CHANNEL(C)", "AMQ9514E")
	b.run("STOP CHANNEL(C)")
	a.await(status, inactive)

	a.run("STOP CHANNEL(C)")
	b.run("START CHANNEL(C)")
	b.logs("is stopped")
	b.await(status, inactive)
	a.run("START CHANNEL(C)")
	a.send()
	b.startChannel()
	b.receives(2)
}

func TestARequesterTakesOverFromAServersRetries(t *testing.T) {
	a, b := requesting(t, "SVR")
	a.startChannel()
	b.run("STOP CHANNEL(C)")
	a.await(status, "STATUS(RETRYING)")
	b.await(status, "STATUS(STOPPED)")
	a.send()
	b.startChannel()
	b.receives(1)
}

func TestASenderCallsItsRequesterBack(t *testing.T) {
	a, b := requesting(t, "SDR")
	a.send()
	b.startChannel()
	b.receives(1)
	a.says(status, "CONNAME("+b.connName()+")")
	a.run("STOP CHANNEL(C) STATUS(INACTIVE)")
	b.await(status, inactive)

	// The sender calls only its own CONNAME, whoever asks.
	a.run("ALTER CHANNEL(C) CHLTYPE(SDR) CONNAME('%s')", a.connName())
	b.run("START CHANNEL(C)")
	b.await(status, "STATUS(REQUESTING)")
	a.await(status, "STATUS(RETRYING)")
	b.advance("1m")
	b.logs("has not called back")
	b.await(status, inactive)
}
