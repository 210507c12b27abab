package session

import (
	"unsafe"

	"github.com/emcue-mq/emcue/internal/mq"
)

// About what each takes in memory, besides its texts.
const (
	// bareHandleBytes includes the handle's place in its connection.
	bareHandleBytes = int64(unsafe.Sizeof(handle{})) + 50
	// routeBytes covers a route, a reader and its record of what it has passed over.
	routeBytes = 400
	// A topic string is kept as itself, as a property, and in an index.
	topicCopies = 7
	// publisherBytes covers the topic's resolved attributes, and its place among the broker's publishers.
	publisherBytes   = 1500
	plainHandleBytes = bareHandleBytes + routeBytes
)

// estimate returns about what a handle keeps in memory. A subscription counts for itself.
func (h *handle) estimate() int64 {
	texts := len(h.objectName) + len(h.named.QName) + len(h.named.QMgrName) + len(h.caller.AlternateUser) + len(h.caller.QMgrName) + len(h.subscribedTo)
	bytes := bareHandleBytes + int64(texts) + h.selector.Bytes() + propertiesBytes(h.savedProperties)
	if h.route != nil {
		bytes += routeBytes
	}
	if h.publisher != nil {
		bytes += publisherBytes + topicCopies*int64(len(h.publisher.Topic))
	}
	for _, member := range h.members {
		bytes += int64(unsafe.Sizeof(member))
		if member != nil {
			bytes += member.estimate()
		}
	}
	return bytes
}

func propertiesBytes(properties []mq.Property) int64 {
	return int64(cap(properties))*int64(unsafe.Sizeof(mq.Property{})) + int64(mq.PropertiesLength(properties))
}

// checkMemoryForHandles refuses handles that would take the connection past its share of the memory budget.
func (s *Session) checkMemoryForHandles(bytes int64) mq.Result {
	if memory := s.env.Memory(); !memory.RoomForHandles(s.handleBytes, bytes) {
		return memory.Refusal(mq.MQRC_STORAGE_NOT_AVAILABLE, "close some of this connection's handles, shorten their selectors")
	}
	return mq.OK
}

// count makes a handle that has been added count for so many bytes.
func (h *handle) count(bytes int64) {
	if growth := bytes - h.bytes; growth != 0 {
		h.bytes = bytes
		h.session.handleBytes += growth
		h.session.env.Memory().Fix(growth)
	}
}
