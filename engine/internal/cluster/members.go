package cluster

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/cluster/link"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// maxMembers is how many other members one keeps track of.
const maxMembers = 250

// A key in store.Cluster is one of these bytes and a member's name.
const (
	cardKey     = 'c'
	sendingKey  = 's'
	receivedKey = 'r'
)

func storeKey(kind byte, member string) []byte { return append([]byte{kind}, member...) }

// member is another member.
type member struct {
	name     string
	known    atomic.Pointer[knownCard]
	position atomic.Uint64 // of its card
	heard    atomic.Int64  // Unix nanoseconds
	run      atomic.Int64  // in its last beat
	// awaitedUntil is when its silence starts to count, in Unix nanoseconds.
	awaitedUntil   atomic.Int64
	sender         *sender
	sent, received tally
}

// tally counts Traffic.
type tally struct{ messages, batches atomic.Int64 }

func (t *tally) add(messages int) {
	t.messages.Add(int64(messages))
	t.batches.Add(1)
}

func (t *tally) traffic() Traffic { return Traffic{t.messages.Load(), t.batches.Load()} }

func (c *Cluster) await(m *member) {
	m.awaitedUntil.Store(time.Now().Add(awaitedBeats * c.link.Beat()).UnixNano())
}

func (c *Cluster) awaitMembers() {
	for _, m := range *c.members.Load() {
		c.await(m)
	}
}

// knownCard is a card, as it was read and when.
type knownCard struct {
	*card
	data   []byte
	learnt time.Time
}

const (
	tagStoredCard store.Tag = iota + 1
	tagStoredLearnt
)

func (c *Cluster) load() error {
	members, sending := map[string]*member{}, map[string][]byte{}
	err := c.Env.Journal.Recover().Load(store.Cluster, func(key, value []byte) (err error) {
		if string(key) == switchesKey {
			set, err := decodeSwitches(value)
			if c.switches.Store(set); err != nil {
				return fmt.Errorf("%w: the record of suspended clusters and stopped channels: %w", store.ErrDamaged, err)
			}
		}
		// A backup that is restored under a new name may hold records about that name.
		if len(key) < 2 || string(key[1:]) == c.Env.Name {
			return nil
		}
		switch name := string(key[1:]); key[0] {
		case cardKey:
			members[name], err = c.loadMember(name, bytes.Clone(value))
		case sendingKey:
			sending[name] = bytes.Clone(value)
		case receivedKey:
			err = c.receiver.load(name, value)
		}
		if err != nil {
			return fmt.Errorf("%w: the cluster record %q: %w", store.ErrDamaged, key, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.setMembers(members)
	for name, m := range members {
		c.Broker.SetProxies(c, name, c.view().interestsOf(name), nil)
		if err := m.sender.load(sending[name]); err != nil {
			return fmt.Errorf("%w: what was being sent to member %s: %w", store.ErrDamaged, name, err)
		}
	}
	return nil
}

func (c *Cluster) loadMember(name string, stored []byte) (_ *member, err error) {
	var known knownCard
	var learnt int64
	if err = (fields{tagStoredCard: &known.data, tagStoredLearnt: &learnt}).read(stored); err == nil {
		known.card, err = decodeCard(known.data)
	}
	known.learnt = time.Unix(learnt, 0)
	m := c.newMember(name)
	m.known.Store(&known)
	return m, err
}

func (c *Cluster) newMember(name string) *member {
	m := &member{name: name}
	m.sender = newSender(c, m)
	return m
}

// setMembers also follows any change to a member's topics or membership.
func (c *Cluster) setMembers(members map[string]*member) {
	c.members.Store(&members)
	c.othersVersion.Add(1)
	c.shareTopics()
}

// readDirectory learns every other member's card, and returns the one in this member's name.
// A card that has vanished changes nothing, since the link may have lost it.
func (c *Cluster) readDirectory(ctx context.Context) (own link.Item, err error) {
	c.directory.Lock()
	defer c.directory.Unlock()
	items, err := c.link.Cards(ctx)
	for _, item := range items {
		if item.Member == c.Env.Name {
			own = item
		} else if err == nil {
			err = c.learn(item)
		}
	}
	return own, err
}

func (c *Cluster) lookUp(ctx context.Context, name string) error {
	c.directory.Lock()
	defer c.directory.Unlock()
	item, err := c.link.Card(ctx, name)
	if err != nil || item.Position == 0 || name == c.Env.Name {
		return err
	}
	return c.learn(item)
}

// learn needs c.directory. It fails only if the store does.
func (c *Cluster) learn(item link.Item) error {
	m := c.member(item.Member)
	if m != nil && bytes.Equal(m.known.Load().data, item.Data) {
		m.position.Store(item.Position)
		return nil
	}
	k, err := decodeCard(item.Data)
	members := maps.Clone(*c.members.Load())
	switch {
	case err != nil || !mq.ValidName(item.Member):
		c.Log.ClusterMalformed(item.Member, fmt.Errorf("its card: %w", cmp.Or(err, errNoName)))
		return nil
	case k.gone:
		return c.forget(m)
	case m == nil && len(members) >= maxMembers:
		c.Log.ClusterWarning(fmt.Sprintf("Member %s is ignored, because the cluster has %d others, which is the limit.", item.Member, maxMembers),
			"Forget those that have gone, with RESET CLUSTER.")
		return nil
	case m == nil:
		m = c.newMember(item.Member)
		c.await(m)
		defer c.startSender(m)
	}
	known := &knownCard{k, item.Data, c.Env.Now()}
	old := m.known.Swap(known)
	members[m.name] = m
	if old == nil || !slices.EqualFunc(old.topics, k.topics, sameTopic) || !bytes.Equal(old.membership.encode(), k.membership.encode()) {
		c.setMembers(members)
	}
	if old != nil && old.qmid != k.qmid { // it has been created again, so it has no retained publications
		c.Broker.SetProxies(c, m.name, nil, nil)
	}
	m.position.Store(item.Position)
	result := c.Broker.SetProxies(c, m.name, c.view().interestsOf(m.name), func(batch *store.Batch) {
		batch.Set(store.Cluster, storeKey(cardKey, m.name), store.Builder{}.Bytes(tagStoredCard, item.Data).Int(tagStoredLearnt, known.learnt.Unix()))
	})
	if result.Failed() { // without its data, the card is learnt again when this member rejoins
		m.known.Store(&knownCard{k, nil, known.learnt})
	}
	return failure(result)
}

func sameTopic(x, y *attr.Object) bool { return bytes.Equal(encodeObject(x), encodeObject(y)) }

// forget drops a member's topics, its proxy subscriptions, and what waits for it. It needs c.directory. m may be nil.
func (c *Cluster) forget(m *member) error {
	if m == nil {
		return nil
	}
	members := maps.Clone(*c.members.Load())
	delete(members, m.name)
	c.setMembers(members)
	c.Broker.SetProxies(c, m.name, nil, nil)
	if result := m.sender.abandon(); result.Failed() {
		return failure(result)
	}
	// Last, so that a crash leaves the member to be forgotten again.
	var batch store.Batch
	batch.Delete(store.Cluster, storeKey(cardKey, m.name))
	batch.Delete(store.Cluster, storeKey(sendingKey, m.name))
	return failure(c.Env.Journal.Apply(&batch))
}

// bury tells every member, those that are away too, that one has left for good.
func (c *Cluster) bury(ctx context.Context, name, qmid string, replaces uint64) error {
	position, err := c.link.WriteCard(ctx, name, (&card{qmid: qmid, gone: true}).encode(), replaces)
	if err != nil {
		return err
	}
	c.link.Broadcast((&beat{member: name, position: int64(position), absent: true}).encode())
	return c.link.DeleteMailbox(ctx, name)
}

// Forget removes a member that is not running from the whole cluster. It is given by its name or by its QMID.
func (c *Cluster) Forget(name, qmid string) mq.Result {
	if name == c.Env.Name || qmid == c.qmid {
		return mq.Fail(mq.MQRCCF_PARM_CONFLICT, "a member cannot forget itself; end it, and run the command on another")
	}
	var m *member
	for _, other := range *c.members.Load() {
		if other.name == name || other.known.Load().qmid == qmid {
			m = other
		}
	}
	if m == nil {
		return mq.Fail(mq.MQRC_UNKNOWN_OBJECT_NAME, "the cluster has no such member; DISPLAY CLUSQMGR(*) QMID lists them")
	}
	ctx, cancel := context.WithTimeout(c.lifetime, 2*patience)
	defer cancel()
	item, err := c.link.Card(ctx, m.name)
	running := false
	if err == nil {
		running, err = c.link.Answered(ctx, m.name)
	}
	if running {
		return mq.Failf(mq.MQRC_OBJECT_IN_USE, "member %s is running; end it first", m.name)
	}
	if err == nil {
		err = c.bury(ctx, m.name, m.known.Load().qmid, item.Position)
	}
	if err == nil {
		err = c.lookUp(ctx, m.name)
	}
	if err != nil {
		return mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "the other members cannot be told: %v; try again", err)
	}
	return mq.OK
}
