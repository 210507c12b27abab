// Package support holds what the tests under test/ share, and that testkit cannot, since it needs mqi.
package support

import (
	"errors"

	"github.com/emcue-mq/emcue/mqi"
)

// Reason returns the reason code of an MQI call's error, and MQRC_NONE for any other.
func Reason(err error) int32 {
	if refusal, ok := errors.AsType[*mqi.MQReturn](err); ok {
		return refusal.MQRC
	}
	return mqi.MQRC_NONE
}
