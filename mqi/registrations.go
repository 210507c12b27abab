package mqi

import (
	"sync"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

// registration is what a callback needs that the MQI does not carry.
type registration struct {
	object                       *MQObject
	function                     MQCB_FUNCTION
	callbackArea, connectionArea any
	forHooks                     OtelOpts
}

// registrations lists a callback from the return of the CB that registers it to that of the call that removes it.
// mq-golang's table does the same, and that decides which control calls a Go program sees.
var registrations = registrationTable{byConnection: map[mq.Hconn]map[mq.Hobj]registration{}}

type registrationTable struct {
	mu           sync.Mutex
	byConnection map[mq.Hconn]map[mq.Hobj]registration
}

func (t *registrationTable) add(hconn mq.Hconn, hobj mq.Hobj, r registration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byConnection[hconn] == nil {
		t.byConnection[hconn] = map[mq.Hobj]registration{}
	}
	t.byConnection[hconn][hobj] = r
}

func (t *registrationTable) remove(hconn mq.Hconn, hobj mq.Hobj) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byConnection[hconn], hobj)
}

func (t *registrationTable) removeAll(hconn mq.Hconn) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byConnection, hconn)
}

func (t *registrationTable) setConnectionArea(hconn mq.Hconn, area any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for hobj, r := range t.byConnection[hconn] {
		r.connectionArea = area
		t.byConnection[hconn][hobj] = r
	}
}

func (t *registrationTable) find(hconn mq.Hconn, hobj mq.Hobj) (registration, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r, found := t.byConnection[hconn][hobj]
	return r, found
}

// callBack passes a call to the function that was registered through hobj.
func callBack(hobj mq.Hobj, call *client.Callback) {
	r, found := registrations.find(call.Hconn, hobj)
	if !found || call.Hobj == mq.MQHO_UNUSABLE_HOBJ {
		return
	}
	md, gmo, data := NewMQMD(), NewMQGMO(), append([]byte{}, call.Buffer...)
	if call.MD != nil {
		md.decode(call.MD)
		gmo.copyFrom(call.GMO)
		if call.GMO.MsgHandle != mq.MQHM_NONE {
			gmo.MsgHandle = MQMessageHandle{hmsg: call.GMO.MsgHandle, qm: r.object.qm}
		}
	}
	context := &MQCBC{
		CallType: call.CallType, CallbackArea: r.callbackArea, ConnectionArea: r.connectionArea, State: call.State,
		ReconnectDelay: call.ReconnectDelay,
		DataLength:     int32(len(data)), BufferLength: int32(len(data)), OtelOpts: OtelOpts{Context: r.forHooks.Context},
	}
	result := call.Result
	if hooks.GetTraceAfter != nil && (result.CompCode == MQCC_OK || result.Reason == MQRC_TRUNCATED_MSG_ACCEPTED) {
		data = data[min(max(hooks.GetTraceAfter(r.forHooks, r.object, gmo, md, data, true), 0), len(data)):]
	}
	r.function(r.object.qm, r.object, md, gmo, data, context, &MQReturn{MQCC: result.CompCode, MQRC: result.Reason, verb: "MQCALLBACK", why: result.Why})
	call.ReconnectDelay = context.ReconnectDelay
}
