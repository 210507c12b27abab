package backup

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// definitionTables names a record of each table that a queue manager keeps wholly in memory.
var definitionTables = map[store.Table]string{
	store.Objects: "object", store.Subscriptions: "subscription", store.Authorities: "authority record",
	store.Users: "user", store.ChannelRules: "CHLAUTH record", store.Cluster: "cluster record", store.Transfers: "channel's saved state",
	store.Relatives: "relative",
}

type definitions struct {
	records map[store.Table][]store.Record
	// objects has those that can be read, by id.
	objects map[uint64]object
	qmgr    string
}

type object struct {
	kind attr.Kind
	name string
}

func (o object) String() string { return fmt.Sprintf("%s(%s)", o.kind, o.name) }

func (d *definitions) addDefinition(table store.Table, key, value []byte) {
	if d.records == nil {
		d.records, d.objects = map[store.Table][]store.Record{}, map[uint64]object{}
	}
	d.records[table] = append(d.records[table], store.Record{Table: table, Key: bytes.Clone(key), Value: bytes.Clone(value)})
	if table != store.Objects {
		return
	}
	id, err := store.KeyID(key)
	if definition := definitionIn(value, catalog.DefinitionTag); definition != nil && err == nil {
		d.objects[id] = object{definition.Kind(), definition.Name()}
		if definition.Kind() == attr.QMgr {
			d.qmgr = definition.Name()
		}
	}
}

// checkDefinitions loads them into a queue manager that never runs, so the rules are exactly those of a start.
func (c *checker) checkDefinitions() {
	if len(c.records[store.Objects]) == 0 {
		c.problems.add("it holds no queue manager")
		return
	}
	manager, err := qmgr.Open(qmgr.Config{Name: c.qmgr, Store: rehearsal{c}})
	if err == nil {
		c.noteDestinations(manager.Catalog)
		err = manager.Close(qmgr.EndPreemptive)
	}
	if err != nil {
		c.problems.add("%v", err)
	}
}

// noteDestinations finds no damage, because a subscription's own queue may be deleted from under it.
func (c *checker) noteDestinations(objects *catalog.Catalog) {
	for _, r := range c.records[store.Subscriptions] {
		sub := definitionIn(r.Value, pubsub.DefinitionTag)
		if sub == nil || sub.Kind() != attr.Sub || sub.Int(mq.MQIACF_DESTINATION_CLASS) == mq.MQDC_MANAGED {
			continue
		}
		queue, where := sub.Text(mq.MQCACF_DESTINATION), sub.Text(mq.MQCACF_DESTINATION_Q_MGR)
		if queue != "" && (where == "" || where == c.qmgr) && objects.Find(attr.ClassQueue, queue) == nil {
			c.notes.add("subscription %q sends to queue %s, which is not defined", sub.Name(), queue)
		}
	}
}

// rehearsal is a store of definitions alone. It notes each record that is refused, goes on, and keeps no change.
type rehearsal struct{ checker *checker }

func (r rehearsal) Load(table store.Table, visit func(key, value []byte) error) error {
	for _, stored := range r.checker.records[table] {
		if err := visit(stored.Key, stored.Value); err != nil {
			kind := definitionTables[table]
			cause := strings.Replace(err.Error(), fmt.Sprintf("%s %X: ", kind, stored.Key), "", 1) // some name the record themselves
			r.checker.problems.add("%s %s: %s", kind, nameOf(stored), cause)
		}
	}
	return nil
}

func nameOf(r store.Record) string {
	if id, err := store.KeyID(r.Key); r.Table == store.Objects && err == nil {
		return fmt.Sprint(id)
	}
	if r.Table != store.Subscriptions {
		return fmt.Sprintf("%q", r.Key)
	}
	if sub := definitionIn(r.Value, pubsub.DefinitionTag); sub != nil {
		return fmt.Sprintf("%q", sub.Name())
	}
	return fmt.Sprintf("%X", r.Key)
}

func (rehearsal) Apply(*store.Batch) error                       { return nil }
func (rehearsal) BodyIDs(func(uint64) error) error               { return nil }
func (rehearsal) ReadRecord(store.Table, []byte) ([]byte, error) { return nil, errors.ErrUnsupported }
func (rehearsal) ReadBody(uint64) ([]byte, error)                { return nil, errors.ErrUnsupported }
func (rehearsal) Snapshot() (store.Snapshot, error)              { return nil, errors.ErrUnsupported }
func (rehearsal) Close() error                                   { return nil }
