// Package enginetest runs a queue manager with made-up operating-system users, so that authority can be tested without root.
package enginetest

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/agent/commandserver"
	"github.com/emcue-mq/emcue/engine/internal/agent/queued"
	"github.com/emcue-mq/emcue/engine/internal/command"
	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/session"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/mqi"
)

// Owner is the user who runs the queue manager.
const Owner = "owner"

// firstUID is above any real user id.
const firstUID = 1 << 40

// QMgr is a queue manager named QM1, with the developer objects.
type QMgr struct {
	*qmgr.Manager
	Commands *command.Processor

	t       testing.TB
	service *session.Service

	mu     sync.Mutex
	users  []string
	groups map[string][]string
}

// Start runs a queue manager until the test ends.
func Start(t testing.TB, mqsc string) *QMgr {
	t.Helper()
	return StartWithLog(t, mqsc, nil)
}

// StartWithLog is Start for a queue manager with an error log.
func StartWithLog(t testing.TB, mqsc string, log *errorlog.Log) *QMgr {
	t.Helper()
	return StartWith(t, mqsc, qmgr.Config{Log: log})
}

// StartWith is Start with more of a configuration, such as a store.
func StartWith(t testing.TB, mqsc string, config qmgr.Config) *QMgr {
	t.Helper()
	q := &QMgr{t: t, groups: map[string][]string{}}
	config.Name, config.DeveloperObjects, config.Accounts = "QM1", true, accounts{q}
	var err error
	if q.Manager, err = qmgr.Open(config); err != nil {
		t.Fatal(err)
	}
	q.Commands = command.New(q.Manager)
	q.service = session.NewService(q.Manager, q.Commands)
	commandserver.Start(q.Manager, q.Commands.PCF)
	queued.Start(q.Manager)
	q.StartDelayProcessor()
	t.Cleanup(func() {
		q.service.Close()
		if err := q.Close(qmgr.EndImmediate); err != nil {
			t.Error(err)
		}
	})
	q.MQSC(mqsc)
	return q
}

// MQSC runs a script as the owner, and returns what runmqsc would print. A failure ends the test.
func (q *QMgr) MQSC(script string) string {
	q.t.Helper()
	out, err := q.Commands.RunScript(q.Owner, "script", []byte(script), nil)
	if err != nil {
		q.t.Fatal(err)
	}
	return out
}

// MQSCAs runs one command as a user, and returns its response.
func (q *QMgr) MQSCAs(user, text string) string {
	_, response := q.Commands.MQSC(q.Guard.Directory.Identify(q.uid(user)), text)
	return response
}

// SetGroups sets the groups that the operating system reports for a user, separated by blanks.
func (q *QMgr) SetGroups(user, groups string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.groups[user] = strings.Fields(groups)
}

func (q *QMgr) uid(user string) int {
	if user == Owner {
		return os.Geteuid()
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if !slices.Contains(q.users, user) {
		q.users = append(q.users, user)
	}
	return firstUID + slices.Index(q.users, user)
}

var doors atomic.Int64

// TryConnect connects as if the kernel had reported this user.
func (q *QMgr) TryConnect(user string) (mqi.MQQueueManager, error) {
	name := fmt.Sprint("DOOR.", doors.Add(1))
	unregister, err := link.Register(name, door{q.service, q.uid(user)}, false)
	if err != nil {
		return mqi.MQQueueManager{}, err
	}
	defer unregister()
	return mqi.Conn(name)
}

// Connect is TryConnect for a user who may. A refusal ends the test.
func (q *QMgr) Connect(user string) *mqi.MQQueueManager {
	q.t.Helper()
	conn, err := q.TryConnect(user)
	if err != nil {
		q.t.Fatal(err)
	}
	return &conn
}

// Link connects as a user with a call of the test's own, for what the MQI cannot say.
func (q *QMgr) Link(user string, call *link.ConnectCall) (link.Link, mq.Result) {
	return door{q.service, q.uid(user)}.Connect(call, link.Peer{Parker: link.NewParker()})
}

// door admits everyone as one user.
type door struct {
	service *session.Service
	uid     int
}

func (d door) Connect(call *link.ConnectCall, peer link.Peer) (link.Link, mq.Result) {
	call.QMgrName, peer.UID = "", d.uid
	return d.service.Connect(call, peer)
}

type accounts struct{ q *QMgr }

func (a accounts) Name(uid int) string {
	if uid < firstUID {
		return Owner
	}
	a.q.mu.Lock()
	defer a.q.mu.Unlock()
	return a.q.users[uid-firstUID]
}

func (a accounts) Groups(name string) []string {
	a.q.mu.Lock()
	defer a.q.mu.Unlock()
	return slices.Clone(a.q.groups[name])
}

// ReasonOf returns the reason code of a refused call, and MQRC_NONE for anything else.
func ReasonOf(err error) int32 {
	if refusal, ok := errors.AsType[*mqi.MQReturn](err); ok {
		return refusal.MQRC
	}
	return mqi.MQRC_NONE
}
