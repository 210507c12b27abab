package control

import (
	"context"
	"net"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
)

// Observer is told of the life of each instance. No lock is held during its calls.
type Observer interface {
	// Starting begins each attempt at either end, and Started follows if the channel comes to run.
	Starting(qmgr.ChannelStatus)
	Started(qmgr.ChannelStatus)
	// Ended follows each Starting, with the state that the channel is now in: RETRYING, STOPPED or INACTIVE.
	Ended(qmgr.ChannelStatus, *mca.Ending)
	// Refused tells of a caller that was turned away, or of a trigger, which has no address, that started nothing.
	// The name may be blank, or whatever the caller sent.
	Refused(channel, address string, why *mca.Ending)
}

// Hooks join channels to something other than the network. They are set, if at all, before any channel starts.
type Hooks struct {
	// Dial replaces CONNAME, LOCLADDR and TLS. The other end of its connection goes to Accept.
	// Its error may be an *mca.Ending. If it returns neither a connection nor an error, CONNAME is dialled after all.
	Dial func(ctx context.Context, channel *attr.Object) (net.Conn, error)
	// Batch becomes the Hook of each sending conversation.
	Batch func(ctx context.Context, channel string, at mca.Point) error
}
