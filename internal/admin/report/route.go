package report

import "github.com/emcue-mq/emcue/internal/mq"

// RouteQuestion asks one queue manager where a message would go.
type RouteQuestion struct {
	// Queue and QMgr are the names in an MQOD. Topic stands in their place for a publication.
	Queue string `json:"queue,omitempty"`
	QMgr  string `json:"qmgr,omitempty"`
	Topic string `json:"topic,omitempty"`
	// User is the putter, if authority is to be checked.
	User    string       `json:"user,omitempty"`
	Message RouteMessage `json:"message"`
	// From is set if the message arrives from another queue manager.
	From *Crossing `json:"from,omitempty"`
	// Carries is set if the message takes a publication to a relative in a hierarchy.
	Carries *Carried `json:"carries,omitempty"`
}

// Carried is a publication on its way between relatives. From is the one that has sent it.
type Carried struct {
	Topic string `json:"topic"`
	From  string `json:"from"`
}

// RouteMessage is what of a message can change its way.
type RouteMessage struct {
	// Persistent and Priority are nil for the default of the queue or topic.
	Persistent *bool         `json:"persistent,omitempty"`
	Priority   *int32        `json:"priority,omitempty"`
	Length     int           `json:"length,omitempty"`
	PubLevel   int32         `json:"pubLevel"`
	Properties []mq.Property `json:"properties,omitempty"`
}

// Crossing is how a message comes from one queue manager to the next.
type Crossing struct {
	QueueManager string `json:"queueManager"`
	// Channel and ConnName are the sender's, and are empty in a cluster.
	Channel  string `json:"channel,omitempty"`
	ConnName string `json:"connName,omitempty"`
	// To names the next queue manager, and QMID identifies it, if they are known.
	To   string `json:"to,omitempty"`
	QMID string `json:"qmid,omitempty"`
}

// Route answers emcue route.
type Route struct {
	QueueManager string `json:"queueManager"`
	// Arrives says that the message reaches a queue, or the end of what is known, and that nothing blocks any of its ways.
	Arrives bool `json:"arrives"`
	// Complete says that every way was followed to its end.
	Complete bool `json:"complete"`
	// Way is nil if a queue manager is asked about a Crossing that does not lead to it.
	Way *Step `json:"way"`
}

// Step is one thing that a message passes, or might have.
type Step struct {
	QueueManager string `json:"queueManager"`
	Kind         string `json:"kind"`
	Name         string `json:"name"`
	// Text says what happens here.
	Text string `json:"text,omitempty"`
	// PassedOver says why the message does not go this way.
	PassedOver string `json:"passedOver,omitempty"`
	// Blocks holds what stops the message here. Next shows where it would go once they were cured.
	Blocks []Block `json:"blocks,omitempty"`
	// Optional marks a way whose blocks do not hold up the message: that of a best-effort duplicate.
	Optional     bool          `json:"optional,omitempty"`
	Subscription *Subscription `json:"subscription,omitempty"`
	// Onward is the question for the next queue manager, and Unknown says why that could not be asked.
	Onward  *RouteQuestion `json:"onward,omitempty"`
	Unknown string         `json:"unknown,omitempty"`
	Next    []*Step        `json:"next,omitempty"`
}

// The kinds of Step.
const (
	StepAlias        = "alias"
	StepRemoteQueue  = "remote queue"
	StepQMgrAlias    = "queue manager alias"
	StepTransmission = "transmission queue"
	StepQueue        = "queue"
	StepModel        = "model queue"
	StepUnknownName  = "name"
	StepStream       = "streaming queue"
	StepInterBroker  = "inter-broker queue"
	StepChannel      = "channel"
	StepClusterQueue = "cluster queue"
	StepInstance     = "instance"
	StepMember       = "cluster member"
	StepTopic        = "topic"
	StepSubscription = "subscription"
	StepProxy        = "proxy subscription"
)

// Block is something in a message's way.
type Block struct {
	// Reason is the reason code of the put or the dead letter, or 0 if the message would only wait.
	Reason int32  `json:"reason,omitempty"`
	Text   string `json:"text"`
	// Fate says what becomes of a message that its putter has been told was accepted.
	Fate string `json:"fate,omitempty"`
	// Fix is MQSC for the step's queue manager.
	Fix []string `json:"fix,omitempty"`
}

// Then adds a step after s, and returns it.
func (s *Step) Then(next *Step) *Step {
	s.Next = append(s.Next, next)
	return next
}

// Walk visits s and all that follows it, but for ways that the message does not take, or need not.
func (s *Step) Walk(visit func(*Step)) {
	if s.PassedOver != "" || s.Optional {
		return
	}
	visit(s)
	for _, next := range s.Next {
		next.Walk(visit)
	}
}
