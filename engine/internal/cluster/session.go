package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/cluster/link"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// These count beats.
const (
	// silentBeats is how long a member may go unheard and still count as running.
	silentBeats = 5
	// awaitedBeats is how long a member that has not been heard yet is taken to be there.
	awaitedBeats = 2
	// ownCardBeats and directoryBeats are how often cards are read although no beat has said that they changed.
	ownCardBeats   = 3
	directoryBeats = 30
)

// nameTaken says that another queue manager is the member of this name.
type nameTaken struct {
	text string
	// byAnother is false for another instance of this queue manager, which may be about to end.
	byAnother bool
}

func (e *nameTaken) Error() string { return e.text }

// live joins, serves until something fails, and joins again. first is told how the first attempt went.
func (c *Cluster) live(ctx context.Context, first chan<- error) {
	for reported, pause := "", c.retryPause(); ; pause = min(2*pause, c.link.Beat()) {
		err := c.join(ctx)
		if err == nil {
			c.awaitMembers()
			c.joined.Store(true)
			if !link.InProcess(c.backend) {
				c.Log.ClusterJoined(c.link.Address())
			}
			c.wakeSenders()
		}
		if first != nil {
			first <- err
			first = nil
		}
		if err == nil {
			err, reported, pause = c.serve(ctx), "", c.retryPause()
		}
		if ctx.Err() != nil {
			return
		}
		c.joined.Store(false)
		if err.Error() != reported {
			reported = err.Error()
			c.Log.ClusterTrouble(err)
		}
		if !rest(ctx, pause) {
			return
		}
	}
}

func (c *Cluster) join(ctx context.Context) error {
	if err := c.warn(c.link.OpenDirectory(ctx)); err != nil {
		return err
	}
	own, err := c.readDirectory(ctx)
	if err == nil {
		err = c.claimName(ctx, own)
	}
	if err == nil {
		err = c.warn(c.link.OpenMailbox(ctx))
	}
	if err != nil {
		return err
	}
	c.directory.Lock()
	c.announced = own.Data
	c.position.Store(own.Position)
	if former, err := decodeCard(own.Data); err == nil {
		c.former = former
	}
	c.directory.Unlock()
	return c.announce(ctx)
}

// warn logs each warning once.
func (c *Cluster) warn(warnings []link.Warning, err error) error {
	for _, w := range warnings {
		if !c.warned[w] {
			c.warned[w] = true
			c.Log.ClusterWarning(w.Text, w.Action)
		}
	}
	return err
}

// claimName checks that nobody else uses this member's name. Of two that pass at once, only one can then write the card.
func (c *Cluster) claimName(ctx context.Context, own link.Item) error {
	name := c.Env.Name
	holder, err := decodeCard(own.Data)
	if err != nil || holder.gone || holder.run == c.run {
		return c.link.Answer(true)
	}
	if err := c.link.Answer(false); err != nil {
		return err
	}
	switch running, err := c.link.Answered(ctx, name); {
	case err != nil:
		return err
	case running:
		return &nameTaken{fmt.Sprintf("another queue manager named %s, with QMID %s, is running in the cluster; end it, or give this one another name",
			name, holder.qmid), holder.qmid != c.qmid}
	case holder.durable && !c.Env.Journal.Durable():
		return &nameTaken{fmt.Sprintf("the cluster has a durable member named %s, whose messages a throwaway one must not take; give this one another name, "+
			"or on another member run RESET CLUSTER(*) ACTION(FORCEREMOVE) QMNAME('%[1]s')", name), true}
	case holder.durable && holder.qmid != c.qmid:
		c.Log.ClusterWarning(fmt.Sprintf("The queue manager replaces an earlier member named %s, with QMID %q, and gets the messages that waited for that one.", name, holder.qmid),
			"None, if it was created again on purpose.")
	}
	return c.link.Answer(true)
}

// serve returns why the member must join again.
func (c *Cluster) serve(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	for _, job := range []func(context.Context) error{c.receiver.run, c.keepAnnouncing, c.keepBeating} {
		running.Go(panics.GuardEngine(func() { fail(job(ctx)) }))
	}
	fail(c.listen(ctx))
	running.Wait()
	return context.Cause(ctx)
}

func (c *Cluster) keepAnnouncing(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-c.changed:
		}
		c.wakeSenders() // the transmission queue may have been enabled
		began := time.Now()
		if err := c.announce(ctx); err != nil {
			return err
		}
		// Changes that come thick and fast share a card, and leave the broker alone half of the time.
		rest(ctx, min(time.Since(began), c.link.Beat()))
	}
}

// announce writes this member's card, if it has changed.
func (c *Cluster) announce(ctx context.Context) error {
	c.directory.Lock()
	defer c.directory.Unlock()
	c.followOwnClusters()
	data := c.encodeOwnCard()
	if bytes.Equal(data, c.announced) {
		return nil
	}
	position, err := c.link.WriteCard(ctx, c.Env.Name, data, c.position.Load())
	if err != nil {
		return err
	}
	c.announced = data
	c.position.Store(position)
	c.link.Broadcast(c.ownBeat().encode())
	return nil
}

func (c *Cluster) sayFarewell() {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var err error
	if c.Env.Journal.Durable() {
		err = c.announceLast(ctx)
		last := c.ownBeat()
		last.absent = true
		c.link.Broadcast(last.encode())
	} else if err = c.findOwnCard(ctx); err == nil {
		err = c.bury(ctx, c.Env.Name, c.qmid, c.position.Load())
	}
	if err != nil {
		c.Log.ClusterTrouble(fmt.Errorf("the other members were not told that this one has ended: %w", err))
	}
}

func (c *Cluster) announceLast(ctx context.Context) error {
	if err := c.findOwnCard(ctx); err != nil {
		return err
	}
	return c.announce(ctx)
}

var errCardChanged = errors.New("this member's card in the directory has been lost or replaced")

// findOwnCard fails unless the card in this member's name is of this run. A write that was cut short may have left one that it does not know.
func (c *Cluster) findOwnCard(ctx context.Context) error {
	c.directory.Lock()
	defer c.directory.Unlock()
	own, err := c.link.Card(ctx, c.Env.Name)
	if err != nil {
		return err
	}
	if k, err := decodeCard(own.Data); err != nil || k.run != c.run {
		return errCardChanged
	}
	c.announced = own.Data
	c.position.Store(own.Position)
	return nil
}

// beat says that a member is running, which card is its latest, and how far it has got with each sender.
type beat struct {
	member        string
	run, position int64
	// absent is set on a member's last beat, and on one that another sends for it.
	absent  bool
	expects map[string]int64
}

const (
	tagBeatMember store.Tag = iota + 1
	tagBeatRun
	tagBeatPosition
	tagBeatAbsent
	tagBeatSender // repeated, each before its tagBeatExpected
	tagBeatExpected
)

func (c *Cluster) ownBeat() *beat {
	return &beat{member: c.Env.Name, run: c.run, position: int64(c.position.Load()), expects: c.receiver.expectations()}
}

func (t *beat) encode() []byte {
	b := envelope(128).Text(tagBeatMember, t.member).Int(tagBeatRun, t.run).Int(tagBeatPosition, t.position).Int(tagBeatAbsent, transfer.OneIf(t.absent))
	for sender, expected := range t.expects {
		b = b.Text(tagBeatSender, sender).Int(tagBeatExpected, expected)
	}
	return b
}

func decodeBeat(data []byte) (*beat, error) {
	t, sender := &beat{expects: map[string]int64{}}, ""
	err := fields{
		tagBeatMember: &t.member, tagBeatRun: &t.run, tagBeatPosition: &t.position, tagBeatAbsent: &t.absent, tagBeatSender: &sender,
		tagBeatExpected: func(f store.Field) error { t.expects[sender] = f.Int(); return nil },
	}.open(data)
	if err == nil && !mq.ValidName(t.member) {
		err = errors.New("it names no member")
	}
	return t, err
}

func (c *Cluster) keepBeating(ctx context.Context) error {
	ticker := time.NewTicker(c.link.Beat())
	defer ticker.Stop()
	for {
		c.link.Broadcast(c.ownBeat().encode())
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		case <-c.beatNow:
		}
	}
}

func (c *Cluster) listen(ctx context.Context) (err error) {
	ticker := time.NewTicker(c.link.Beat())
	defer ticker.Stop()
	for beats := 0; err == nil; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case data := <-c.link.Heard():
			err = c.hear(ctx, data)
		case <-ticker.C:
			beats++
			if beats%ownCardBeats == 0 {
				err = c.findOwnCard(ctx)
			}
			if beats%directoryBeats == 0 && err == nil {
				c.Changed() // subscriptions expire without a word
				_, err = c.readDirectory(ctx)
			}
		}
	}
	return err
}

func (c *Cluster) hear(ctx context.Context, data []byte) error {
	t, err := decodeBeat(data)
	switch {
	case err != nil:
		c.Log.ClusterMalformed("", fmt.Errorf("a heartbeat: %w", err))
		return nil
	case t.member == c.Env.Name && t.run == c.run:
		return nil
	case t.member == c.Env.Name:
		return c.findOwnCard(ctx)
	}
	if m := c.member(t.member); m == nil || m.position.Load() != uint64(t.position) {
		if err := c.lookUp(ctx, t.member); err != nil {
			return err
		}
	}
	switch m := c.member(t.member); {
	case m == nil:
	case t.absent:
		m.heard.Store(0)
		m.awaitedUntil.Store(0)
		m.sender.conn.Unpark()
	default:
		if restarted := m.run.Swap(t.run) != t.run; restarted || !c.Running(m.name) { // so that it need not wait to see this one running
			c.beatNow.raise()
		}
		m.heard.Store(time.Now().UnixNano())
		m.sender.hearExpected(t.expects[c.Env.Name])
	}
	return nil
}
