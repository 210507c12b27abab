package command

import (
	"cmp"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

func refreshQMgr(r *request) mq.Result {
	r.Name = cmp.Or(r.Options["NAME"].Text(), "*")
	switch r.Options["TYPE"].Int() {
	case mq.MQRT_CONFIGURATION:
		return refreshConfiguration(r)
	case mq.MQRT_EXPIRY:
		r.Doubts = append(r.Doubts, unsettled.RefreshExpiry)
		for _, o := range r.named(attr.ClassQueue) {
			if o.Queue != nil {
				o.Queue.DiscardExpired()
			}
		}
		return mq.OK
	case mq.MQRT_PROXYSUB:
		return refreshProxies(r)
	}
	return mq.Fail(mq.MQRCCF_PARM_MISSING, "REFRESH QMGR needs TYPE(CONFIGEV), TYPE(EXPIRY) or TYPE(PROXYSUB)")
}

// queueObjectTypes are the values of OBJECT that choose one kind of queue.
var queueObjectTypes = map[attr.Kind]int32{
	attr.QLocal: mq.MQOT_LOCAL_Q, attr.QModel: mq.MQOT_MODEL_Q, attr.QAlias: mq.MQOT_ALIAS_Q, attr.QRemote: mq.MQOT_REMOTE_Q,
}

// refreshConfiguration raises an event for each object and record that the command chooses.
func refreshConfiguration(r *request) mq.Result {
	// No definition may change meanwhile, or a refresh event could follow the event of a later change.
	defer r.manager.Catalog.Freeze()()
	if r.manager.Catalog.QMgr().Int(mq.MQIA_CONFIGURATION_EVENT) == mq.MQEVR_DISABLED {
		return mq.Fail(mq.MQRCCF_EVENTS_DISABLED, "configuration events are off; ALTER QMGR CONFIGEV(ENABLED) turns them on")
	}
	wanted := cmp.Or(r.Options["OBJECT"].Int(), mq.MQOT_ALL)
	chooses := func(name string, types ...int32) bool {
		return admin.MatchName(r.Name, name) && (wanted == mq.MQOT_ALL || slices.Contains(types, wanted))
	}
	for _, kind := range attr.Kinds() {
		objectType := catalog.ObjectType(kind.Class())
		types := []int32{objectType, queueObjectTypes[kind]}
		if kind == attr.ClientConn {
			types = append(types, mq.MQOT_CHANNEL)
		}
		if objectType == 0 { // a subscription has no configuration events
			continue
		}
		for _, o := range r.manager.Catalog.List(kind.Class()) {
			if d := o.Definition(); d.Kind() == kind && chooses(d.Name(), types...) && r.alteredLately(d) {
				r.manager.Events.ObjectRefreshed(r.author(), objectType, d)
			}
		}
	}
	for _, rule := range r.manager.Admission.Rules() {
		if chooses(rule.Name(), mq.MQOT_CHLAUTH) && r.alteredLately(rule) {
			r.manager.Events.ObjectRefreshed(r.author(), mq.MQOT_CHLAUTH, rule)
		}
	}
	for _, record := range r.manager.Catalog.Authority.Records(false) {
		if chooses(record.Profile, mq.MQOT_AUTH_REC) {
			r.manager.Events.RecordRefreshed(r.author(), &record)
		}
	}
	return mq.OK
}

// alteredLately applies INCLINT, which is in minutes.
func (r *request) alteredLately(o *attr.Object) bool {
	minutes := r.Options["INCLINT"].Int()
	since := r.now().Add(-time.Duration(minutes) * time.Minute).Format(time.DateOnly + dotted)
	return minutes == 0 || o.Text(mq.MQCA_ALTERATION_DATE)+o.Text(mq.MQCA_ALTERATION_TIME) >= since
}
