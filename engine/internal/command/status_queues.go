package command

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// localQueues returns the local queues that the command's name stands for.
func (r *request) localQueues() ([]*catalog.Object, mq.Result) {
	c := r.manager.Catalog
	if r.Generic() {
		return slices.DeleteFunc(r.named(attr.ClassQueue), func(o *catalog.Object) bool {
			return o.Queue == nil || !r.allowed(r.needOn(r.kind(), o.Definition().Name()))
		}), mq.OK
	}
	o := c.Find(attr.ClassQueue, r.Name)
	switch {
	case o == nil:
		return nil, catalog.Unknown("queue", r.Name)
	case o.Queue == nil:
		return nil, mq.Failf(mq.MQRCCF_Q_WRONG_TYPE, "%s is a %s, and only a local queue has a status", r.Name, o.Definition().Kind())
	}
	return []*catalog.Object{o}, mq.OK
}

func displayQueueStatus(r *request) ([]*attr.Object, mq.Result) {
	queues, result := r.localQueues()
	if result.Failed() {
		return nil, result
	}
	var statuses []*attr.Object
	none := catalog.Unknown("local queue", r.Name)
	if r.Options["TYPE"].Int() == mq.MQIACF_Q_HANDLE {
		statuses = r.queueHandles(queues)
		if len(queues) > 0 {
			none = mq.Fail(mq.MQRCCF_Q_STATUS_NOT_FOUND, "no such handle is open on the queue")
		}
		return r.meeting(statuses, none)
	}
	for _, o := range queues {
		if status := r.queueStatus(o); r.opensAs(status.Int(mq.MQIA_OPEN_INPUT_COUNT) > 0, status.Int(mq.MQIA_OPEN_OUTPUT_COUNT) > 0) {
			statuses = append(statuses, status)
		}
	}
	return r.meeting(statuses, none)
}

// opensAs applies OPENTYPE.
func (r *request) opensAs(input, output bool) bool {
	wanted := r.Options["OPENTYPE"].Int()
	return (wanted != mq.MQQSOT_INPUT || input) && (wanted != mq.MQQSOT_OUTPUT || output)
}

func (r *request) queueStatus(o *catalog.Object) *attr.Object {
	const megabyte = 1 << 20
	now, level, counts := o.Snapshot(), r.manager.Catalog.Monitoring(o), o.Queue.Status()
	settings := []attr.Setting{
		now.Get(mq.MQIA_CURRENT_Q_DEPTH), now.Get(mq.MQIA_OPEN_INPUT_COUNT), now.Get(mq.MQIA_OPEN_OUTPUT_COUNT),
		count(mq.MQIACF_UNCOMMITTED_MSGS, counts.Uncommitted), attr.Int(mq.MQIA_MONITORING_Q, level),
		count(mq.MQIACF_CUR_Q_FILE_SIZE, max(1, (counts.DataBytes+megabyte-1)/megabyte)),
		attr.Ints(mq.MQIACF_Q_TIME_INDICATOR, mq.MQMON_NOT_AVAILABLE, mq.MQMON_NOT_AVAILABLE),
	}
	if level != mq.MQMON_OFF {
		t := o.Queue.Timing()
		settings = slices.Concat(settings, []attr.Setting{count(mq.MQIACF_OLDEST_MSG_AGE, int64(t.OldestAge.Seconds()))},
			moment(t.LastPut, mq.MQCACF_LAST_PUT_DATE, mq.MQCACF_LAST_PUT_TIME, dotted),
			moment(t.LastGet, mq.MQCACF_LAST_GET_DATE, mq.MQCACF_LAST_GET_TIME, dotted))
		if t.LongerRun > 0 {
			settings = append(settings,
				attr.Ints(mq.MQIACF_Q_TIME_INDICATOR, count(0, t.Recent.Microseconds()).Int(), count(0, t.LongerRun.Microseconds()).Int()))
		}
	}
	return attr.New(attr.QStatus, now.Name()).With(settings...)
}

func (r *request) queueHandles(queues []*catalog.Object) (statuses []*attr.Object) {
	byQueue := map[string][]*attr.Object{}
	for _, c := range r.everyConnection() {
		for _, h := range c.Handles {
			input := inputKind(&h)
			if h.Queue == "" || !r.opensAs(input != mq.MQQSO_NO, h.Options&mq.MQOO_OUTPUT != 0) {
				continue
			}
			byQueue[h.Queue] = append(byQueue[h.Queue], attr.New(attr.QHandleStatus, h.Queue).With(append(programSettings(&c),
				attr.Int(mq.MQIACF_OPEN_OPTIONS, h.Options), attr.Int(mq.MQIACF_OPEN_INPUT_TYPE, input), yesIf(mq.MQIACF_HANDLE_STATE, h.Waiting),
				yesIf(mq.MQIACF_OPEN_BROWSE, h.Options&mq.MQOO_BROWSE != 0), yesIf(mq.MQIACF_OPEN_OUTPUT, h.Options&mq.MQOO_OUTPUT != 0),
				yesIf(mq.MQIACF_OPEN_INQUIRE, h.Options&mq.MQOO_INQUIRE != 0), yesIf(mq.MQIACF_OPEN_SET, h.Options&mq.MQOO_SET != 0))...))
		}
	}
	for _, o := range queues {
		statuses = append(statuses, byQueue[o.Definition().Name()]...)
	}
	return statuses
}

func inputKind(h *qmgr.Handle) int32 {
	switch {
	case h.Exclusive:
		return mq.MQQSO_EXCLUSIVE
	case h.Options&(mq.MQOO_INPUT_AS_Q_DEF|mq.MQOO_INPUT_SHARED) != 0:
		return mq.MQQSO_SHARED
	}
	return mq.MQQSO_NO
}

func resetQueueStatistics(r *request) ([]*attr.Object, mq.Result) {
	if r.Where != nil {
		return nil, mq.Fail(mq.MQRCCF_PARM_CONFLICT, "RESET QSTATS takes no WHERE")
	}
	queues, result := r.localQueues()
	if result.Failed() {
		return nil, result
	}
	statuses := make([]*attr.Object, len(queues))
	for i, o := range queues {
		s := o.Queue.ResetStatistics()
		statuses[i] = attr.New(attr.QStatistics, o.Definition().Name()).With(
			count(mq.MQIA_TIME_SINCE_RESET, int64(s.Interval.Seconds())), count(mq.MQIA_HIGH_Q_DEPTH, s.HighDepth),
			count(mq.MQIA_MSG_ENQ_COUNT, s.Puts), count(mq.MQIA_MSG_DEQ_COUNT, s.Gets))
	}
	return r.meeting(statuses, catalog.Unknown("local queue", r.Name))
}
