package hierarchy

import (
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file changes relations, in the store and then in memory. A record's key is the relative's role, as one byte, and its name.

// stored is the part of a relation that outlasts a restart.
type stored struct {
	state state
	// ours and theirs are the epochs of the two ends. An end takes a new one whenever it starts afresh. theirs is 0 until a card has come.
	ours, theirs int64
	// ancestors are a parent's own, and interests are what the relative wants.
	ancestors []string
	interests []pubsub.Interest
	// why explains a refusal.
	why string
}

func (r relative) key() []byte { return append([]byte{byte(r.role)}, r.name...) }

// The fields of a record.
const (
	tagState store.Tag = iota + 1
	// tagCard has the epochs, ancestors, interests and why, as a note from this queue manager.
	tagCard
)

func (h *Hierarchy) encode(r relative, s *stored) []byte {
	n := note{kind: kindCard, from: relative{r.role.opposite(), h.Env.Name}, epoch: s.ours, answers: s.theirs, ancestors: s.ancestors, interests: s.interests, why: s.why}
	return store.Builder{}.Int(tagState, int64(s.state)).Bytes(tagCard, n.encode())
}

// decode also returns the name of the queue manager that wrote the record.
func decode(key, value []byte) (r *relation, writer string, err error) {
	card, err := store.FindField(value, tagCard)
	if err != nil {
		return nil, "", err
	}
	n, err := decodeNote(card)
	if err != nil || len(key) < 2 || role(key[0]) != n.from.role.opposite() {
		return nil, "", fmt.Errorf("%w: the record of the relative %q cannot be read", store.ErrDamaged, key)
	}
	reached, _ := store.FindField(value, tagState)
	return &relation{
		relative: relative{role(key[0]), string(key[1:])},
		stored:   stored{state(reached.Int()), n.epoch, n.answers, n.ancestors, n.interests, n.why},
	}, n.from.name, nil
}

// Load reads the relations, after the broker has been loaded, so that no publication can miss a relative.
func (h *Hierarchy) Load() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	var others store.Batch
	if err := h.Env.Journal.Recover().Load(store.Relatives, func(key, value []byte) error {
		r, writer, err := decode(key, value)
		switch {
		case err != nil:
			return err
		case writer != h.Env.Name: // a restore under another name must not take the original's place
			others.Delete(store.Relatives, r.key())
		default:
			r.refresh()
			h.relations[r.relative] = r
			h.last = max(h.last, r.ours)
		}
		return nil
	}); err != nil {
		return err
	}
	for _, r := range h.relations {
		if len(r.interests) > 0 {
			h.Broker.SetProxies(h, r.name, r.interests, nil)
		}
	}
	// Neither can fail but for want of room, and each is then done at the next start.
	h.Env.Journal.Apply(&others)
	h.followParent()
	h.noteRelations()
	return nil
}

// noteRelations follows a change to any relation. It needs mu.
func (h *Hierarchy) noteRelations() {
	h.related.Store(len(h.relations) > 0)
	h.Changed()
}

// save gives a relation, which may be new, another stored part, and the proxy subscriptions that go with it. It needs mu.
func (h *Hierarchy) save(r *relation, s stored) mq.Result {
	result := h.commit(r, s.interests, func(batch *store.Batch) { batch.Set(store.Relatives, r.key(), h.encode(r.relative, &s)) })
	if result.Failed() {
		return result
	}
	h.logChange(r, s.state)
	r.stored, h.relations[r.relative] = s, r
	h.noteRelations()
	return mq.OK
}

// forget ends a relation, and tells nobody. It needs mu.
func (h *Hierarchy) forget(r *relation) mq.Result {
	if result := h.commit(r, nil, func(batch *store.Batch) { batch.Delete(store.Relatives, r.key()) }); result.Failed() {
		return result
	}
	h.logChange(r, cancelled)
	delete(h.relations, r.relative)
	h.noteRelations()
	return mq.OK
}

func (h *Hierarchy) commit(r *relation, interests []pubsub.Interest, write func(*store.Batch)) mq.Result {
	if len(interests)+len(r.interests) == 0 { // any proxies of that name are the other role's
		var batch store.Batch
		write(&batch)
		return h.Env.Journal.Apply(&batch)
	}
	defer h.OnProxies()
	return h.Broker.SetProxies(h, r.name, interests, write)
}

func (h *Hierarchy) logChange(r *relation, to state) {
	switch {
	case to == r.state:
	case to == active:
		h.Log.HierarchyConnected(r.role.String(), r.name)
	case r.state == active:
		h.Log.HierarchyDisconnected(r.role.String(), r.name)
	}
}
