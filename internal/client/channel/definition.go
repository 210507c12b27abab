package channel

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial/address"
)

// definition is a channel that has been checked. One that is sound but unusable has a Fault, so that a table's others are still tried.
type definition struct {
	mq.CD
	addresses, localAddresses []address.Address
}

func (r *Route) define(cd mq.CD) (*definition, error) {
	if !mq.ValidName(cd.Name) || len(cd.Name) > mq.MQ_CHANNEL_NAME_LENGTH {
		return nil, fmt.Errorf("%q cannot name a channel; use 1 to 20 of A-Z a-z 0-9 . / _ %%", cd.Name)
	}
	if cd.Transport != mq.MQXPT_TCP {
		return nil, fmt.Errorf("TransportType is %d, and must be MQXPT_TCP", cd.Transport)
	}
	for _, field := range []struct {
		name        string
		value, most int32
	}{
		{"MaxMsgLength", cd.MaxMsgLength, mq.MaxMessageLength},
		{"HeartbeatInterval", cd.Heartbeat, mq.MaxHeartbeat},
		{"SharingConversations", cd.SharedConversations, mq.MaxSharedConversations},
		{"DefReconnect", cd.DefReconnect, mq.MQRCN_DISABLED},
	} {
		if field.value < 0 || field.value > field.most {
			return nil, fmt.Errorf("%s is %d, and must be from 0 to %d", field.name, field.value, field.most)
		}
	}
	d := &definition{CD: cd}
	d.MaxMsgLength = cmp.Or(d.MaxMsgLength, mq.MaxMessageLength)
	if r.options&mq.MQCNO_NO_CONV_SHARING != 0 {
		d.SharedConversations = min(d.SharedConversations, 1)
	}
	var err error
	d.addresses, err = address.ParseConnName(cd.ConnectionName)
	if err != nil {
		return nil, fmt.Errorf("the connection name: %w", err)
	}
	d.localAddresses, err = address.ParseList(cmp.Or(cd.LocalAddress, r.host.Getenv("MQ_LCLADDR")))
	if err != nil {
		return nil, fmt.Errorf("the local address: %w", err)
	}
	if cd.Exit != "" {
		d.Fault = mq.Failf(mq.MQRC_CHANNEL_CONFIG_ERROR, "emcue runs no channel exits, and will not connect without %q; take it out of the definition", cd.Exit)
	}
	return d, nil
}

// parseServer reads CHANNEL/TCP/host(port), the form of MQSERVER.
func parseServer(text string) (mq.CD, error) {
	parts := strings.Split(strings.TrimSpace(text), "/")
	if len(parts) != 3 || !strings.EqualFold(parts[1], "TCP") {
		return mq.CD{}, fmt.Errorf("%q is not of the form CHANNEL/TCP/host(port); a channel with a slash in its name needs a table or an MQCD", text)
	}
	cd := mq.DefaultCD()
	cd.Name, cd.ConnectionName = parts[0], parts[2]
	cd.MaxMsgLength, cd.SharedConversations = mq.MaxMessageLength, mq.MaxSharedConversations
	return cd, nil
}
