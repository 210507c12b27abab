package hierarchy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

// This file acts on the notes that are not publications. Each can be acted on twice, so it leaves its queue afterwards.

// answer returns the reply to a note, if there is one. It fails only if the store refuses a change.
func (h *Hierarchy) answer(n *note) (reply *note, result mq.Result) {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.relations[n.from]
	switch {
	case n.kind == kindCard && n.from.role == child:
		return h.cardFromChild(r, n)
	case n.kind == kindCard:
		return h.cardFromParent(r, n)
	case n.kind == kindLeave && r != nil:
		return acknowledgement(n), h.forget(r)
	case n.kind == kindLeave:
		return acknowledgement(n), mq.OK
	case r == nil || r.state >= refused:
	case n.kind == kindAcknowledgement:
		result = h.acknowledged(r, n.number)
	case n.answers == r.ours && r.state != stopping:
		result = h.refuse(r, n.why)
	}
	return nil, result
}

func acknowledgement(n *note) *note { return &note{kind: kindAcknowledgement, number: n.number} }

func (h *Hierarchy) acknowledged(r *relation, number int64) mq.Result {
	r.acknowledge(number)
	h.Changed()
	switch {
	case number != r.number:
	case r.state == stopping:
		return h.forget(r)
	case r.role == child && r.state == starting && r.theirs != 0:
		s := r.stored
		s.state = active
		return h.save(r, s)
	}
	return mq.OK
}

// refuse gives up a parent.
func (h *Hierarchy) refuse(r *relation, why string) mq.Result {
	h.Log.HierarchyRefused(h.Env.Name, r.name, why)
	return h.save(r, stored{state: refused, ours: r.ours, why: why})
}

const whyCancelled = "RESET QMGR on the parent has removed this child"

func (h *Hierarchy) cardFromChild(r *relation, n *note) (*note, mq.Result) {
	if r != nil && r.theirs == n.epoch && r.state != cancelled {
		return acknowledgement(n), h.learn(r, r.stored, n)
	}
	why := h.objectionToChild(n.from.name)
	if r != nil && r.theirs == n.epoch {
		why = whyCancelled
	}
	if r != nil && r.theirs != n.epoch { // with its proxies, so that it is sent the retained publications again
		if result := h.forget(r); result.Failed() {
			return nil, result
		}
	}
	if why != "" {
		h.Log.HierarchyRefused(n.from.name, h.Env.Name, why)
		return &note{kind: kindRefusal, answers: n.epoch, why: why}, mq.OK
	}
	r = &relation{relative: n.from, telling: telling{due: true}}
	return acknowledgement(n), h.learn(r, stored{state: starting, ours: h.next()}, n)
}

// objectionToChild returns why a queue manager may not join this one, or "".
func (h *Hierarchy) objectionToChild(name string) string {
	line := append([]string{h.Env.Name}, h.ancestors()...)
	if r := h.currentParent(); r != nil && r.state < active {
		line = append(line, r.name)
	}
	if why := objection(name, line); why != "" {
		return why
	}
	children := 0
	for _, r := range h.relations {
		if r.role == child && r.state != cancelled && r.name != name {
			children++
		}
	}
	if children >= maxChildren {
		return fmt.Sprintf("%s has %d children, which is the limit; choose one of them as the parent", h.Env.Name, maxChildren)
	}
	return ""
}

// objection returns why a queue manager cannot stand below a line of others, or "". The line starts with its parent.
func objection(name string, line []string) string {
	if at := slices.Index(line, name); at >= 0 {
		return fmt.Sprintf("that would make the loop %s -> %s; choose a parent that is not below it", name, strings.Join(line[:at+1], " -> "))
	}
	if len(line) >= maxLevels {
		return fmt.Sprintf("a hierarchy has at most %d levels; choose a parent nearer the root", maxLevels)
	}
	return ""
}

func (h *Hierarchy) cardFromParent(r *relation, n *note) (*note, mq.Result) {
	switch {
	case r == nil || r.state == refused:
		return &note{kind: kindLeave}, mq.OK
	case r.state == stopping:
		return nil, mq.OK
	case n.answers != r.ours: // the parent has not had this queue manager's card, or has lost it
		r.due = true
		h.Changed()
		return acknowledgement(n), mq.OK
	}
	// The parent could not know of a loop that was closed above it, or in several places at once.
	if why := objection(h.Env.Name, append([]string{r.name}, n.ancestors...)); why != "" {
		return &note{kind: kindLeave}, h.refuse(r, why)
	}
	if former := h.relations[relative{child, r.name}]; former != nil {
		if result := h.forget(former); result.Failed() {
			return nil, result
		}
	}
	if r.theirs != 0 && r.theirs != n.epoch { // it has started afresh, and needs the retained publications again
		if result := h.save(r, stored{state: starting, ours: r.ours}); result.Failed() {
			return nil, result
		}
	}
	return acknowledgement(n), h.learn(r, stored{state: active, ours: r.ours}, n)
}

// aboutProxyBytes is roughly what a proxy subscription takes in memory.
const aboutProxyBytes = 2000

// learn stores s with what a card says.
func (h *Hierarchy) learn(r *relation, s stored, card *note) mq.Result {
	s.theirs, s.ancestors, s.interests = card.epoch, card.ancestors, card.interests
	if growth := len(s.interests) - len(r.interests); growth > 0 && !h.Env.Memory().RoomToFix(int64(growth)*aboutProxyBytes) {
		s.interests = everything
	}
	if card.wantsCard {
		r.due = true
		h.Changed()
	}
	if s.state == r.state && s.theirs == r.theirs && slices.Equal(s.ancestors, r.ancestors) && slices.Equal(s.interests, r.interests) {
		return mq.OK
	}
	return h.save(r, s)
}

// admit says whether to take a publication from a queue manager, and what to tell it.
// One that says it is a child could join anyway, so its publication is kept, and it is asked for its card.
func (h *Hierarchy) admit(from relative) (reply *note, refusal mq.Result) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch r := h.relations[from]; {
	case r != nil && r.state < refused:
		return nil, mq.OK
	case from.role == parent:
		return &note{kind: kindLeave}, unknown(parent, from.name)
	case r != nil:
		return &note{kind: kindRefusal, answers: r.theirs, why: whyCancelled}, unknown(child, from.name)
	case h.objectionToChild(from.name) != "":
		return nil, unknown(child, from.name)
	}
	h.save(&relation{relative: from, telling: telling{due: true}}, stored{state: starting, ours: h.next()}) // or at its next publication
	return nil, mq.OK
}
