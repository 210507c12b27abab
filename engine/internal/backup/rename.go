package backup

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// renamer changes the records in which a queue manager has written its own name. It leaves messages as they were put.
type renamer struct {
	// from is learnt from the objects, which come before the subscriptions.
	from, to string
}

func (r *renamer) rewrite(table store.Table, value []byte) []byte {
	switch {
	case r.to == "" || r.to == r.from:
	case table == store.Objects:
		if old := definitionIn(value, catalog.DefinitionTag); old != nil && old.Kind() == attr.QMgr {
			r.from = old.Name()
			if r.from != r.to {
				return withDefinition(value, catalog.DefinitionTag, r.renamed(old))
			}
		}
	case table == store.Subscriptions:
		if old := definitionIn(value, pubsub.DefinitionTag); old != nil && old.Kind() == attr.Sub && old.Text(mq.MQCACF_DESTINATION_Q_MGR) == r.from {
			return withDefinition(value, pubsub.DefinitionTag, old.With(attr.Text(mq.MQCACF_DESTINATION_Q_MGR, r.to)))
		}
	}
	return value
}

// renamed gives a new QMID too, since the original may go on running. CERTLABL stays, because it names a certificate that exists.
func (r *renamer) renamed(old *attr.Object) *attr.Object {
	fresh := attr.SystemObjects(r.to, time.Now())[0]
	return old.With(fresh.Get(mq.MQCA_Q_MGR_NAME), fresh.Get(mq.MQCA_Q_MGR_IDENTIFIER))
}

func withDefinition(value []byte, tag store.Tag, definition *attr.Object) []byte {
	changed, _ := store.ReplaceField(value, tag, definition.Encode()) // definitionIn has read it
	return changed
}
