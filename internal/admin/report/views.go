package report

import "github.com/emcue-mq/emcue/internal/mq"

// Depths answers EMCUE DEPTHS.
type Depths struct {
	QueueManager string `json:"queueManager"`
	// Administrator is about the sender.
	Administrator bool `json:"administrator"`
	// Queues are those that the sender may display, by name.
	Queues []QueueDepth `json:"queues"`
}

// QueueDepth is one queue. What is zero is left out, since there may be many.
type QueueDepth struct {
	Name string `json:"name"`
	// Type is QALIAS, QREMOTE or QMODEL, or is empty for a local queue.
	Type string `json:"type,omitempty"`
	// Target is what an alias or a remote definition leads to.
	Target   string `json:"target,omitempty"`
	Depth    int    `json:"depth,omitempty"`
	MaxDepth int    `json:"maxDepth,omitempty"`
	// Uncommitted counts puts and gets. It is all that a commit changes.
	Uncommitted int `json:"uncommitted,omitempty"`
	// Inputs and Outputs count open handles.
	Inputs  int `json:"inputs,omitempty"`
	Outputs int `json:"outputs,omitempty"`
	// Puts and Gets count from the queue manager's start. RESET QSTATS does not change them.
	Puts        int  `json:"puts,omitempty"`
	Gets        int  `json:"gets,omitempty"`
	PutDisabled bool `json:"putDisabled,omitempty"`
	GetDisabled bool `json:"getDisabled,omitempty"`
}

// Attribute is one cell of a DISPLAY. Unlike there, text is as it was given.
type Attribute struct {
	Keyword string `json:"keyword"`
	Value   string `json:"value"`
	// From is the topic object that a resolved attribute comes from.
	From string `json:"from,omitempty"`
}

// NodeDetails answers EMCUE NODE.
type NodeDetails struct {
	Topic string `json:"topic"`
	// Object is the nearest topic object at or above the node.
	Object     string      `json:"object"`
	Attributes []Attribute `json:"attributes"`
	// Subscriptions are those whose topic strings match, wildcards included.
	Subscriptions []Subscription `json:"subscriptions"`
	Retained      *Retained      `json:"retained,omitempty"`
}

// MaxRetainedData is the most of a retained publication's data, and of its properties, that is reported.
const MaxRetainedData = 256 << 10

// Retained is a retained publication.
type Retained struct {
	// MD is an MQMD of version 2 in the native encoding.
	MD         []byte     `json:"md"`
	Properties []Property `json:"properties"`
	Data       []byte     `json:"data"`
	Length     int        `json:"length"`
}

// Property is a message property under its full name, with an MQTYPE_ value.
type Property struct {
	Name  string `json:"name"`
	Type  int32  `json:"type"`
	Value []byte `json:"value"`
}

// Message returns the publication's descriptor and properties.
func (r *Retained) Message() (md mq.MD, properties []mq.Property) {
	md = mq.DefaultMD()
	md.Version = mq.MQMD_VERSION_2
	copy(md.Bytes(), r.MD)
	for _, p := range r.Properties {
		properties = append(properties, mq.Property{Name: p.Name, Type: p.Type, Value: p.Value})
	}
	return md, properties
}
