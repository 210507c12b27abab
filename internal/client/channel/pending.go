package channel

import (
	"context"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

type settings struct {
	server           struct{ text, source string }
	port             int
	defReconnect     *int32
	reconnectTimeout time.Duration
	delays           []Delay
}

func readSettings(wire.Host) (*settings, mq.Result) {
	return &settings{port: defaultPort, reconnectTimeout: defaultReconnectTimeout, delays: defaultDelays()}, mq.OK
}

type security struct{}

func newSecurity(wire.Host, *mq.SCO, *settings) *security { return nil }
func (*security) describe() string                        { return "no key repository" }

func (r *Route) dialSecurely(ctx context.Context, channel *definition, to address, call *wire.ConnectCall) (wire.Link, mq.Result) {
	if channel.CipherSpec != "" || len(channel.localAddresses) > 0 {
		return nil, mq.Unsupported("TLS or a local address")
	}
	return wire.DialTCP(ctx, r.host, wire.Endpoint{Address: to.hostPort()}, call)
}

type selection struct{ qmgrName, channelName string }

func tableAt(url, _ string) string                    { return url }
func (r *Route) findTable() (string, bool)            { url := r.host.Getenv("MQCCDTURL"); return url, url != "" }
func (r *Route) useTable(string, selection) mq.Result { return mq.Unsupported("channel tables") }
func (r *Route) order() []*definition                 { return r.channels }
func (r *Route) demote(*definition)                   {}
