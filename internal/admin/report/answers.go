package report

// Refusals answers emcue why when it is asked no question.
type Refusals struct {
	QueueManager string `json:"queueManager"`
	// Refusals has the newest first.
	Refusals []Refusal `json:"refusals"`
	// Connections are those that were refused for who they are, likewise.
	Connections []Admission `json:"connections,omitempty"`
}

// Refusal is a refused call as it was explained at the time, except that its Fix suits the records and objects as they are now.
type Refusal struct {
	Explanation
	// AllowedNow says that the same check would now pass. There is then no Fix.
	AllowedNow bool `json:"allowedNow"`
}

// Forecast says what would happen if a user connected and made one call.
type Forecast struct {
	QueueManager string `json:"queueManager"`
	User         string `json:"user"`
	// Action is sub or pub, whose Target is a topic string, or put or get, whose Target is a queue.
	Action  string `json:"action"`
	Target  string `json:"target"`
	Allowed bool   `json:"allowed"`
	// Reason is the code of the first call to fail, or 0.
	Reason int32 `json:"reason"`
	// Checks holds the authority checks in order, including those after one that fails.
	Checks []Explanation `json:"checks"`
	// Obstacle is a cause of failure that no grant would cure.
	Obstacle *Obstacle `json:"obstacle,omitempty"`
	// Fix makes every one of Checks pass.
	Fix *Fix `json:"fix,omitempty"`
}

// Obstacle is a reason code with its cause.
type Obstacle struct {
	Reason int32  `json:"reason"`
	Text   string `json:"text"`
}

// Audit answers emcue audit.
type Audit struct {
	QueueManager  string                `json:"queueManager"`
	Findings      []Finding             `json:"findings"`
	Subscriptions []ExposedSubscription `json:"subscriptions"`
}

// ExposedSubscription is an administrator's subscription with VARUSER(ANY), which other users can take over.
type ExposedSubscription struct {
	Name  string `json:"name"`
	Topic string `json:"topic"`
	Queue string `json:"queue"`
	User  string `json:"user"`
	// Fix is the MQSC that keeps it to User.
	Fix string `json:"fix"`
}

// Finding is a record that probably does not do what was meant.
type Finding struct {
	// Kind is MissingObject, EmptyProfile or BaseTopic.
	Kind   string `json:"kind"`
	Record Record `json:"record"`
	Text   string `json:"text"`
}

// The kinds of Finding that are not also kinds of Mistake.
const (
	EmptyProfile = "empty-profile"
	BaseTopic    = "base-topic"
)
