package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/postgres"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// retryPause is between attempts at a database that is unavailable.
const retryPause = 250 * time.Millisecond

// Instance is this process as one instance of a queue manager in a database.
type Instance struct {
	Root     home.Root
	QMgr     home.QMgr
	Database *postgres.Database
	Options  engine.Options
	Stop     StopSignals
	Grace    time.Duration
	// Patience, if not zero, is how long Run may wait for another instance before it is first active.
	Patience time.Duration
	// OnActive and OnStandby are told of each change, and end the instance if they fail.
	OnActive  func(*engine.QueueManager) error
	OnStandby func(why error) error
	// OnSetupError is told of each command that fails during a takeover, which a script that has run before must not prevent.
	OnSetupError func(error)

	filled, noted bool
	// lastWhy keeps the same reason for standing by from being given again and again.
	lastWhy string
}

// Run serves whenever no other instance does, until it is asked to end or meets a failure that waiting will not cure.
func (i *Instance) Run() (err error) {
	if i.filled, err = place(i.QMgr, i.Database); err != nil {
		return err
	}
	leave, err := i.QMgr.Enlist()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, leave()) }()
	i.Options.Name, i.Options.DataDir, i.Options.Store = i.QMgr.Name, string(i.Root), i.Database.Store(i.QMgr.Name)
	for {
		var why error
		stopped := i.Stop.during(func(ctx context.Context) { why = i.checkData(ctx) })
		if !stopped && why == nil {
			stopped, why = i.serve()
			if stopped {
				return why
			}
		}
		if !stopped {
			stopped = i.Stop.during(func(ctx context.Context) { why = i.standBy(ctx, why) })
			if !stopped && why != nil {
				return why
			}
		}
		if stopped {
			return i.noteEnd()
		}
	}
}

// checkData refuses to make an empty queue manager in the place of one that had messages.
func (i *Instance) checkData(ctx context.Context) error {
	holds, err := i.Database.Holds(ctx, i.QMgr.Name)
	switch {
	case err != nil:
		return err
	case holds:
		return i.noteFilled()
	case i.filled:
		return fmt.Errorf("%s does not hold queue manager %s, which has been started before; check the URL, "+
			"restore a backup with --replace, or delete %s to start empty", i.Database, i.QMgr.Name, i.QMgr.Dir)
	}
	return nil
}

func (i *Instance) noteFilled() error {
	if i.noted {
		return nil
	}
	i.filled, i.noted = true, true
	placement := home.Placement{URL: i.Database.String(), Filled: true}
	if recorded, err := i.QMgr.Placement(); err == nil && recorded == placement {
		return nil
	}
	return i.QMgr.SetPlacement(placement)
}

// serve is one term as the active instance. ended says that there is to be no other.
func (i *Instance) serve() (ended bool, err error) {
	qmgr, err := engine.Start(i.Options)
	if err != nil {
		if !i.filled && !mayPass(err) {
			_ = i.Database.UndoCreate(i.QMgr.Name) // it is half set up. If this fails, so does the next start, with the cause
		}
		return false, err
	}
	if err = i.noteFilled(); err == nil {
		err = i.OnActive(qmgr)
	}
	if err != nil {
		return true, errors.Join(err, qmgr.Stop())
	}
	i.Patience, i.lastWhy = 0, ""
	i.forgiveScripts()
	select {
	case <-qmgr.Done():
		err = qmgr.Stop()
		return !errors.Is(err, postgres.ErrUnavailable), err
	case <-i.Stop:
	}
	i.Stop.quiesce(qmgr, i.Grace)
	if i.Grace == 0 {
		_, _ = qmgr.MQSC("EMCUE END MODE(IMMEDIATE) RECONNECT(YES)") // fails if it has ended, and Stop says how
	}
	return true, qmgr.Stop()
}

func mayPass(err error) bool {
	return errors.Is(err, postgres.ErrUnavailable) || errors.Is(err, postgres.ErrActiveElsewhere)
}

func (i *Instance) forgiveScripts() {
	if i.Options.OnSetupError == nil {
		i.Options.OnSetupError = i.OnSetupError
	}
}

// standBy returns nil when a start is worth trying.
func (i *Instance) standBy(ctx context.Context, why error) error {
	if errors.Is(why, postgres.ErrActiveElsewhere) {
		i.forgiveScripts()
	}
	if i.Patience != 0 {
		return i.outwaitCrash(ctx, why)
	}
	for why != nil && ctx.Err() == nil {
		if !mayPass(why) {
			return why
		}
		if why.Error() != i.lastWhy {
			if err := i.OnStandby(why); err != nil {
				return err
			}
		}
		i.lastWhy = why.Error()
		if errors.Is(why, postgres.ErrUnavailable) {
			select {
			case <-ctx.Done():
			case <-time.After(retryPause):
			}
		}
		why = i.Database.AwaitTurn(ctx, i.QMgr.Name)
	}
	return nil
}

// outwaitCrash allows for the lease of an instance that has just died.
func (i *Instance) outwaitCrash(ctx context.Context, why error) error {
	ctx, cancel := context.WithTimeout(ctx, i.Patience)
	defer cancel()
	if errors.Is(why, postgres.ErrActiveElsewhere) && i.Database.AwaitTurn(ctx, i.QMgr.Name) == nil {
		return nil
	}
	return why
}

// noteEnd corrects the state that a lost lease has left, unless another instance has the folder.
func (i *Instance) noteEnd() error {
	lock, err := i.QMgr.Lock()
	if err != nil {
		return nil
	}
	return errors.Join(lock.SetStatus(home.EndedNormally), lock.Release())
}
