package catalog

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

var authorityTypes = map[attr.Class]int32{
	attr.ClassQMgr: mq.MQOT_Q_MGR, attr.ClassQueue: mq.MQOT_Q, attr.ClassTopic: mq.MQOT_TOPIC,
	attr.ClassNamelist: mq.MQOT_NAMELIST, attr.ClassProcess: mq.MQOT_PROCESS, attr.ClassAuthInfo: mq.MQOT_AUTH_INFO,
	attr.ClassChannel: mq.MQOT_CHANNEL, attr.ClassClientChannel: mq.MQOT_CLNTCONN_CHANNEL,
	attr.ClassListener: mq.MQOT_LISTENER, attr.ClassService: mq.MQOT_SERVICE, attr.ClassCommInfo: mq.MQOT_COMM_INFO,
}

// ObjectType returns the MQOT_ code of a class of objects, or 0 if it has no authority records.
func ObjectType(class attr.Class) int32 { return authorityTypes[class] }

// ClassOf is the reverse of ObjectType. It returns 0 for a type whose names are not those of objects.
func ClassOf(objectType int32) attr.Class {
	for class, code := range authorityTypes {
		if code == objectType {
			return class
		}
	}
	return 0
}

// Grant changes authority records in one durable step. plan works out the edits from Authority as it then is.
func (c *Catalog) Grant(by *Author, plan func() ([]authority.Edit, mq.Result)) mq.Result {
	c.changes.Lock()
	defer c.changes.Unlock()
	edits, result := plan()
	if result.Failed() {
		return result
	}
	before := make([]*grant.Record, len(edits))
	for i, e := range edits {
		if old, exists := c.Authority.Lookup(e.Key); exists {
			before[i] = &old.Record
		}
	}
	if result = c.commit(&store.Batch{}, edits); result.Failed() {
		return result
	}
	for i, e := range edits {
		if !e.Remove {
			c.listener.RecordChanged(by, before[i], &e.Record)
		} else if before[i] != nil {
			c.listener.RecordChanged(by, before[i], nil)
		}
	}
	return result
}

// commit applies a batch together with edits to authority records. The caller holds c.changes.
func (c *Catalog) commit(batch *store.Batch, edits []authority.Edit) mq.Result {
	authority.Write(batch, edits...)
	result := c.env.Journal.Apply(batch)
	if !result.Failed() {
		c.Authority.Apply(edits...)
	}
	return result
}

// creatorsGrant gives whoever makes an object every right over it. An administrator has them already.
func (c *Catalog) creatorsGrant(o *Object, creator *authority.Principal) []authority.Edit {
	objectType := grant.TypeOf(ObjectType(o.key().class))
	if creator == nil || creator.Administrator || objectType == nil {
		return nil
	}
	e, exists := c.Authority.Lookup(grant.Key{Type: objectType.Code, Profile: o.key().name, Entity: grant.Entity{Name: creator.User}})
	if exists && !o.stored { // a temporary record must not replace a durable one
		return nil
	}
	e.Rights, e.Temporary = objectType.Rights&^grant.Create, !o.stored
	return []authority.Edit{e}
}

// ownRecords returns the removal of the records that go with an object. A temporary queue takes only its own.
func (c *Catalog) ownRecords(o *Object) []authority.Edit {
	return slices.DeleteFunc(c.Authority.Removals(ObjectType(o.key().class), o.key().name), func(e authority.Edit) bool {
		return !o.stored && !e.Temporary
	})
}
