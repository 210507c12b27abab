package trigger

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// trigger is a trigger message, as the definitions stood at its event.
type trigger struct {
	queue   *catalog.Object
	kind    int32
	initQ   string
	message *queue.Entry
}

// prepare returns nil unless the queue's initiation queue and process are fit for use.
func (w *Watcher) prepare(o *catalog.Object, definition *attr.Object, why cause) *trigger {
	initQ := w.catalog.Find(attr.ClassQueue, definition.Text(mq.MQCA_INITIATION_Q_NAME))
	if initQ == nil || initQ.Queue == nil || !canInitiate(initQ.Definition()) || !why.evenUnmonitored && initQ.Queue.Status().Inputs == 0 {
		return nil
	}
	content, ok := w.describe(definition)
	if !ok {
		return nil
	}
	e := w.router.Generate(mq.MQMT_DATAGRAM)
	e.Sender, e.MD.Priority = &w.sender, initQ.Definition().Int(mq.MQIA_DEF_PRIORITY)
	if why.put != nil && why.put.Sender == &w.sender {
		e.Sender = &w.lastSender
	}
	mq.Pad(e.MD.Format[:], mq.MQFMT_TRIGGER)
	e.SetData(content.Bytes())
	return &trigger{o, definition.Int(mq.MQIA_TRIGGER_TYPE), initQ.Definition().Name(), e}
}

func (w *Watcher) describe(definition *attr.Object) (content header.Trigger, ok bool) {
	content = header.Trigger{
		QName: definition.Name(), ProcessName: definition.Text(mq.MQCA_PROCESS_NAME),
		TriggerData: definition.Text(mq.MQCA_TRIGGER_DATA), ApplType: mq.MQAT_UNKNOWN,
	}
	found := w.catalog.Find(attr.Process.Class(), content.ProcessName)
	if found == nil { // a transmission queue needs none, since its TRIGDATA names a channel
		return content, content.ProcessName == "" && definition.Int(mq.MQIA_USAGE) == mq.MQUS_TRANSMISSION
	}
	process := found.Definition()
	content.ApplType, content.ApplID = process.Int(mq.MQIA_APPL_TYPE), process.Text(mq.MQCA_APPL_ID)
	content.EnvData, content.UserData = process.Text(mq.MQCA_ENV_DATA), process.Text(mq.MQCA_USER_DATA)
	return content, true
}

// send discards a message that neither the initiation queue nor the dead-letter queue will take.
func (w *Watcher) send(t *trigger) {
	if t.kind == mq.MQTT_DEPTH {
		w.catalog.SaveSwitch(t.queue)
	}
	unit := w.env.Journal.Immediate()
	w.router.Send(unit, env.TriggerMessage, t.message, "", t.initQ)
	unit.Commit() // a failure of the store ends the queue manager by itself
}
