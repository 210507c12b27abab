package wire

import (
	"context"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
)

// Fate is what became of the call that was in progress when a connection broke. The values are part of the protocol.
type Fate int32

// The fates.
const (
	// FateUnknown is all that a queue manager can say once it has restarted, or if it is another one.
	FateUnknown Fate = iota
	// FateNotRun means that the call had no effect, and never will, or was a get whose message has been restored.
	FateNotRun
	// FateRan means that the call finished, and only its reply was lost. What it did under syncpoint has been backed out.
	FateRan
)

// Break describes a connection over the network that has ended. Give it to the next as ChannelCall.Resume.
type Break struct {
	// Deliberate is set if the queue manager ended the connection, and did not ask its client to reconnect.
	Deliberate bool
	Fate       Fate

	token  resumeToken
	callID uint32
	reply  []byte
}

// finalNoticeTimeout is how long a queue manager that has said 2009 has to say why.
const finalNoticeTimeout = 5 * time.Second

// AfterBreak closes a link from DialTCP whose last call gave MQRC_CONNECTION_BROKEN, and describes that call.
func AfterBreak(link Link) *Break {
	l := link.(*remoteLink)
	stream := l.carrier.(*streamCarrier)
	if l.ended.Load() == nil {
		watchdog := time.AfterFunc(finalNoticeTimeout, panics.Guard(l.Abandon, nil))
		stream.drain()
		watchdog.Stop()
		l.Abandon()
	}
	return &Break{Deliberate: stream.deliberate, token: l.channel.token, callID: l.lastID}
}

// Replay returns a link that answers one call, of the verb that was interrupted, with the reply that was lost. Fate is FateRan.
func (b *Break) Replay() Link { return &remoteLink{carrier: recordedReply(b.reply)} }

type recordedReply []byte

func (r recordedReply) exchange(context.Context, []byte) ([]byte, error) { return r, nil }
func (recordedReply) send([]byte) error                                  { return nil }
func (recordedReply) close()                                             {}
