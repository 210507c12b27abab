// Package control runs the life of senders, receivers, servers and requesters: it starts, stops, retries and triggers them,
// makes and takes their connections, and has package mca hold the conversation on each.
//
// An instance is one run of a channel, from its start until it is INACTIVE or STOPPED, and has a goroutine to itself.
//
//	STARTING -> BINDING -> RUNNING -> STOPPING -> INACTIVE or STOPPED
//	              ^  |        |
//	              |  v        v
//	              RETRYING <--+
//
// These always hold:
//   - A sender or server has at most one instance. A receiver or requester has one for each partner.
//   - Every change of state is made under the channel's lock, along with what it does to the transmission queue and the store.
//     That lock comes before the catalog's, and is never held while waiting for a peer or calling the Observer.
//   - An instance leaves its channel in the same step as it closes the transmission queue, so the trigger which that causes is never lost.
package control

import (
	"context"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/channel"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Controller has the message channels of one queue manager. It implements qmgr.MessageChannels and channel.Partners.
type Controller struct {
	Hooks

	manager  *qmgr.Manager
	network  *channel.Network
	observer Observer
	// lookUp and connect are the only ways out to the network. Tests replace them.
	lookUp  func(ctx context.Context, network, host string) ([]netip.Addr, error)
	connect func(ctx context.Context, from *net.TCPAddr, to netip.AddrPort) (net.Conn, error)

	// ctx ends at Close.
	ctx    context.Context
	cancel context.CancelFunc
	jobs   atomic.Uint64
	// ending is set, under mu, once the queue manager has begun to end. Nothing joins running after that.
	ending  atomic.Bool
	running sync.WaitGroup

	mu       sync.Mutex
	channels map[*catalog.Object]*messageChannel
	// initiators holds those that have been started, by their queues.
	initiators map[string]*initiator
}

// New returns a controller with no channel running.
func New(manager *qmgr.Manager, network *channel.Network, observer Observer) *Controller {
	c := &Controller{
		manager: manager, network: network, observer: observer, lookUp: net.DefaultResolver.LookupNetIP, connect: connectTCP,
		channels: map[*catalog.Object]*messageChannel{}, initiators: map[string]*initiator{},
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

// StartWithQueueManager starts the initiator if SCHINIT asks for that, and the channels that were started when the queue manager last ended.
func (c *Controller) StartWithQueueManager() {
	for _, o := range c.definedChannels() {
		switch marks := o.Marks(); {
		case marks.Dormant:
			c.observer.Refused(o.Definition().Name(), "", dormant(o.Definition().Name()))
		case marks.Started && !o.Stopped.Load():
			c.channel(o).resume()
		}
	}
	if c.manager.Catalog.QMgr().Int(mq.MQIA_CHINIT_CONTROL) != mq.MQSVC_CONTROL_MANUAL {
		c.StartInitiator("") // it fails only if the queue has been deleted
	}
}

// definedChannels returns the message channels in order of name, without those that only hold defaults.
func (c *Controller) definedChannels() []*catalog.Object {
	return slices.DeleteFunc(c.manager.Catalog.List(attr.ClassChannel), func(o *catalog.Object) bool {
		return !catalog.IsMessageChannel(o.Definition()) || holdsDefaults(o.Definition().Name())
	})
}

func (c *Controller) channel(o *catalog.Object) *messageChannel {
	c.mu.Lock()
	defer c.mu.Unlock()
	ch := c.channels[o]
	if ch == nil {
		ch = &messageChannel{Controller: c, object: o}
		if !o.Deleted() {
			c.channels[o] = ch
		}
	}
	return ch
}

// usedChannels returns the channels that have been started, stopped or called.
func (c *Controller) usedChannels() []*messageChannel {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.channels))
}

// join counts a goroutine that Close must wait for, unless the queue manager is ending.
func (c *Controller) join() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ending.Load() {
		return false
	}
	c.running.Add(1)
	return true
}

// Current implements qmgr.MessageChannels.
func (c *Controller) Current() (statuses []qmgr.ChannelStatus) {
	for _, o := range c.manager.Catalog.List(attr.ClassChannel) {
		if catalog.IsMessageChannel(o.Definition()) && (o.Stopped.Load() || !holdsDefaults(o.Definition().Name())) {
			statuses = append(statuses, c.channel(o).statuses()...)
		}
	}
	return statuses
}

// EndTLS implements channel.Partners. As in IBM MQ, the ends that had called call again.
func (c *Controller) EndTLS() {
	for _, ch := range c.usedChannels() {
		ch.each(func(i *instance) {
			if i.status.TLS != nil && i.interrupt != nil {
				i.restarting = i.status.Called
				i.interrupt()
			}
		})
	}
}

// Quiesce lets no channel start, and ends each after its present batch.
func (c *Controller) Quiesce() {
	c.mu.Lock()
	c.ending.Store(true)
	c.mu.Unlock()
	c.stopInitiators()
	for _, ch := range c.usedChannels() {
		ch.each(func(i *instance) { i.end(false) })
	}
}

// How long the end of the queue manager waits for its channels' last batches, if it has quiesced and if it has not.
const (
	quiescedGrace  = 5 * time.Second
	immediateGrace = 250 * time.Millisecond
)

// Close ends every channel, and cuts those that are slow to end.
func (c *Controller) Close() {
	grace := immediateGrace
	if c.ending.Load() {
		grace = quiescedGrace
	}
	c.Quiesce()
	defer time.AfterFunc(grace, panics.GuardEngine(c.cancel)).Stop()
	c.running.Wait()
	c.cancel()
}

func (c *Controller) quiescing() *mca.Ending {
	return failure(mca.Quiescing, "queue manager %s is ending", c.manager.Name())
}

func seconds(count int32) time.Duration { return time.Duration(count) * time.Second }
