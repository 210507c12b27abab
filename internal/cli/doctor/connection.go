package doctor

import (
	"cmp"

	"github.com/emcue-mq/emcue/internal/cli/mqrc"
	"github.com/emcue-mq/emcue/internal/cli/reach"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/keys"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

// checkKeys opens the repository even if no route uses it, since a program's own MQCD may.
func (d *doctor) checkKeys() {
	stem := d.getenv("MQSSLKEYR")
	if stem == "" {
		return
	}
	if _, result := keys.Open(stem, d.getenv("MQKEYRPWD")); result.Failed() {
		d.failure("the key repository cannot be used", result, "correct the repository, MQSSLKEYR or MQKEYRPWD; see docs/tls.md")
		return
	}
	d.well("the key repository %q can be read", stem)
}

// checkRoutes reports whether there is a route to try.
func (d *doctor) checkRoutes(target reach.Target) bool {
	routes, result := client.DescribeRoutes(wire.GoHost{}, target.QMgr, target.Options())
	for i, route := range routes {
		d.note("route %d: %s", i+1, route)
	}
	if result.Failed() {
		d.failure("a route is missing or broken", result, "correct what is named above; docs/clients.md lists the routes")
	}
	return len(routes) > 0
}

func (d *doctor) checkAnswer(target reach.Target) {
	connection, result := target.Connect()
	switch {
	case result.Reason == mq.MQRC_NOT_AUTHORIZED:
		d.failure("the connection is refused", result, "if a password is needed, try -u USER; else run emcue why as an administrator of the queue manager")
	case result.Failed():
		d.failure("the queue manager does not answer", result, cmp.Or(mqrc.Advice(result.Reason), "correct what is named above"))
	default:
		connection.Close()
		d.well("the queue manager answers, %s", connection.Route())
	}
}

func (d *doctor) failure(what string, result mq.Result, fix string) {
	d.problem(fix, "%s: %d %s\n%s", what, result.Reason, mq.NameOf("MQRC", result.Reason), result.Why)
}
