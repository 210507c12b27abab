package client

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
)

// HandleProperties returns all of a message handle's properties under their full names, for a tool that shows them.
func HandleProperties(thread Thread, hconn mq.Hconn, hmsg mq.Hmsg) (properties []mq.Property, result mq.Result) {
	result = onHandle(thread, hconn, hmsg, func(h *messageHandle) mq.Result {
		properties = slices.Clone(h.properties)
		return mq.OK
	})
	return properties, result
}
