package reconnect

import (
	"context"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
)

// releaseInBackground follows a call that was cancelled during an outage. Only calls reconnect, and the program may
// make no other for hours. So if a get was cut, this connects just to have its message restored for other consumers.
func (l *Link) releaseInBackground(o *outage) {
	l.mu.Lock()
	redial := l.redial
	l.mu.Unlock()
	if o.cutGet == nil || redial == nil {
		return
	}
	ctx, stop := context.WithDeadline(l.life, o.giveUpAt)
	o.stopReleasing = stop
	go panics.Guard(func() {
		defer stop()
		l.release(ctx, redial, *o.cutGet)
	}, nil)()
}

func (l *Link) release(ctx context.Context, redial dialer, cut link.Break) {
	for attempts := 1; ; attempts++ {
		select {
		case <-ctx.Done():
			return
		case <-time.After(l.delayAfter(attempts)):
		}
		link, _, result := redial(ctx, &cut)
		if !result.Failed() {
			link.Abandon() // any call would make the queue manager forget the fate, which the next attempt needs
		}
		if !mayPass(result.Reason) {
			return
		}
	}
}
