package catalog

import (
	"cmp"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Change returns an object's new attributes, given its present ones or nil. It must not change the catalog.
type Change func(existing *attr.Object) (*attr.Object, mq.Result)

// Manner is how an object is defined, altered or deleted. The zero value is the most careful.
type Manner struct {
	// Force allows a change that breaks the handles open on the object.
	Force bool
	// Creator gets every right over a new object.
	Creator *authority.Principal
	// Purge allows a deleted queue to hold committed messages.
	Purge bool
	// KeepRecords leaves a deleted object's authority records.
	KeepRecords bool
	// By is set for a change that configuration events report.
	By *Author
}

// Update defines or alters an object.
func (c *Catalog) Update(class attr.Class, name string, how Manner, change Change) mq.Result {
	c.changes.Lock()
	defer c.changes.Unlock()
	o := c.Find(class, name)
	var old *attr.Object
	if o != nil {
		old = o.Definition()
	}
	definition, result := change(old)
	if result.Failed() {
		return result
	}
	if old != nil && old.Kind() != definition.Kind() {
		return mq.Failf(mq.MQRCCF_OBJECT_WRONG_TYPE, "%s is a %s; delete it before defining it as a %s", name, old.Kind(), definition.Kind())
	}
	if definition.Kind() == attr.Topic {
		if result := cmp.Or(c.checkTopic(old, definition), c.checkShared(definition)); result.Failed() {
			return result
		}
	}
	if result := c.checkAdvertised(old, definition); result.Failed() {
		return result
	}
	if o == nil {
		return c.announce(how.By, nil, definition, c.create(c.newObject(c.env.Journal.Sequence.Next(), definition, true), how.Creator))
	}
	if o.Queue != nil {
		definition = definition.With(old.Get(mq.MQIA_DEFINITION_TYPE))
	}
	return c.announce(how.By, old, definition, c.replace(o, definition, how.Force))
}

func (c *Catalog) create(o *Object, creator *authority.Principal) mq.Result {
	if result := c.Reserve(o); result.Failed() {
		return result
	}
	defer c.Unreserve()
	var batch store.Batch
	c.Write(&batch, o)
	result := c.commit(&batch, c.creatorsGrant(o, creator))
	if !result.Failed() {
		c.Add(o)
	}
	return result
}

func (c *Catalog) replace(o *Object, definition *attr.Object, force bool) mq.Result {
	old := o.Definition()
	used, breaks := o, breaksHandles(o, definition)
	if old.Text(mq.MQCA_DEF_XMIT_Q_NAME) != definition.Text(mq.MQCA_DEF_XMIT_Q_NAME) {
		used, breaks = &c.defaultWay, c.defaultWay.InUse()
	}
	if breaks && !force {
		return mq.Failf(mq.MQRCCF_OBJECT_OPEN, "%s is in use, and the change would break its handles; close them, or use ALTER with FORCE", old.Name())
	}
	if result := c.redefine(o, definition); result.Failed() {
		return result
	}
	c.topicAltered(definition)
	c.clusteredAltered(o)
	c.raiseVersion()
	if breaks {
		used.generation.Add(1)
	}
	if breaks || definition.Int(mq.MQIA_INHIBIT_GET) == mq.MQQA_GET_INHIBITED {
		c.interruptGets(o, old)
	}
	if o.Queue != nil {
		c.queueAltered(o, old)
	}
	return mq.OK
}

// slightGrowth is how many bytes longer a definition may get, and still count as rewritten.
const slightGrowth = 64

func (c *Catalog) redefine(o *Object, definition *attr.Object) mq.Result {
	c.storing.Lock()
	defer c.storing.Unlock()
	var batch store.Batch
	c.write(&batch, o, definition)
	apply := c.env.Journal.Apply
	if len(definition.Encode()) <= len(o.Definition().Encode())+slightGrowth { // such as GET(ENABLED), which a full disk may need
		apply = c.env.Journal.Rewrite
	}
	result := apply(&batch)
	if !result.Failed() {
		o.definition.Store(definition)
	}
	return result
}

func breaksHandles(o *Object, definition *attr.Object) bool {
	old := o.Definition()
	changes := func(ids ...int32) bool {
		return slices.ContainsFunc(ids, func(id int32) bool { return old.Get(id) != definition.Get(id) })
	}
	open := o.users.Load() > 0
	if o.Queue == nil {
		return open && definition.Kind().Class() == attr.ClassQueue &&
			changes(mq.MQCA_BASE_OBJECT_NAME, mq.MQIA_BASE_TYPE, mq.MQCA_REMOTE_Q_NAME, mq.MQCA_REMOTE_Q_MGR_NAME, mq.MQCA_XMIT_Q_NAME)
	}
	status := o.Queue.Status()
	return changes(mq.MQIA_USAGE) && (open || status.Depth > 0) || changes(mq.MQIA_SHAREABILITY) && status.Inputs > 1
}

// interruptGets makes the gets that wait on a queue, or through an alias, look at the definitions again.
func (c *Catalog) interruptGets(o *Object, old *attr.Object) {
	if old.Kind() == attr.QAlias {
		o = c.Find(attr.ClassQueue, old.Text(mq.MQCA_BASE_OBJECT_NAME))
	}
	if o != nil && o.Queue != nil {
		o.Queue.Interrupt()
	}
}

// Unknown is the refusal for a name that no object has.
func Unknown(what, name string) mq.Result {
	return mq.Failf(mq.MQRC_UNKNOWN_OBJECT_NAME,
		"there is no %s named %q; names are case-sensitive, and MQSC folds those without quotes to upper case", what, name)
}

// InUse is the refusal for an object that a handle has open.
func InUse(o *Object) mq.Result {
	return mq.Failf(mq.MQRC_OBJECT_IN_USE, "%s is open; close its handles first", o.Definition().Name())
}

// Delete removes an object that is not open.
func (c *Catalog) Delete(class attr.Class, name string, how Manner) mq.Result {
	c.changes.Lock()
	defer c.changes.Unlock()
	o := c.Find(class, name)
	if o == nil {
		return Unknown("object", name)
	}
	if o.managed {
		return mq.Failf(mq.MQRC_OBJECT_IN_USE, "%s belongs to a managed subscription; delete the subscription instead", name)
	}
	when := queue.IfEmpty
	if how.Purge {
		when = queue.IfCommitted
	}
	var records []authority.Edit
	if !how.KeepRecords {
		records = c.ownRecords(o)
	}
	return c.announce(how.By, o.Definition(), nil, c.destroy(o, when, false, records))
}

// destroy deletes an object and some authority records. The caller holds c.changes.
func (c *Catalog) destroy(o *Object, when queue.Deletion, evenIfOpen bool, records []authority.Edit) mq.Result {
	if o.Deleted() { // the records are now its namesake's
		return mq.OK
	}
	if result := c.withdraw(o, when, evenIfOpen); result.Failed() {
		return result
	}
	var batch store.Batch
	c.Erase(&batch, o)
	result := c.commit(&batch, records)
	if o.Queue != nil && !result.Failed() {
		o.Queue.Purge()
	}
	return result
}

// withdraw takes an object out of sight, in one step with the check that nobody has it open.
func (c *Catalog) withdraw(o *Object, when queue.Deletion, evenIfOpen bool) mq.Result {
	c.mu.Lock()
	defer c.mu.Unlock()
	if o.Deleted() {
		return mq.OK
	}
	if !evenIfOpen && o.users.Load() > 0 {
		return InUse(o)
	}
	if o.Queue != nil {
		if result := o.Queue.Close(when); result.Failed() {
			return result
		}
	}
	c.remove(o)
	return mq.OK
}

// Listener is told of changes. Its caller may hold any lock of the catalog's or the broker's, but no queue's.
type Listener interface {
	// ObjectChanged and RecordChanged follow a durable change. before is nil for a creation, and after for a deletion.
	ObjectChanged(by *Author, before, after *attr.Object)
	RecordChanged(by *Author, before, after *grant.Record)
	// QueueAltered follows a durable change to a local queue, whoever made it.
	QueueAltered(o *Object, old *attr.Object)
	// VersionRaised follows each rise of Version. It must not wait, or call the catalog.
	VersionRaised()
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
	if by != nil && !result.Failed() {
		c.listener.ObjectChanged(by, before, after)
	}
	return result
}

// objectBytes is about what an object takes, besides its texts.
const objectBytes = 1400

func bytesOf(definition *attr.Object) int64 { return objectBytes + int64(definition.TextLength()) }

// Reserve refuses a new object if there are too many. Otherwise it counts the object until Unreserve, which follows its Add or its failure.
func (c *Catalog) Reserve(o *Object) mq.Result {
	c.mu.Lock()
	defer c.mu.Unlock()
	result := c.checkRoom(o)
	if !result.Failed() {
		c.coming.Add(1)
	}
	return result
}

// Unreserve undoes a Reserve that succeeded.
func (c *Catalog) Unreserve() { c.coming.Add(-1) }

// checkRoom needs mu.
func (c *Catalog) checkRoom(o *Object) mq.Result {
	count := len(c.objects) + int(c.coming.Load())
	const advice = "delete some queues, or close temporary ones and managed subscriptions"
	switch {
	case count >= c.env.Limits.Objects:
		return mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "the queue manager has %d objects, which is the limit; %s, or raise EMCUE_MAX_OBJECTS", count, advice)
	case !c.env.Memory().RoomToFix(bytesOf(o.Definition())):
		return c.env.Memory().Refusal(mq.MQRC_STORAGE_NOT_AVAILABLE, advice)
	}
	return mq.OK
}
