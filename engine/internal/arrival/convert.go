package arrival

import (
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Prepare implements mca.Departure.
func (e *End) Prepare(t *mca.Transmission) mq.Result {
	return mq.OK
}
