package catalog

import (
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/attr"
)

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
