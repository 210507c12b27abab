package catalog

import (
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Watcher is told of what may raise an event. Its caller may hold Changes or the broker's locks, but no queue's.
type Watcher interface {
	// ObjectChanged and RecordChanged follow a durable change. before is nil for a creation, and after for a deletion.
	ObjectChanged(by *Author, before, after *attr.Object)
	RecordChanged(by *Author, before, after *grant.Record)
	// DepthChanged follows a put (MQRC_Q_DEPTH_HIGH), a get (MQRC_Q_DEPTH_LOW) or a put that found no room (MQRC_Q_FULL).
	DepthChanged(o *Object, reason int32)
}

// Author is who asked for a change.
type Author struct {
	User string
	// Origin is an MQEVO_ value. With MQEVO_MSG, Request is the descriptor of the command's message.
	Origin  int32
	Request *mq.MD
}

// announce passes on the result of a change.
func (c *Catalog) announce(by *Author, before, after *attr.Object, result mq.Result) mq.Result {
	if by != nil && c.Watcher != nil && !result.Failed() {
		c.Watcher.ObjectChanged(by, before, after)
	}
	return result
}

// NoteDepth is Watcher.DepthChanged while PERFMEV is enabled.
func (c *Catalog) NoteDepth(o *Object, reason int32) {
	if c.QMgr().Int(mq.MQIA_PERFORMANCE_EVENT) != mq.MQEVR_DISABLED && c.Watcher != nil {
		c.Watcher.DepthChanged(o, reason)
	}
}

// Switch replaces a queue's definition, if it is still old, with one whose event or trigger switches differ.
// A put or get cannot wait for Changes, so storing it is left to SaveSwitches or SaveSwitch.
func (o *Object) Switch(old, switched *attr.Object) bool {
	if !o.definition.CompareAndSwap(old, switched) {
		return false
	}
	o.switched.Store(true)
	return true
}

// SaveSwitches stores the definitions that Switch has changed.
func (c *Catalog) SaveSwitches() {
	if !c.Journal.Durable() {
		return
	}
	c.Changes.Lock()
	defer c.Changes.Unlock()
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
	if c.Journal.Rewrite(&batch).Failed() {
		for _, o := range written {
			o.switched.Store(true)
		}
	}
}
