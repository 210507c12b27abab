package trigger

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Forecast returns the trigger message that one more put would surely cause, and its initiation queue, which is blank if there would be none.
// It takes that queue to be monitored, and sends nothing.
func (w *Watcher) Forecast(o *catalog.Object, priority int32) (content header.Trigger, initQ string) {
	definition := o.Definition()
	kind, threshold := definition.Int(mq.MQIA_TRIGGER_TYPE), definition.Int(mq.MQIA_TRIGGER_MSG_PRIORITY)
	waiting, _ := o.Queue.Backlog(uint8(threshold))
	due := kind == mq.MQTT_EVERY || kind == mq.MQTT_FIRST && waiting == 0 || kind == mq.MQTT_DEPTH && waiting+1 >= int(definition.Int(mq.MQIA_TRIGGER_DEPTH))
	found := w.catalog.Find(attr.ClassQueue, definition.Text(mq.MQCA_INITIATION_Q_NAME))
	content, described := w.describe(definition)
	if !enabled(definition) || !due || priority < threshold || !described || found == nil || found.Queue == nil || !canInitiate(found.Definition()) {
		return content, ""
	}
	return content, found.Definition().Name()
}
