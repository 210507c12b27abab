package client

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
)

// ReplaceProperties is the reverse of HandleProperties, for a tool that passes them on unchanged. The queue manager checks them at the put.
func ReplaceProperties(thread Thread, hconn mq.Hconn, hmsg mq.Hmsg, properties []mq.Property) mq.Result {
	return onHandle(thread, hconn, hmsg, func(h *messageHandle) mq.Result {
		result := checkRoom(len(properties), mq.PropertiesLength(properties))
		if !result.Failed() {
			h.propertyList = propertyList{properties: slices.Clone(properties)}
		}
		return result
	})
}

// HandleProperties returns all of a message handle's properties under their full names, for a tool that shows them.
func HandleProperties(thread Thread, hconn mq.Hconn, hmsg mq.Hmsg) (properties []mq.Property, result mq.Result) {
	result = onHandle(thread, hconn, hmsg, func(h *messageHandle) mq.Result {
		properties = slices.Clone(h.properties)
		return mq.OK
	})
	return properties, result
}
