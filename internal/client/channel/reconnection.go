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

// failoverDelays never grow long, so that a client finds the next active instance soon, however long there was none.
var failoverDelays = []Delay{{250 * time.Millisecond, 250 * time.Millisecond}, {500 * time.Millisecond, 500 * time.Millisecond}}

// Reconnection describes the connection that Dial last made.
func (r *Route) Reconnection() Reconnection {
	used, delays := r.used.Load(), r.settings.delays
	if delays == nil && used.failsOver {
		delays = failoverDelays
	} else if delays == nil {
		delays = defaultDelays()
	}
	return Reconnection{Mode: r.reconnectMode(used.channel), Timeout: r.settings.reconnectTimeout, Delays: delays}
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
