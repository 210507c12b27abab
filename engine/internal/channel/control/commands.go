package control

// This file is what commands do to a channel.

import (
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Start implements qmgr.MessageChannels.
func (c *Controller) Start(o *catalog.Object) mq.Result {
	ch, definition := c.channel(o), o.Definition()
	ch.lock.Lock()
	defer ch.lock.Unlock()
	if definition.Kind() != attr.Receiver && ch.active() {
		return mq.Failf(mq.MQRCCF_CHANNEL_IN_USE, "channel %s is active already; IGNSTATE(YES) makes that a success", ch.name())
	}
	if result := ch.awaken(); result.Failed() {
		return result
	}
	wasStopped, result := c.network.SetStopped(o, false)
	if result.Failed() {
		return result
	}
	ch.last = nil
	if holdsDefaults(ch.name()) && ch.name() != automaticModel { // whose start lets CHAD copy it
		return mq.Warn(mq.MQRCCF_CHANNEL_DISABLED, ch.name()+" only holds defaults, and never runs; define a channel of your own")
	}
	if calls(definition) {
		if result := ch.start(); result.Failed() {
			return result
		}
	} else if wasStopped {
		ch.enableQueue()
	}
	switch why := checkDefinition(definition); {
	case why == nil:
		return mq.OK
	case why.Cause == mca.HasExit:
		return mq.Warn(mq.MQRCCF_USER_EXIT_NOT_AVAILABLE, why.Why)
	default:
		return mq.Warn(mq.MQRCCF_CONFIGURATION_ERROR, why.Why)
	}
}

// Defined implements qmgr.MessageChannels.
func (c *Controller) Defined(o *catalog.Object) mq.Result {
	if !catalog.IsMessageChannel(o.Definition()) {
		return mq.OK
	}
	ch := c.channel(o)
	ch.lock.Lock()
	defer ch.lock.Unlock()
	return ch.awaken()
}

// awaken records that someone wants the channel, under a release that runs it.
func (ch *messageChannel) awaken() mq.Result {
	result := ch.mark(func(m *catalog.Marks) { m.Dormant = false })
	if !result.Failed() && mca.Sends(ch.object.Definition()) && !holdsDefaults(ch.name()) {
		ch.runInitiator(standardQueue)
	}
	return result
}

// quiescePatience is how long STOP CHANNEL waits for a batch to end, so that a script's next command usually finds the channel at rest.
const quiescePatience = time.Second

// Stop implements qmgr.MessageChannels.
func (c *Controller) Stop(o *catalog.Object, how qmgr.ChannelStop) mq.Result {
	ending, result := c.channel(o).stop(how)
	if how.Begun != nil && !result.Failed() {
		how.Begun()
	}
	var patience <-chan time.Time
	if !how.Force {
		patience = time.After(quiescePatience)
	}
	for _, i := range ending {
		select {
		case <-i.done:
		case <-patience:
			return result
		}
	}
	return result
}

func (ch *messageChannel) stop(how qmgr.ChannelStop) (ending []*instance, result mq.Result) {
	ch.lock.Lock()
	defer ch.lock.Unlock()
	changed := false
	if how.ConnName == "" && how.QMgrName == "" {
		if changed, result = ch.network.SetStopped(ch.object, !how.Inactive); result.Failed() {
			return nil, result
		}
	}
	for _, i := range ch.instances {
		if chosen(&i.status, how) {
			i.status.StopRequested = true
			i.end(how.Force)
			ending = append(ending, i)
		}
	}
	switch {
	case ending != nil:
		ch.mark(func(m *catalog.Marks) { m.Started = false }) // now, in case of a crash before it has ended
	case !changed:
		return nil, mq.Fail(mq.MQRCCF_CHANNEL_NOT_ACTIVE, "there is nothing to stop; IGNSTATE(YES) makes that a success")
	case ch.object.Marks().Dormant:
	case how.Inactive:
		ch.last = nil
		ch.enableQueue()
	default:
		ch.disableQueue(false)
	}
	return ending, mq.OK
}

// chosen applies CONNAME and QMNAME. A CONNAME is what the status shows, with or without its port, or what the definition has.
func chosen(status *qmgr.ChannelStatus, how qmgr.ChannelStop) bool {
	host, _, _ := strings.Cut(status.ConnName, "(")
	names := []string{"", status.ConnName, host, status.Definition.Text(mq.MQCACH_CONNECTION_NAME)}
	return slices.Contains(names, how.ConnName) && (how.QMgrName == "" || how.QMgrName == status.Peer.QMgrName)
}

// Delete implements qmgr.MessageChannels.
func (c *Controller) Delete(o *catalog.Object, remove func() mq.Result) mq.Result {
	ch := c.channel(o)
	ch.lock.Lock()
	defer ch.lock.Unlock()
	if ch.active() {
		return mq.Failf(mq.MQRCCF_CHANNEL_IN_USE, "channel %s is active; end it with STOP CHANNEL first", ch.name())
	}
	if result := c.manager.MCA.Forget(ch.name()); result.Failed() {
		return result
	}
	if result := remove(); result.Failed() {
		return result
	}
	for _, i := range ch.instances {
		i.end(true)
	}
	c.mu.Lock()
	delete(c.channels, o)
	c.mu.Unlock()
	_, result := c.network.SetStopped(o, false) // or a later channel of this name would be stopped after a restart
	return result
}

// Ping implements qmgr.MessageChannels.
func (c *Controller) Ping(o *catalog.Object, length int) *mca.Ending {
	ch, definition := c.channel(o), o.Definition()
	ch.lock.Lock()
	active, isDormant := ch.active(), o.Marks().Dormant
	ch.lock.Unlock()
	switch {
	case active:
		return failure(mca.InUse, "channel %s is active, and only one that is not can be pinged; DISPLAY CHSTATUS shows it", ch.name())
	case isDormant:
		return dormant(ch.name())
	case c.network.DryRun:
		return nil
	}
	if why := checkDefinition(definition); why != nil {
		return why
	}
	call := caller{Controller: c, definition: definition, progress: func(int32) {}}
	line, why := call.call(c.ctx, mca.ToPing)
	if why != nil {
		return why
	}
	return line.Ping(c.ctx, length)
}
