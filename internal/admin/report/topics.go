package report

// Topics answers emcue topics.
type Topics struct {
	QueueManager string `json:"queueManager"`
	// User is set if one was asked about.
	User *User `json:"user,omitempty"`
	// Nodes has each node straight before those below it.
	Nodes []Node `json:"nodes"`
}

// User is what holds for a user throughout the tree.
type User struct {
	Name          string `json:"name"`
	Administrator bool   `json:"administrator"`
	MayConnect    bool   `json:"mayConnect"`
}

// Node is a place in the topic tree. The root's Topic is empty.
type Node struct {
	Topic string `json:"topic"`
	// Depth is the number of nodes in the answer that are above this one.
	Depth      int    `json:"depth"`
	Object     string `json:"object,omitempty"`
	Retained   bool   `json:"retained"`
	Publishers int    `json:"publishers"`
	// Subscriptions are those to this topic, or whose first wildcard comes straight after it.
	Subscriptions []Subscription `json:"subscriptions"`
	// Permissions are the User's.
	Permissions []Permission `json:"permissions,omitempty"`
}

// Permission is an authority at a Node.
type Permission struct {
	Authority string `json:"authority"`
	// Through is the topic object that grants it. An administrator needs none.
	Through string `json:"through,omitempty"`
}

// Subscriptions answers emcue subs.
type Subscriptions struct {
	QueueManager string `json:"queueManager"`
	// Subscriptions has the oldest first.
	Subscriptions []Subscription `json:"subscriptions"`
}

// Subscription is one subscription. Its identifiers are in hexadecimal.
type Subscription struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Topic   string `json:"topic"`
	Queue   string `json:"queue"`
	Managed bool   `json:"managed"`
	Durable bool   `json:"durable"`
	// Open says that a program has it open.
	Open bool   `json:"open"`
	User string `json:"user"`
	// Program is the one that made it, or is empty if DEFINE SUB did.
	Program         string `json:"program"`
	CorrelIDPattern string `json:"correlIdPattern"`
	// CorrelID is empty if it is the publisher's.
	CorrelID string `json:"correlId,omitempty"`
}

// The values of CorrelIDPattern, which say who chooses the CorrelId of a subscriber's messages.
const (
	Generated    = "generated"
	BySubscriber = "subscriber"
	ByPublisher  = "publisher"
)
