package link

// CommandCall is one MQSC command, with its continuation lines already joined.
// Without CapabilityTypedReplies, WantRows has no effect and Reason and Rows stay empty.
type CommandCall struct {
	Text string
	// WantRows asks for the objects that a DISPLAY shows as Rows, in place of their text in Response.
	WantRows bool

	// Outputs.
	Outcome Outcome
	// Response is what runmqsc prints, in whole lines.
	Response string
	// Reason is the MQRC_ or MQRCCF_ code that PCF gives for the same command, or 0 if it was done.
	Reason int32
	Rows   []Row
}

// Outcome says how a command ended. The values are part of the protocol.
type Outcome int32

// The outcomes of a command.
const (
	// CommandDone means that the command ran.
	CommandDone Outcome = iota
	// CommandFailed means that it was understood, and refused.
	CommandFailed
	// CommandSyntaxError means that it was not understood.
	CommandSyntaxError
)

// Row is one object of a DISPLAY: its attributes, in the order in which MQSC shows them.
type Row []Attribute

// Attribute is one value in a Row.
type Attribute struct {
	// ID is the PCF parameter, or 0 if there is none.
	ID int32
	// Keyword is MQSC's, in upper case.
	Keyword string
	// Type is MQCFT_INTEGER, MQCFT_INTEGER_LIST, MQCFT_STRING, MQCFT_STRING_LIST or MQCFT_BYTE_STRING.
	Type int32
	// Ints is the value of an integer, or the items of a list of them.
	Ints []int32
	// Bytes is the value of a byte string.
	Bytes []byte
	// Texts is the value of a string, or the items of a list of them. For other types it is
	// one text that words the value, such as ENABLED, YES, 5000, "1,2" or hexadecimal digits, so that a client needs no table.
	Texts []string
}
