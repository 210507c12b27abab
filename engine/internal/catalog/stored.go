package catalog

import (
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
)

// The fields of a stored object. Its key is its id, which messages use to name their queue,
// so those of a deleted queue can never turn up on a new one of the same name.
const (
	tagDefinition store.Tag = iota + 1
	tagManaged
	tagMarks
)

// DefinitionTag is the field of a stored object that holds its attributes.
const DefinitionTag = tagDefinition

// UnfinishedKey is among the objects from the first batch of a restore until the last.
const UnfinishedKey = "restoring"

// Write adds an object to a batch, if it is to survive a restart.
func (c *Catalog) Write(batch *store.Batch, o *Object) { c.write(batch, o, o.Definition()) }

func (c *Catalog) write(batch *store.Batch, o *Object, definition *attr.Object) {
	if !o.stored || !c.env.Journal.Durable() {
		return
	}
	value := store.Builder{}.Bytes(tagDefinition, definition.Encode())
	if o.managed {
		value = value.Int(tagManaged, 1)
	}
	if marks := o.Marks(); IsMessageChannel(definition) && !marks.Dormant {
		value = value.Bytes(tagMarks, marks.encode())
	}
	batch.Set(store.Objects, store.Key(o.id), value)
}

// Erase adds the deletion of an object's record to a batch. The caller holds c.changes, unless it is a managed queue.
func (c *Catalog) Erase(batch *store.Batch, o *Object) {
	c.storing.Lock()
	defer c.storing.Unlock()
	if o.stored {
		batch.Delete(store.Objects, store.Key(o.id))
		o.stored = false
	}
}

// Load reads the stored objects and their messages. If the store has none, it is a new queue
// manager's, and gets the initial objects and authority records.
func (c *Catalog) Load(recovery *uow.Recovery, initial func() []*attr.Object, initialRecords []authority.Edit) error {
	queues := map[uint64]*queue.Queue{}
	if err := recovery.Load(store.Objects, func(key, value []byte) error {
		o, err := c.decode(key, value)
		if err != nil {
			return err
		}
		c.Add(o)
		queues[o.id] = o.Queue
		return nil
	}); err != nil {
		return err
	}
	if len(c.objects) == 0 {
		for _, definition := range initial() {
			o := c.newObject(c.env.Journal.Sequence.Next(), definition, true)
			c.Write(&recovery.Changes, o)
			c.Add(o)
		}
		authority.Write(&recovery.Changes, initialRecords...)
		c.Authority.Apply(initialRecords...)
	}
	if c.qmgr == nil {
		return fmt.Errorf("%w: the queue manager's own definition is missing", store.ErrDamaged)
	}
	if stored := c.QMgr().Name(); stored != c.env.Name {
		return fmt.Errorf("the store belongs to queue manager %s; start it under that name", stored)
	}
	if err := recovery.Load(store.Authorities, c.Authority.Restore); err != nil {
		return err
	}
	return recovery.RestoreMessages(queues)
}

func (c *Catalog) decode(key, value []byte) (*Object, error) {
	if string(key) == UnfinishedKey {
		return nil, fmt.Errorf("%w: a restore into it never finished; delete it, and restore again", store.ErrDamaged)
	}
	id, err := store.KeyID(key)
	if err != nil {
		return nil, err
	}
	c.env.Journal.Sequence.Seen(id)
	var encoded []byte
	managed, marks := false, Marks{Dormant: true}
	if err := store.ReadFields(value, func(tag store.Tag, f store.Field) (err error) {
		switch tag {
		case tagDefinition:
			encoded = f
		case tagManaged:
			managed = true
		case tagMarks:
			marks, err = decodeMarks(f)
		}
		return err
	}); err != nil {
		return nil, err
	}
	definition, err := attr.Decode(encoded)
	if err != nil {
		return nil, fmt.Errorf("%w: object %d: %w", store.ErrDamaged, id, err)
	}
	o := c.newObject(id, definition, true)
	o.managed = managed
	if IsMessageChannel(definition) {
		o.marks.Store(&marks)
	}
	return o, nil
}

// Switch replaces a queue's definition, if it is still old, with one whose event or trigger switches differ.
// A put or get cannot wait for c.changes, so storing it is left to SaveSwitches or SaveSwitch.
func (o *Object) Switch(old, switched *attr.Object) bool {
	if !o.definition.CompareAndSwap(old, switched) {
		return false
	}
	o.switched.Store(true)
	return true
}

// SaveSwitches stores the definitions that Switch has changed.
func (c *Catalog) SaveSwitches() {
	if !c.env.Journal.Durable() {
		return
	}
	c.changes.Lock()
	defer c.changes.Unlock()
	c.storing.Lock()
	defer c.storing.Unlock()
	c.saveSwitches(c.Unsorted(attr.ClassQueue)...)
}

// saveSwitches needs c.storing. What the store has no room for is left for the next time.
func (c *Catalog) saveSwitches(queues ...*Object) {
	var batch store.Batch
	var written []*Object
	for _, o := range queues {
		if o.switched.Swap(false) {
			c.Write(&batch, o)
			written = append(written, o)
		}
	}
	if c.env.Journal.Rewrite(&batch).Failed() {
		for _, o := range written {
			o.switched.Store(true)
		}
	}
}

// SaveSwitch is SaveSwitches for one queue, by a caller that cannot take c.changes.
func (c *Catalog) SaveSwitch(o *Object) {
	c.storing.Lock()
	defer c.storing.Unlock()
	// A queue that has not been added may yet be given up, and must leave no record.
	if c.Find(attr.ClassQueue, o.Definition().Name()) == o {
		c.saveSwitches(o)
	}
}
