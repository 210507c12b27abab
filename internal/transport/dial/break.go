package dial

import (
	"context"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
)

// finalNoticeTimeout is how long a queue manager that has said 2009 has to say why.
const finalNoticeTimeout = 5 * time.Second

// AfterBreak closes a link from TCP whose last call gave MQRC_CONNECTION_BROKEN, and describes that call.
func AfterBreak(conn link.Link) *link.Break {
	l := conn.(*Link)
	stream := l.carrier.(*streamCarrier)
	if l.ended.Load() == nil {
		watchdog := time.AfterFunc(finalNoticeTimeout, panics.Guard(l.Abandon, nil))
		stream.drain()
		watchdog.Stop()
		l.Abandon()
	}
	return &link.Break{Deliberate: stream.deliberate, Unsent: l.unsent, Token: l.channel.Token, CallID: l.lastID}
}

// Replay returns a link that answers one call, of the verb that was interrupted, with the reply that was lost. Fate is FateRan.
func Replay(b *link.Break) link.Link { return &Link{carrier: recordedReply(b.Reply)} }

type recordedReply []byte

func (r recordedReply) exchange(context.Context, []byte) ([]byte, error) { return r, nil }
func (recordedReply) send([]byte) error                                  { return nil }
func (recordedReply) close()                                             {}
