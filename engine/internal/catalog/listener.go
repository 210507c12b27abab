package catalog

import (
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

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
