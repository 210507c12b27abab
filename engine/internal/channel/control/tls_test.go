package control_test

import (
	"testing"

	"github.com/emcue-mq/emcue/internal/keys/keystest"
)

func secured(t *testing.T) (a, b *node, repositories keystest.Repositories) {
	repositories = keystest.New(t)
	a, b = pair(t, "SSLCIPH(ANY_TLS13) SSLPEER('CN=server')")
	a.run("ALTER QMGR SSLKEYR('%s')", repositories.Client)
	b.run("ALTER QMGR SSLKEYR('%s')\nALTER CHANNEL(C) CHLTYPE(RCVR) SSLCIPH(ANY_TLS13) SSLPEER('CN=client')", repositories.Server)
	return a, b, repositories
}

func TestBothEndsSeeTheOthersCertificateAndARefreshEndsTheConnection(t *testing.T) {
	a, b, _ := secured(t)
	a.startChannel()
	a.send()
	b.receives(1)
	a.await(status, "CN=server", " MSGS(1)")
	b.says(status, "CN=client")
	a.run("REFRESH SECURITY TYPE(SSL)")
	a.await(status, "STATUS(RUNNING)", " MSGS(0)", "SHORTRTS(10)")
	b.await(status, "STATUS(RUNNING)", " MSGS(0)")
	b.run("REFRESH SECURITY TYPE(SSL)")
	a.await(status, "STATUS(RETRYING)")
}

func TestEachFaultOfTLSNamesItsCause(t *testing.T) {
	const sender, receiver = "ALTER CHANNEL(C) CHLTYPE(SDR) ", "ALTER CHANNEL(C) CHLTYPE(RCVR) "
	for cause, spoil := range map[string]func(a, b *node, r keystest.Repositories){
		"does not match the peer name": func(a, _ *node, _ keystest.Repositories) { a.run(sender + "SSLPEER('CN=other')") },
		"does not match the SSLPEER":   func(_, b *node, _ keystest.Repositories) { b.run(receiver + "SSLPEER('CN=other')") },
		"its caller used no TLS":       func(a, _ *node, _ keystest.Repositories) { a.run(sender + "SSLCIPH(' ')") },
		"has SSLCIPH('')":              func(_, b *node, _ keystest.Repositories) { b.run(receiver + "SSLCIPH(' ')") },
		"its caller sent none":         func(a, _ *node, r keystest.Repositories) { a.run("ALTER QMGR SSLKEYR('%s')", r.Anonymous) },
		"has no key repository":        func(a, _ *node, _ keystest.Repositories) { a.run("ALTER QMGR SSLKEYR(' ')") },
		"does not trust":               func(a, _ *node, r keystest.Repositories) { a.run("ALTER QMGR SSLKEYR('%s')", r.Untrusted) },
	} {
		t.Run(cause, func(t *testing.T) {
			a, b, repositories := secured(t)
			spoil(a, b, repositories)
			a.fails(cause)
		})
	}
}
