package control

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/mq"
)

// shortestRetry keeps SHORTTMR(0) and LONGTMR(0) from taking a whole processor.
const shortestRetry = 100 * time.Millisecond

// nextState says what follows the end of an attempt, and counts a retry. It needs the lock.
func (i *instance) nextState(why *mca.Ending) int32 {
	ch, restarting := i.channel, i.restarting
	i.restarting = false
	switch {
	case ch.object.Stopped.Load():
		return mq.MQCHS_STOPPED
	case i.status.StopRequested || ch.ending.Load() || i.ctx.Err() != nil:
		return mq.MQCHS_INACTIVE
	case restarting:
		return mq.MQCHS_STARTING
	case why == nil || why.Cause == mca.Idle:
		return mq.MQCHS_INACTIVE
	case !i.status.Called || !mca.Sends(i.status.Definition): // it is for the other end, or an operator, to try again
		return mq.MQCHS_INACTIVE
	case needsOperator(why) || !i.scheduleRetry():
		return mq.MQCHS_STOPPED
	}
	return mq.MQCHS_RETRYING
}

// needsOperator recognises the failures that cannot clear by themselves.
func needsOperator(why *mca.Ending) bool {
	return why.Cause == mca.OutOfSequence || !why.Remote && (why.Cause == mca.HasExit || why.Cause == mca.NotTCP)
}

// scheduleRetry uses up a short retry, or else a long one, and reports whether there was any.
func (i *instance) scheduleRetry() bool {
	definition := i.channel.object.Definition()
	var interval int32
	switch {
	case i.retries.Short < definition.Int(mq.MQIACH_SHORT_RETRY):
		i.retries.Short++
		interval = definition.Int(mq.MQIACH_SHORT_TIMER)
	case i.retries.Long < definition.Int(mq.MQIACH_LONG_RETRY):
		i.retries.Long++
		interval = definition.Int(mq.MQIACH_LONG_TIMER)
	default:
		return false
	}
	i.status.NextRetry = i.channel.manager.Env.Now().Add(max(seconds(interval), shortestRetry))
	return true
}

// sleepUntil waits for a time on the queue manager's clock, and reports whether that came before a nudge or the instance's end.
func (i *instance) sleepUntil(deadline time.Time) bool {
	due, stop := i.channel.manager.Env.At(deadline)
	defer stop()
	select {
	case <-due:
		return true
	case <-i.nudged:
	case <-i.ctx.Done():
	}
	return false
}
