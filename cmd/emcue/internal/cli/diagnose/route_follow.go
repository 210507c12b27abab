package diagnose

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// maxCrossings is how often one run follows a way onto another queue manager.
const maxCrossings = 1000

func askRoute(connection *tool.Connection, question *report.RouteQuestion) (answer report.Route, err error) {
	encoded, err := json.Marshal(question)
	if err == nil {
		err = connection.Ask("EMCUE ROUTE QUESTION("+mqsc.Quote(string(encoded))+")", &answer)
	}
	return answer, err
}

// follower takes a way onto the other queue managers of this machine. It asks each as the user who runs it, and sends none a password.
type follower struct {
	// local is false for a client, whose queue manager's neighbours may only have namesakes here.
	local       bool
	running     []string
	connections map[string]*tool.Connection
	crossings   int
}

func newFollower(local bool) *follower {
	f := &follower{local: local, connections: map[string]*tool.Connection{}}
	if root, err := home.Find(os.Getenv); err == nil && local {
		all, _ := root.List() // with none, each way ends where it leaves
		for _, q := range all {
			if status, _ := q.Status(); status == home.Running {
				f.running = append(f.running, q.Name)
			}
		}
	}
	return f
}

func (f *follower) close() {
	for _, c := range f.connections {
		c.Close()
	}
}

// leg is a crossing with the address that the message has on it.
type leg struct {
	report.Crossing
	queue, qmgr, topic string
}

// follow extends each way from s that leaves its queue manager. travelled has the legs that lead to s.
func (f *follower) follow(s *report.Step, travelled []leg) {
	if q := s.Onward; q != nil {
		this := leg{*q.From, q.Queue, q.QMgr, q.Topic}
		if slices.Contains(travelled, this) {
			s.Blocks = append(s.Blocks, report.Block{
				Text: "the message has been this way before: the definitions above lead in a circle, and one of them must name the queue's real place",
				Fate: "it would go round until it became a dead letter",
			})
			return
		}
		travelled = append(slices.Clip(travelled), this)
		if way, unknown := f.cross(q); way != nil {
			s.Then(way)
		} else {
			s.Unknown = unknown
		}
	}
	for _, next := range s.Next {
		f.follow(next, travelled)
	}
}

// cross returns the way on the next queue manager, or why that is not known.
func (f *follower) cross(q *report.RouteQuestion) (way *report.Step, unknown string) {
	if f.crossings++; f.crossings > maxCrossings {
		return nil, fmt.Sprintf("the ways cross between queue managers more than %d times", maxCrossings)
	}
	unknown = "the next queue manager is not running on this machine, or does not listen where the channel dials"
	if !f.local {
		unknown = "a client can ask only its own queue manager"
	}
	for _, name := range f.running {
		if q.From.To != "" && name != q.From.To || name == q.From.QueueManager {
			continue
		}
		answer, err := f.ask(name, q)
		if answer.Way != nil {
			return answer.Way, ""
		} else if err != nil {
			unknown = fmt.Sprintf("%s could not be asked: %v", name, err)
		}
	}
	return nil, unknown
}

func (f *follower) ask(name string, q *report.RouteQuestion) (report.Route, error) {
	if f.connections[name] == nil {
		connection, result := tool.Target{QMgr: name}.Connect()
		if result.Failed() {
			return report.Route{}, fmt.Errorf("connecting gives %s", reasonText(result.Reason))
		}
		f.connections[name] = connection
	}
	return askRoute(f.connections[name], q)
}
