// Package qmgr joins the parts of a queue manager that connections and commands share, and starts and stops them.
package qmgr

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/agent/delay"
	"github.com/emcue-mq/emcue/engine/internal/agent/service"
	"github.com/emcue-mq/emcue/engine/internal/agent/trigger"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/cluster"
	clusterlink "github.com/emcue-mq/emcue/engine/internal/cluster/link"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/hierarchy"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/observe"
	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/engine/internal/observe/event"
	"github.com/emcue-mq/emcue/engine/internal/observe/trace"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/security/admission"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Config describes a queue manager.
type Config struct {
	Name string
	// Store may be nil. Open takes it over.
	Store store.Store
	// DeveloperObjects adds those objects to a new queue manager.
	DeveloperObjects bool
	// Accounts defaults to the operating system's.
	Accounts authority.Accounts
	// Log may be nil.
	Log *errorlog.Log
	// Now defaults to time.Now.
	Now func() time.Time
	// AllowFaults lets administrators inject faults and, if there is no Store, advance the clock.
	AllowFaults bool
	// Clock, if set, is shared with other queue managers, and stands in for Now.
	Clock *env.Clock
	// Cluster may be nil.
	Cluster *clusterlink.Backend
}

// Manager is a running queue manager, without its connections.
type Manager struct {
	Env       *env.Env
	Catalog   *catalog.Catalog
	Router    *route.Router
	Triggers  *trigger.Watcher
	Broker    *pubsub.Broker
	Guard     *guard.Guard
	Admission *admission.Policy
	Services  *service.Runner
	Events    *event.Raiser
	// MCA has the saved state of the message channels, and begins their conversations.
	MCA *mca.Agents
	// Owner is the user who runs the queue manager.
	Owner   *message.Identity
	Started time.Time
	// Connections is set by whatever accepts them, before any command runs.
	Connections Connections
	// Network is set along with Connections.
	Network Network
	// Channels is set along with Connections.
	Channels MessageChannels
	// Log may be nil.
	Log *errorlog.Log
	// StartNotes say what of qm.ini and automatic configuration was not carried out. They are fixed before any program connects.
	StartNotes []string
	// Joined has the queue managers that were started together with this one, and itself. It is set before any command runs, if at all.
	Joined []*Manager
	// Cluster is nil unless the queue manager is in one.
	Cluster   *cluster.Cluster
	Hierarchy *hierarchy.Hierarchy

	// Observers is on while a fault or a trace must see calls. Faults and Clock are nil unless they are allowed.
	Observers *observe.Switch
	Faults    *observe.Faults
	Clock     *env.Clock
	Trace     *trace.Hub

	// channelTable is nil unless the queue manager has a folder.
	channelTable *channelTable

	// delays is woken through delayConn.
	delays    *delay.Processor
	delayConn *agent.Conn

	servers     servers
	endRequests chan EndMode
	mu          sync.Mutex
	failure     error
}

// Commands runs administrative commands with the authority of their senders.
type Commands interface {
	Run(sender *message.Identity, call *link.CommandCall)
}

// EndMode says how urgently a queue manager should end.
type EndMode int

// The modes, in order of urgency.
const (
	// EndQuiesce waits for programs to disconnect.
	EndQuiesce EndMode = iota
	// EndImmediate lets calls in progress finish, and then breaks every connection.
	EndImmediate
	// EndPreemptive is the same, but keeps no non-persistent messages.
	EndPreemptive
	// EndFailed follows a failure of the store.
	EndFailed
	endModes
)

// Open loads a queue manager from its store, or creates it if the store is empty.
func Open(config Config) (*Manager, error) {
	if config.Now == nil {
		config.Now = time.Now
	}
	directory := authority.NewDirectory(config.Accounts)
	m := &Manager{Owner: directory.Owner, Log: config.Log, Started: config.Now(), endRequests: make(chan EndMode, endModes)}
	m.servers.ctx, m.servers.cancel = context.WithCancel(context.Background())
	m.Observers = observe.NewSwitch(m.observerAdded)
	if config.AllowFaults {
		m.Faults = observe.NewFaults(m.Observers)
		if config.Store == nil { // stored times must never lie ahead of the next start's
			m.Clock = cmp.Or(config.Clock, env.NewClock(config.Now))
		}
	}
	if clock := cmp.Or(config.Clock, m.Clock); clock != nil {
		config.Now = clock.Now
	}
	if leased, is := config.Store.(store.Leased); is {
		for _, warning := range leased.Warnings() {
			config.Log.StoreAtRisk(warning)
		}
	}
	journal := uow.NewJournal(config.Store, m.fail, config.Log.DiskShort)
	var err error
	if m.Env, err = env.New(config.Name, journal, config.Now, config.Log, m.reportExpired); err != nil {
		return nil, errors.Join(err, journal.Close())
	}
	m.Env.Clock = cmp.Or(config.Clock, m.Clock)
	m.build(directory, config.Cluster)
	if err := m.load(&config); err != nil {
		return nil, errors.Join(err, journal.Close())
	}
	m.Trace.Refresh()
	return m, nil
}

// build makes the parts, empty. No listener is called until load.
func (m *Manager) build(directory *authority.Directory, backend *clusterlink.Backend) {
	var topics catalog.Cluster
	var members route.Members
	var forwarders []pubsub.Forwarder
	if backend != nil {
		m.Cluster = cluster.New(backend)
		topics, members, forwarders = m.Cluster, m.Cluster, []pubsub.Forwarder{m.Cluster}
	}
	m.Catalog = catalog.New(m.Env, m, topics)
	m.Router = route.New(m.Env, m.Catalog, m, members, m.mayPut)
	m.Broker = pubsub.New(m.Env, m.Catalog, m.Router, m.subscriptionChanged, forwarders...)
	m.Guard = guard.New(m.Env, m.Catalog, directory, m.notAuthorized)
	m.Admission = admission.New(m.Env, m.Catalog, directory, m.notAdmitted)
	m.Services = service.NewRunner(m.Env.Name, m.Env.Now, m.Log.ServiceFailed)
	m.Events = event.New(m.Env, m.Catalog, m.Router, m.Broker, m.Owner)
	m.Triggers = trigger.New(m.Env, m.Catalog, m.Router, m.Owner)
	m.Trace = trace.New(m.Env, m.Catalog, m.Router, m.Broker, m.Observers, m.Owner)
	m.MCA = mca.New(m.Env, m.Catalog, m.Connect)
	m.Hierarchy = m.newHierarchy()
	m.delayConn = m.Connect()
	m.delays, m.Env.Queues.Scheduled = delay.New(m.delayConn, m.Catalog, m.Broker), m.delayConn
}

func (m *Manager) load(config *Config) error {
	recovery := m.Env.Journal.Recover()
	err := m.Catalog.Load(recovery, config.initialObjects, config.initialRecords())
	if err == nil {
		err = m.Admission.Load(recovery, config.developerRules(m.Catalog))
	}
	if err == nil {
		err = m.Broker.Load(recovery)
	}
	if err == nil {
		err = recovery.Finish()
	}
	if err == nil {
		err = m.Hierarchy.Load()
	}
	if err == nil {
		err = m.MCA.Load()
	}
	if err != nil {
		return err
	}
	return m.Cluster.Load(cluster.Parts{Env: m.Env, Catalog: m.Catalog, Router: m.Router, Broker: m.Broker, Guard: m.Guard, Log: m.Log, Connect: m.Connect, Fault: m.BatchFault})
}

func (c Config) initialObjects() []*attr.Object {
	objects := attr.SystemObjects(c.Name, c.Now())
	if !c.DeveloperObjects {
		return objects
	}
	objects = slices.Concat(objects, attr.DeveloperObjects(c.Now()))
	objects[0] = objects[0].With(attr.Text(mq.MQCA_DEAD_LETTER_Q_NAME, "DEV.DEAD.LETTER.QUEUE"), attr.Text(mq.MQCA_CONN_AUTH, "DEV.AUTHINFO"))
	return objects
}

// developerRules returns the developer container's channel rules, unless the queue manager was made without its objects.
func (c Config) developerRules(objects *catalog.Catalog) []*attr.Object {
	if !c.DeveloperObjects || objects.Find(attr.ClassChannel, "DEV.ADMIN.SVRCONN") == nil {
		return nil
	}
	return attr.DeveloperChannelRules()
}

// initialRecords returns what IBM's developer container grants to its user app.
func (c Config) initialRecords() []authority.Edit {
	if !c.DeveloperObjects {
		return nil
	}
	toApp := func(objectType int32, profile string, rights grant.Rights) authority.Edit {
		key := grant.Key{Type: objectType, Profile: profile, Entity: grant.Entity{Name: "app"}}
		return authority.Edit{Record: grant.Record{Key: key, Rights: rights}}
	}
	const messaging = grant.Browse | grant.Get | grant.Inquire | grant.Put
	return []authority.Edit{
		toApp(mq.MQOT_Q_MGR, grant.SelfProfile, grant.Connect|grant.Inquire),
		toApp(mq.MQOT_Q, "DEV.**", messaging),
		toApp(mq.MQOT_Q, "DEV.APP.MODEL.QUEUE", messaging|grant.Display),
		toApp(mq.MQOT_TOPIC, "DEV.**", grant.Publish|grant.Subscribe),
	}
}

// Name returns the queue manager's name.
func (m *Manager) Name() string { return m.Env.Name }

// RequestEnd asks whoever runs the queue manager to end it. It does not wait.
func (m *Manager) RequestEnd(mode EndMode) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.endRequests) == cap(m.endRequests) { // keep the most urgent
		select {
		case earlier := <-m.endRequests:
			mode = max(mode, earlier)
		default:
		}
	}
	m.endRequests <- mode
}

// EndRequests delivers the requests to end.
func (m *Manager) EndRequests() <-chan EndMode { return m.endRequests }

func (m *Manager) fail(err error) {
	m.mu.Lock()
	if m.failure == nil {
		m.failure = err
	}
	m.mu.Unlock()
	m.RequestEnd(EndFailed)
}

// Close closes the store, once every connection has ended. It returns the failure that ended the queue manager,
// or says which messages could not be kept.
func (m *Manager) Close(mode EndMode) error {
	m.Trace.Close()
	m.Events.Close()
	if m.Cluster != nil {
		m.Cluster.Close(mode <= EndImmediate)
	}
	m.MCA.Close()
	var err error
	if mode <= EndImmediate {
		m.Catalog.SaveSwitches()
		err = m.keepHighClassMessages()
	}
	err = errors.Join(err, m.Env.Journal.Close())
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.failure != nil {
		return m.failure
	}
	return err
}
