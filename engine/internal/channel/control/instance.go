package control

import (
	"cmp"
	"context"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/arrival"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// instance is one run of a channel.
type instance struct {
	channel *messageChannel
	// ctx ends when the instance must, and done closes once it has.
	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}
	// nudged ends a wait to retry, or to be called back.
	nudged chan struct{}
	// source is the transmission queue while it is open. It belongs to the instance's goroutine.
	source *mca.Source

	// The channel's lock guards the rest.
	status qmgr.ChannelStatus
	// conversation and interrupt are those of the present attempt, if any.
	conversation *mca.Conversation
	interrupt    context.CancelFunc
	retries      catalog.Retries
	// restarting makes the end of this attempt lead straight to another.
	restarting bool
	// triggered is set by a trigger that found the channel current.
	triggered bool
}

// add returns a new instance, or nil if the queue manager is ending. It needs the lock, and leave must follow.
func (ch *messageChannel) add(state int32, called bool) *instance {
	if !ch.join() {
		return nil
	}
	i := &instance{channel: ch, done: make(chan struct{}), nudged: make(chan struct{}, 1), status: ch.newStatus()}
	i.ctx, i.cancel = context.WithCancel(ch.ctx)
	i.status.State, i.status.Called, i.status.Job = state, called, ch.jobs.Add(1)
	ch.instances = append(ch.instances, i)
	return i
}

// leave is the last thing that an instance's goroutine does.
func (i *instance) leave() {
	i.cancel()
	close(i.done)
	i.channel.running.Done()
}

// waiting reports whether the instance is current but not active. It needs the lock.
func (i *instance) waiting() bool {
	return i.status.State == mq.MQCHS_STARTING || i.status.State == mq.MQCHS_RETRYING
}

func (i *instance) nudge() {
	select {
	case i.nudged <- struct{}{}:
	default:
	}
}

// end asks the instance to end. Without force, one that is running finishes its batch. It needs the lock.
func (i *instance) end(force bool) {
	running := i.status.State == mq.MQCHS_RUNNING || i.status.State == mq.MQCHS_STOPPING
	if running && !force && i.conversation != nil {
		i.conversation.QuiesceFor(i.askedToEnd())
	} else {
		i.cancel()
	}
	if !i.waiting() {
		i.status.State = mq.MQCHS_STOPPING
	}
}

// snapshot needs the lock.
func (i *instance) snapshot() qmgr.ChannelStatus {
	status := i.status
	if i.conversation != nil {
		status.Status = i.conversation.Status()
		if status.Paused && status.State == mq.MQCHS_RUNNING {
			status.State = mq.MQCHS_PAUSED
		}
	}
	used := i.retries
	if status.Batches > 0 && i.conversation != nil {
		used = catalog.Retries{}
	}
	status.ShortRetriesLeft = max(0, status.Definition.Int(mq.MQIACH_SHORT_RETRY)-used.Short)
	status.LongRetriesLeft = max(0, status.Definition.Int(mq.MQIACH_LONG_RETRY)-used.Long)
	return status
}

// update makes a change under the lock, and returns the status that results.
func (i *instance) update(change func()) qmgr.ChannelStatus {
	i.channel.lock.Lock()
	defer i.channel.lock.Unlock()
	change()
	return i.snapshot()
}

// advance moves on to a state, unless the instance has been asked to end. It needs the lock.
func (i *instance) advance(state int32) {
	if i.status.State != mq.MQCHS_STOPPING {
		i.status.State = state
	}
}

// openQueue opens the transmission queue of a channel that sends. settle closes it.
func (i *instance) openQueue(definition *attr.Object) (why *mca.Ending) {
	if mca.Sends(definition) {
		i.source, why = i.channel.manager.MCA.Open(definition)
	}
	return why
}

// connected records the connection on which the two ends have agreed. It needs the lock.
func (i *instance) connected(l *line, end *arrival.End) {
	i.conversation = l.Conversation
	i.status.ConnName, i.status.LocalAddress, i.status.TLS = l.ConnName, l.localAddress, l.tls
	i.status.Peer, i.status.Terms, i.status.User = l.Peer, l.Terms, end.User
}

// converse sends or receives until the conversation ends.
func (i *instance) converse(ctx context.Context, l *line, end *arrival.End) *mca.Ending {
	ch := i.channel
	running := func() {
		ch.observer.Started(i.update(func() {
			if i.source != nil {
				ch.enableQueue()
			}
			i.advance(mq.MQCHS_RUNNING)
		}))
	}
	if i.source == nil {
		return l.Receive(ctx, end, running)
	}
	if hook := ch.Batch; hook != nil {
		l.Hook = func(ctx context.Context, at mca.Point) error { return hook(ctx, ch.name(), at) }
	}
	return l.Send(ctx, i.source, end, running)
}

// settle follows each attempt, and each wait that was cut short. It puts the instance in its next state, and returns its status there.
func (i *instance) settle(why *mca.Ending) qmgr.ChannelStatus {
	ch := i.channel
	ch.lock.Lock()
	defer ch.lock.Unlock()
	if i.conversation != nil {
		if i.status.Status = i.conversation.Status(); i.status.Batches > 0 { // and not Messages, which counts those that were refused
			i.retries = catalog.Retries{}
		}
	}
	if i.interrupt != nil {
		i.interrupt() // to free its context
	}
	i.conversation, i.interrupt, i.status.Substate, i.status.Paused = nil, nil, mq.MQCHSSTATE_OTHER, false
	i.status.State = i.nextState(why)
	if i.status.Failure = why; i.status.StopRequested {
		i.status.Failure = nil
	}
	status := i.snapshot()
	switch status.State {
	case mq.MQCHS_STOPPED:
		ch.setStopped()
		ch.last = &status
		fallthrough
	case mq.MQCHS_RETRYING:
		ch.disableQueue(i.source != nil)
	case mq.MQCHS_INACTIVE:
		if status.StopRequested && !ch.object.Deleted() {
			ch.enableQueue()
		}
	}
	if i.source != nil {
		i.source.Close()
		i.source = nil
	}
	if !i.waiting() {
		i.retire()
	}
	return status
}

// retire takes the instance out of its channel. It needs the lock.
func (i *instance) retire() {
	ch := i.channel
	ch.instances = slices.DeleteFunc(ch.instances, func(other *instance) bool { return other == i })
	if ch.ending.Load() {
		if ch.object.Marks().Started { // IBM MQ carries on counting after a restart
			ch.mark(func(m *catalog.Marks) { m.Retries = i.retries })
		}
		return
	}
	if o := ch.transmissionQueue(); i.triggered && o != nil && o.Queue.Status().Depth > 0 && ch.barred() == nil && calls(ch.object.Definition()) {
		ch.start() // a failure leaves the channel INACTIVE, for the next trigger
	} else {
		ch.mark(func(m *catalog.Marks) { m.Started, m.Retries = false, catalog.Retries{} })
	}
}

// askedToEnd says why the instance has been asked to end, or returns nil. It needs the lock.
func (i *instance) askedToEnd() *mca.Ending {
	switch ch := i.channel; {
	case i.status.StopRequested:
		return failure(mca.Stopped, "channel %s is stopped, by STOP CHANNEL at %s", ch.name(), ch.manager.Name())
	case ch.ending.Load():
		return ch.quiescing()
	}
	return nil
}

// reason gives the true cause of an attempt, which may have been cut short from this end.
func (i *instance) reason(ctx context.Context, why *mca.Ending) *mca.Ending {
	if ctx.Err() == nil {
		return why
	}
	ch := i.channel
	ch.lock.Lock()
	defer ch.lock.Unlock()
	return cmp.Or(i.askedToEnd(), failure(mca.Stopped, "channel %s was ended by REFRESH SECURITY TYPE(SSL)", ch.name()))
}
