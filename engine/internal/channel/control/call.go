package control

// This file is the life of an instance at the end that calls.

import (
	"context"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// start makes a channel that is not active call now, with all its retries ahead of it. It needs the lock.
func (ch *messageChannel) start() mq.Result {
	for _, i := range ch.instances {
		if i.ctx.Err() == nil {
			i.status.State, i.status.Failure, i.retries = mq.MQCHS_STARTING, nil, catalog.Retries{}
			i.nudge()
			return mq.OK
		}
	}
	if len(ch.instances) > 0 {
		return mq.Failf(mq.MQRCCF_CHANNEL_IN_USE, "channel %s is still ending; start it again in a moment", ch.name())
	}
	if mca.Sends(ch.object.Definition()) {
		if result := ch.mark(func(m *catalog.Marks) { m.Started, m.Retries = true, catalog.Retries{} }); result.Failed() {
			return result
		}
	}
	return ch.launch()
}

// resume carries on with a channel that was started when the queue manager last ended.
func (ch *messageChannel) resume() {
	ch.lock.Lock()
	defer ch.lock.Unlock()
	if len(ch.instances) == 0 && calls(ch.object.Definition()) {
		ch.launch()
	}
}

func (ch *messageChannel) launch() mq.Result {
	i := ch.add(mq.MQCHS_STARTING, true)
	if i == nil {
		return mq.Fail(mq.MQRC_Q_MGR_QUIESCING, ch.quiescing().Why)
	}
	i.retries = ch.object.Marks().Retries
	go panics.GuardEngine(i.call)()
	return mq.OK
}

// call makes attempts until the instance is INACTIVE or STOPPED.
func (i *instance) call() {
	defer i.leave()
	ch := i.channel
	select {
	case <-ch.network.Opened():
	case <-i.ctx.Done():
	}
	for {
		ctx, status := i.bind()
		if ctx == nil {
			i.settle(nil)
			return
		}
		ch.observer.Starting(status)
		why := i.reason(ctx, i.attempt(ctx, status))
		status = i.settle(why)
		ch.observer.Ended(status, why)
		switch status.State {
		case mq.MQCHS_RETRYING:
			i.sleepUntil(status.NextRetry)
		case mq.MQCHS_STOPPED, mq.MQCHS_INACTIVE:
			return
		}
	}
}

// bind begins an attempt, with the channel's definition as it is now. It returns no context if the instance must end.
func (i *instance) bind() (ctx context.Context, _ qmgr.ChannelStatus) {
	status := i.update(func() {
		if i.ctx.Err() != nil {
			return
		}
		select {
		case <-i.nudged: // this attempt answers it
		default:
		}
		job := i.status.Job
		i.status = i.channel.newStatus()
		i.status.State, i.status.Called, i.status.Job = mq.MQCHS_BINDING, true, job
		ctx, i.interrupt = context.WithCancel(i.ctx)
	})
	return ctx, status
}

// attempt connects, and holds one conversation.
func (i *instance) attempt(ctx context.Context, status qmgr.ChannelStatus) *mca.Ending {
	ch, definition := i.channel, status.Definition
	if why := checkDefinition(definition); why != nil {
		return why
	}
	if why := ch.occupy(); why != nil {
		return why
	}
	defer ch.network.Vacate()
	if why := i.openQueue(definition); why != nil {
		return why
	}
	call := caller{Controller: ch.Controller, definition: definition, progress: func(substate int32) {
		i.update(func() { i.status.Substate = substate })
	}}
	l, why := call.call(ctx, mca.PurposeOf(definition))
	if why != nil {
		return why
	}
	if l.CallsBack {
		return i.awaitCallBack(l)
	}
	end, why := ch.admit(definition, l)
	if why != nil {
		l.Refuse(why)
		return why
	}
	i.update(func() { i.connected(l, end) })
	return i.converse(ctx, l, end)
}

// callBackPatience is how long a requester stays REQUESTING. It takes a later call all the same.
const callBackPatience = time.Minute

func (i *instance) awaitCallBack(l *line) *mca.Ending {
	i.update(func() {
		i.status.ConnName, i.status.Peer = l.ConnName, l.Peer
		i.advance(mq.MQCHS_REQUESTING)
	})
	if i.sleepUntil(i.channel.manager.Env.Now().Add(callBackPatience)) {
		return failure(mca.Silent, "the sender at %s has not called back within %v; check its CONNAME, and its queue manager's error log", l.Peer.QMgrName, callBackPatience)
	}
	return nil
}

func (c *Controller) occupy() *mca.Ending {
	if result := c.network.Occupy(); result.Failed() {
		return &mca.Ending{Cause: mca.TooManyChannels, Why: result.Why, Reason: result.Reason}
	}
	return nil
}
