// Package engine runs a queue manager inside this process.
//
// The mqi package finds it by name. With Options.DataDir, programs in other processes can connect too.
// For a test, package mqitest is shorter.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent/commandserver"
	"github.com/emcue-mq/emcue/engine/internal/agent/queued"
	"github.com/emcue-mq/emcue/engine/internal/backup"
	"github.com/emcue-mq/emcue/engine/internal/channel/faults"
	clusterlink "github.com/emcue-mq/emcue/engine/internal/cluster/link"
	"github.com/emcue-mq/emcue/engine/internal/command"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/session"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/qmini"
	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/serve"
)

// Store is a place for persistent messages and definitions. Packages disk and postgres provide one.
type Store = store.Backend

// Cluster is a way to reach other queue managers. Package nats provides one.
type Cluster = clusterlink.Backend

// Script is MQSC text or, in Options.Ini, the text of a qm.ini. Its name appears in errors.
type Script struct {
	Name string
	// Text is UTF-8, UTF-16 or Windows-1252, or in the CCSID that the variable MQCCSID states.
	Text []byte
	// Required makes a failed command stop the start, even if there is an OnSetupError.
	Required bool
	// Automatic runs it as IBM's automatic configuration does: +QMNAME+ and qm.ini's other inserts are replaced,
	// and a failed command is only a note, for OnSetupNote and the error log.
	Automatic bool
}

// Options describe a queue manager. The zero value is QM1, in memory, reachable from this process only.
type Options struct {
	// Name defaults to QM1.
	Name string
	// Default makes this the queue manager that a blank name reaches from this process.
	Default bool
	// DeveloperObjects gives a new queue manager the objects of IBM's developer container.
	DeveloperObjects bool
	// DataDir, if set, lets programs connect whose EMCUE_DATA names that folder.
	DataDir string
	// Store, if set, keeps persistent messages and definitions across restarts.
	Store *Store
	// Setup is applied, in order, before any connection is accepted.
	Setup []Script
	// OnSetupError, if set, is told of each failed command in Setup, which then does not stop the start, unless its script is Required.
	OnSetupError func(error)
	// OnSetupNote, if set, is told during Start of what Setup, Ini or qm.ini asks for and does not get. So is the error log.
	OnSetupNote func(note string)
	// Ini has text in the form of qm.ini, which overrules the file of that name in the queue manager's folder.
	Ini []Script
	// NoServices leaves stopped the listeners and services that would start with the queue manager.
	NoServices bool
	// Logger, if set, gets each entry of the error log, on a goroutine of its own. The log is a file only with a DataDir.
	Logger *slog.Logger
	// Listen starts a listener at each HOST:PORT, besides those that MQSC defines. Port 0 means any free one.
	Listen []string
	// AllowFaults lets administrators make calls fail, with emcue fault, and advance the clock if there is no Store. It is for tests.
	AllowFaults bool
	// Cluster, if set, shares cluster topics with the other queue managers there, and carries puts to their queues.
	Cluster *Cluster
}

// QueueManager is a running queue manager. Its methods may be called from any goroutine.
type QueueManager struct {
	name     string
	manager  *qmgr.Manager
	commands *command.Processor
	service  *session.Service
	log      *errorlog.Log
	ini      qmini.Settings
	// clock is set if the queue manager is one of several that are joined.
	clock *env.Clock
	// onNote is Options.OnSetupNote.
	onNote func(note string)
	// addresses are those of Options.Listen.
	addresses []string

	// These are set when there is a DataDir.
	lock   *home.Lock
	server *serve.Server
	// backups is set when there is a Store too.
	backups *backup.Server

	unregister func()
	scripts    scriptGate
	done       chan struct{}
	err        error // set before done closes
}

// Start starts a queue manager, creating it if its store is new, and returns once it accepts connections.
func Start(options Options) (*QueueManager, error) {
	place, err := home.Root(options.DataDir).QMgr(cmp.Or(options.Name, "QM1"))
	if err != nil {
		return nil, err
	}
	q := &QueueManager{name: place.Name, done: make(chan struct{})}
	if err := q.start(place, &options); err != nil {
		return nil, errors.Join(err, q.end(qmgr.EndImmediate, err))
	}
	go panics.GuardEngine(q.run)()
	return q, nil
}

func (q *QueueManager) start(place home.QMgr, options *Options) error {
	if err := q.prepare(place, options); err != nil {
		return err
	}
	if err := q.setUp(place, options, nil); err != nil {
		return err
	}
	if err := q.admit(place, options); err != nil {
		return err
	}
	return q.open(options)
}

// prepare does all that comes before the scripts.
func (q *QueueManager) prepare(place home.QMgr, options *Options) error {
	shared, err := q.claim(place, options)
	if err != nil {
		return err
	}
	q.log = errorlog.New(place, q.lock != nil, options.Logger)
	if err := q.load(place, options, shared); err != nil {
		return fmt.Errorf("queue manager %s cannot start: %w", q.name, err)
	}
	if err := q.configure(place, options); err != nil {
		return fmt.Errorf("queue manager %s cannot start: %w", q.name, err)
	}
	if err := q.listen(place, options); err != nil {
		return fmt.Errorf("queue manager %s cannot start: %w", q.name, err)
	}
	if err := q.manager.Cluster.Join(); err != nil { // first, since a script may name other members and their topics
		return fmt.Errorf("queue manager %s cannot start: %w", q.name, err)
	}
	return nil
}

// admit starts the queue manager's own servers, and lets local programs connect.
func (q *QueueManager) admit(place home.QMgr, options *Options) (err error) {
	q.manager.Events.Started(startQualifier(options.Store))
	q.manager.Cluster.Admit()
	commandserver.Start(q.manager, q.commands.PCF)
	queued.Start(q.manager)
	q.manager.StartHierarchy()
	q.manager.StartDelayProcessor()
	if !options.NoServices {
		q.service.Network.StartWithQueueManager()
		q.service.Channels.StartWithQueueManager()
	}
	if q.unregister, err = link.Register(q.name, q.service, options.Default); err != nil {
		return err
	}
	if q.lock != nil {
		q.server, err = serve.Listen(place.Socket(), q.service)
	}
	return err
}

// open starts the services, and opens the network.
func (q *QueueManager) open(options *Options) error {
	q.log.Started()
	if !options.NoServices {
		q.manager.Services.StartWithQueueManager(q.manager.List(attr.ClassService))
	}
	if err := q.setStatus(home.Running); err != nil {
		return err
	}
	q.service.Network.Open() // last, because its log entry is taken to mean that everything is ready
	return nil
}

func (q *QueueManager) load(place home.QMgr, options *Options, shared store.Store) (err error) {
	config := qmgr.Config{Name: q.name, Log: q.log, DeveloperObjects: options.DeveloperObjects, Clock: q.clock}
	config.AllowFaults, config.Cluster = options.AllowFaults, options.Cluster
	config.Store = shared
	if options.Store != nil && shared == nil {
		if config.Store, err = store.Open(options.Store); err != nil {
			return err
		}
	}
	if q.manager, err = qmgr.Open(config); err != nil {
		return err
	}
	q.commands = command.New(q.manager)
	q.service = session.NewService(q.manager, q.commands)
	if options.AllowFaults {
		q.service.Channels.Batch = faults.Hook(q.manager)
	}
	if config.Store != nil && q.lock != nil {
		q.backups, err = backup.Serve(place.BackupSocket(), config.Store)
	}
	return err
}

func (q *QueueManager) setStatus(status home.Status) error {
	if q.lock == nil {
		return nil
	}
	return q.lock.SetStatus(status)
}

// run does the queue manager's housekeeping until it is asked to end, and then ends it.
func (q *QueueManager) run() {
	defer close(q.done)
	sweep := time.NewTicker(cmp.Or(q.ini.ExpiryInterval, qmgr.SweepInterval))
	defer sweep.Stop()
	var drained <-chan struct{}
	for {
		select {
		case <-sweep.C:
			q.manager.Sweep()
		case <-drained:
			q.err = final(q.end(qmgr.EndQuiesce, nil))
			return
		case mode := <-q.manager.EndRequests():
			if drained == nil && mode != qmgr.EndFailed {
				q.manager.Events.Stopping(stopQualifier(mode))
			}
			if mode != qmgr.EndQuiesce {
				q.err = q.end(mode, nil)
				if mode != qmgr.EndFailed || drained != nil {
					q.err = final(q.err)
				}
				return
			}
			drained = q.service.Quiesce()
			_ = q.setStatus(home.Quiescing) // only dspmq's wording depends on it
		}
	}
}

func startQualifier(s *Store) int32 {
	switch {
	case !store.Shared(s):
		return mq.MQRQ_FAILOVER_NOT_PERMITTED
	case store.WasAwaited(s):
		return mq.MQRQ_STANDBY_ACTIVATED
	}
	return mq.MQRQ_FAILOVER_PERMITTED
}

func stopQualifier(mode qmgr.EndMode) int32 {
	if mode == qmgr.EndQuiesce {
		return mq.MQRQ_Q_MGR_QUIESCING
	}
	return mq.MQRQ_Q_MGR_STOPPING
}

var endedStatus = map[qmgr.EndMode]home.Status{
	qmgr.EndQuiesce: home.EndedNormally, qmgr.EndImmediate: home.EndedImmediately,
	qmgr.EndPreemptive: home.EndedPreemptively, qmgr.EndFailed: home.EndedUnexpectedly,
}

// end undoes as much of start as was done. startFailure is for the log.
func (q *QueueManager) end(mode qmgr.EndMode, startFailure error) (err error) {
	if q.unregister != nil {
		q.unregister()
	}
	if q.service != nil {
		if mode == qmgr.EndFailed {
			q.service.AskToReconnect()
		}
		q.service.Close()
	}
	if q.server != nil {
		err = q.server.Close()
	}
	if q.backups != nil {
		err = errors.Join(err, q.backups.Close())
	}
	q.scripts.close()
	if q.manager != nil {
		q.manager.Services.Close()
		err = errors.Join(err, q.manager.Close(mode))
	}
	q.log.Ended(errors.Join(startFailure, err))
	q.log.Close()
	if q.lock == nil {
		return err
	}
	if err != nil {
		mode = qmgr.EndFailed
	}
	if statusErr := q.setStatus(endedStatus[mode]); err == nil && startFailure == nil { // else it only repeats that the disk is full
		err = statusErr
	}
	return errors.Join(err, q.lock.Release())
}

// Name returns the queue manager's name.
func (q *QueueManager) Name() string { return q.name }

// Stop breaks every connection, backs out their units of work, and closes the store. If the queue manager has
// already ended, Stop returns the error that ended it, if any.
func (q *QueueManager) Stop() error {
	q.manager.RequestEnd(qmgr.EndImmediate)
	<-q.done
	return q.err
}

// Done is closed once the queue manager has ended: by Stop, by endmqm, or because its store failed.
func (q *QueueManager) Done() <-chan struct{} { return q.done }
