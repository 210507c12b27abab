package report

import "time"

// Users is the answer to EMCUE USERS.
type Users struct {
	QueueManager string    `json:"queueManager"`
	Users        []Account `json:"users"`
}

// Account is a user with a password.
type Account struct {
	Name string `json:"name"`
	// Groups are those given in emcue. The operating system's count too.
	Groups []string `json:"groups"`
}

// Admission is how it was decided whether a connection gets in, and as whom.
type Admission struct {
	// Channel and Address are blank for a local connection.
	Channel string `json:"channel,omitempty"`
	Address string `json:"address,omitempty"`
	// AssertedUser is whom the program runs as: a client's own word, or the kernel's.
	AssertedUser string `json:"assertedUser"`
	// PeerQMgr is the name that the other end of a message channel gave. It has no AssertedUser.
	PeerQMgr string `json:"peerQueueManager,omitempty"`
	// PasswordUser is the user in the MQCSP.
	PasswordUser string `json:"passwordUser,omitempty"`
	Subject      string `json:"subject,omitempty"`
	// User is whom the connection would run as, so far as that was decided.
	User string `json:"user"`

	Allowed bool `json:"allowed"`
	// Kind and Cause say why it was refused or, with Allowed, what a rule with WARN(YES) would have done.
	Kind  string `json:"kind,omitempty"`
	Cause string `json:"cause,omitempty"`
	// Rule is the CHLAUTH record that decided, in MQSC's words.
	Rule string `json:"rule,omitempty"`
	Fix  *Fix   `json:"fix,omitempty"`

	// These are set for a connection that was really refused. Repeats are counted, and Time is the last.
	Program string    `json:"program,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	Count   int       `json:"count,omitempty"`
}

// The kinds of Admission.
const (
	BlockedAddress       = "blocked-address"
	BlockedUser          = "blocked-user"
	NoAccess             = "no-access"
	WrongPassword        = "wrong-password"
	MissingPassword      = "missing-password"
	MissingAdminPassword = "missing-administrator-password"
	// Unverifiable is a connection that needs a check which could not be made.
	Unverifiable = "unverifiable"
)

// ConnectionForecast is the answer to a question about a connection on a channel.
type ConnectionForecast struct {
	QueueManager string `json:"queueManager"`
	// Allowed covers both the admission and, if that is passed, the check of the authority to connect.
	Allowed   bool         `json:"allowed"`
	Admission Admission    `json:"admission"`
	Connect   *Explanation `json:"connect,omitempty"`
	// OrdinaryOnly is set for a queue manager that would get in unauthenticated, with no MCAUSER.
	OrdinaryOnly bool `json:"ordinaryOnly,omitempty"`
}
