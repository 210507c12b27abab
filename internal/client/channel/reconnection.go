package channel

import (
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Reconnection says whether and how a broken connection is made again.
type Reconnection struct {
	// Mode is MQRCN_NO, MQRCN_YES or MQRCN_Q_MGR.
	Mode int32
	// Timeout is how long to keep trying.
	Timeout time.Duration
	// Delays come before each attempt in turn, and the last is repeated. There is at least one.
	Delays []Delay
}

// Delay is a wait of Base, and a random part of Random.
type Delay struct{ Base, Random time.Duration }

const defaultReconnectTimeout = 30 * time.Minute

func defaultDelays() (delays []Delay) {
	for _, seconds := range []time.Duration{1, 2, 4, 8, 16, 25} {
		delays = append(delays, Delay{seconds * time.Second, seconds * time.Second / 4})
	}
	return delays
}

// Reconnection describes the connection that Dial last made.
func (r *Route) Reconnection() Reconnection {
	return Reconnection{Mode: r.reconnectMode(r.used.Load()), Timeout: r.settings.reconnectTimeout, Delays: r.settings.delays}
}

func (r *Route) reconnectMode(channel *definition) int32 {
	byDefault := channel.DefReconnect
	if r.settings.defReconnect != nil {
		byDefault = *r.settings.defReconnect
	}
	switch {
	case byDefault == mq.MQRCN_DISABLED, r.options&mq.MQCNO_RECONNECT_DISABLED != 0:
		return mq.MQRCN_NO
	case r.options&mq.MQCNO_RECONNECT != 0:
		return mq.MQRCN_YES
	case r.options&mq.MQCNO_RECONNECT_Q_MGR != 0:
		return mq.MQRCN_Q_MGR
	}
	return byDefault
}
