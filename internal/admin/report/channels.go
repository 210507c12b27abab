package report

// Channels is the answer to EMCUE CHANNELS.
type Channels struct {
	// Instances are the message channels that are current, or in doubt.
	Instances []ChannelInstance `json:"instances"`
	// Unserved are the transmission queues that hold messages, and that nothing reads or is trying to.
	Unserved []UnservedQueue `json:"unserved"`
}

// ChannelInstance is one end of a message channel.
type ChannelInstance struct {
	Name string `json:"name"`
	// Status is CHSTATUS's word.
	Status string `json:"status"`
	XmitQ  string `json:"xmitq,omitempty"`
	// Waiting counts the messages on XmitQ.
	Waiting int `json:"waiting,omitempty"`
	// InDoubt counts the messages of a batch that the channel is not now settling, with Partner.
	InDoubt int    `json:"inDoubt,omitempty"`
	Partner string `json:"partner,omitempty"`
	// These are set if a failure left it in that status.
	Message string `json:"message,omitempty"`
	Cause   string `json:"cause,omitempty"`
	Fix     string `json:"fix,omitempty"`
}

// UnservedQueue is a transmission queue whose messages are going nowhere.
type UnservedQueue struct {
	Name    string `json:"name"`
	Waiting int    `json:"waiting"`
	// Channel is an inactive channel that names the queue, if there is one.
	Channel string `json:"channel,omitempty"`
}
