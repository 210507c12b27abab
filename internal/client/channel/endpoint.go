package channel

import (
	"context"
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
	"github.com/emcue-mq/emcue/internal/transport/dial/address"
)

// dialAddress makes one attempt, with TLS if the channel has a CipherSpec.
func (r *Route) dialAddress(ctx context.Context, channel *definition, to address.Address, answerTimeout time.Duration, call *link.ConnectCall) (link.Link, mq.Result) {
	endpoint := dial.Endpoint{Address: to.HostPort(), Timeout: r.settings.connectTimeout, AnswerTimeout: answerTimeout}
	var err error
	endpoint.From, err = address.ChooseLocal(channel.localAddresses, to)
	if err != nil {
		return nil, mq.Failf(mq.MQRC_HOST_NOT_AVAILABLE, "no local address can be used: %v; change LocalAddress or MQ_LCLADDR", err)
	}
	if channel.CipherSpec == "" {
		return dial.TCP(ctx, r.host, endpoint, call)
	}
	choice, overruled := r.security.chooseKeys()
	var conn link.Link
	var result mq.Result
	connection := &member{Host: r.host}
	endpoint.TLS, result = r.security.config(channel, to, choice)
	if !result.Failed() {
		conn, result = dial.TCP(ctx, connection, endpoint, call)
	}
	if !result.Failed() {
		r.security.kept.Store(&choice)
		if r.security.sharesKeys() {
			connection.join(choice)
		}
	}
	if !overruled {
		return conn, result
	}
	why := fmt.Sprintf("this process has a TLS connection with key repository %q and label %q, so those were used instead; "+
		"disconnect it first, or put EnvironmentScope=CONNECTION in the SSL stanza of mqclient.ini", choice.repository.text, choice.label)
	if result.Failed() {
		return nil, mq.Fail(result.Reason, result.Why+"; "+why)
	}
	return conn, mq.Warn(mq.MQRC_SSL_ALREADY_INITIALIZED, why)
}
