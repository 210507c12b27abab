// Package cluster makes a queue manager a member of a cluster, over a link that only stores and carries bytes.
//
// Each member keeps a card in the link's directory, with its clusters, channels, queues and topics, and what its subscribers want. The others store
// a copy, and make routes and proxy subscriptions from it.
//
// Messages leave by one transmission queue, in numbered batches, for the mailbox of their member,
// which stores the last number in the commit that delivers them. docs/reference/clustering.md says what is promised.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/cluster/link"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/admin/fault"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// patience bounds each wait for the link while the queue manager starts or ends.
const patience = 5 * time.Second

// Parts are the parts of a queue manager that the cluster uses. Log may be nil.
type Parts struct {
	Env     *env.Env
	Catalog *catalog.Catalog
	Router  *route.Router
	Broker  *pubsub.Broker
	Guard   *guard.Guard
	Log     *errorlog.Log
	Connect func() *agent.Conn
	// Fault takes the injected fault with some Break, if any, that hits a batch for a member.
	Fault func(member, channel, cut string) *fault.Fault
}

// Cluster is one queue manager's membership.
type Cluster struct {
	Parts
	backend *link.Backend
	link    link.Link
	xmitq   *catalog.Object
	qmid    string
	// run tells this start of the queue manager from every other.
	run int64

	// members is replaced, under directory, and never changed.
	members  atomic.Pointer[map[string]*member]
	receiver *receiver
	// othersVersion rises after each change to members, their memberships or switches, and so outdates lastView.
	othersVersion atomic.Uint64
	lastView      atomic.Pointer[view]
	// switches is replaced under switching.
	switches  atomic.Pointer[switches]
	switching sync.Mutex
	// joined is set while this queue manager holds its name and can reach the link.
	joined atomic.Bool

	// directory orders the reading and writing of cards. It comes before the catalog's locks.
	directory sync.Mutex
	announced []byte
	position  atomic.Uint64 // of this member's card
	// former is the card that this member found in its name. Its own card repeats the topics and membership until Admit, since its scripts
	// may be about to define them. Otherwise the others would withdraw their interest for a moment, and miss its first publications.
	former *card
	// followed are this member's clusters, as its topics and proxy subscriptions reflect them.
	followed []string
	warned   map[link.Warning]bool

	changed, beatNow signal
	admitted         chan struct{}
	// draining is set once the senders should end as soon as they have nothing to send.
	draining atomic.Bool
	// lifetime ends the senders, and stopLiving the goroutine that does all the rest.
	lifetime         context.Context
	stop, stopLiving context.CancelFunc
	living, sending  sync.WaitGroup
}

// signal wakes one goroutine, and never blocks.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func random() int64 { return rand.Int64N(1<<62) + 1 }

// New returns a membership that has not begun. Load follows.
func New(backend *link.Backend) *Cluster {
	c := &Cluster{
		backend: backend, run: random(), warned: map[link.Warning]bool{},
		changed: make(signal, 1), beatNow: make(signal, 1), admitted: make(chan struct{}),
	}
	c.members.Store(&map[string]*member{})
	c.switches.Store(&switches{})
	return c
}

// Load reads what the store knows of the cluster, before any message moves. A nil Cluster only warns if the store has been in one.
func (c *Cluster) Load(parts Parts) error {
	if c == nil {
		return warnIfMember(parts)
	}
	objects := parts.Catalog
	c.Parts, c.qmid = parts, objects.QMgr().Text(mq.MQCA_Q_MGR_IDENTIFIER)
	// It is never released, so the queue cannot be deleted.
	c.xmitq = objects.Use(attr.ClassQueue, catalog.ClusterTransmitQueue)
	if c.xmitq == nil || c.xmitq.Queue == nil {
		return fmt.Errorf("a member of a cluster needs %[1]s; start without the cluster, and run DEFINE QLOCAL(%[1]s) USAGE(XMITQ) MAXDEPTH(999999999)",
			catalog.ClusterTransmitQueue)
	}
	c.receiver = newReceiver(c)
	err := c.load()
	if err == nil {
		c.link, err = link.Open(c.backend, c.Env.Name)
	}
	if err != nil {
		return err
	}
	c.lifetime, c.stop = context.WithCancel(context.Background())
	for _, m := range *c.members.Load() {
		c.startSender(m)
	}
	return nil
}

func warnIfMember(parts Parts) error {
	known := 0
	err := parts.Env.Journal.Recover().Load(store.Cluster, func(key, _ []byte) error {
		if len(key) > 0 && key[0] == cardKey {
			known++
		}
		return nil
	})
	if known > 0 {
		parts.Log.ClusterWarning("The queue manager has been in a cluster, and has been started without it. Other members will never get what is published now.",
			"Start it with emcue serve --cluster, unless it has left for good.")
	}
	return err
}

// Join starts to take part, and waits a little for the first attempt, so that the first program finds the other members.
// It fails only if another queue manager has this one's name. A nil Cluster does nothing.
func (c *Cluster) Join() error {
	if c == nil {
		return nil
	}
	var ctx context.Context
	ctx, c.stopLiving = context.WithCancel(c.lifetime)
	first := make(chan error, 1)
	c.living.Go(panics.GuardEngine(func() { c.live(ctx, first) }))
	select {
	case err := <-first:
		if taken := new(nameTaken); errors.As(err, &taken) && taken.byAnother {
			return err
		}
	case <-time.After(patience):
	}
	return nil
}

// Admit lets messages in, and announces this member's own topics, once its scripts have defined its objects. A nil Cluster does nothing.
func (c *Cluster) Admit() {
	if c == nil {
		return
	}
	close(c.admitted)
	c.directory.Lock()
	c.followOwnClusters()
	c.directory.Unlock()
	c.Changed()
	if c.joined.Load() {
		ctx, cancel := context.WithTimeout(c.lifetime, patience)
		defer cancel()
		_ = c.announce(ctx) // it is only made early here: the session does it again, and reports a failure
	}
}

func (c *Cluster) isAdmitted() bool {
	select {
	case <-c.admitted:
		return true
	default:
		return false
	}
}

// Close ends the membership, once every connection has ended. If orderly, it first sends what is waiting, for a short while,
// and withdraws the interest of the subscribers that have gone. A queue manager with no store then leaves for good.
func (c *Cluster) Close(orderly bool) {
	if c.stopLiving != nil {
		c.stopLiving()
	}
	c.living.Wait()
	if orderly && c.joined.Load() {
		timer := time.AfterFunc(patience, panics.GuardEngine(c.stop))
		c.draining.Store(true)
		c.wakeSenders()
		c.sending.Wait()
		timer.Stop()
		c.sayFarewell()
	}
	c.stop()
	c.sending.Wait()
	for _, m := range *c.members.Load() {
		m.sender.inDoubt.giveBack()
	}
	c.link.Close()
}

func (c *Cluster) wakeSenders() {
	for _, m := range *c.members.Load() {
		m.sender.conn.Unpark()
	}
}

// Running implements route.Members.
func (c *Cluster) Running(name string) bool {
	m := c.member(name)
	return m != nil && c.joined.Load() && time.Since(time.Unix(0, m.heard.Load())) < silentBeats*c.link.Beat()
}

// Changed follows a change to definitions or subscriptions. It does not wait. A nil Cluster does nothing.
func (c *Cluster) Changed() {
	if c != nil {
		c.changed.raise()
	}
}

func (c *Cluster) member(name string) *member { return (*c.members.Load())[name] }

// rest waits for a time, and reports whether ctx is still alive.
func rest(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// retryPause is the wait before something that failed is tried again.
func (c *Cluster) retryPause() time.Duration { return c.link.Beat() / 4 }

func failure(result mq.Result) error {
	if result.Failed() {
		return errors.New(result.Why)
	}
	return nil
}
