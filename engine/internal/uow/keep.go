package uow

import (
	"cmp"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// These writes are made while no program is connected. Nothing is drained meanwhile, so they may go as far as the store's floor.

// SaveAtShutdown stores messages that have been taken from their queues, at an orderly stop. Of each queue it keeps the first,
// as far as there is room. It counts the others by their queues, and gives the reason.
func (j *Journal) SaveAtShutdown(entries []*queue.Entry) (lost map[*queue.Queue]int, refusal mq.Result) {
	lost = map[*queue.Queue]int{}
	// All the space is charged first, since the store takes more for a while as it writes.
	var fitting []*queue.Entry
	var charged grant
	shared := map[*message.Body]bool{}
	for _, e := range entries {
		if lost[e.Queue()] > 0 {
			lost[e.Queue()]++
			continue
		}
		g, err := j.ledger.ask(messageCost(e.Message, !shared[e.Body]), func() purpose { return forRewrite })
		if err != nil {
			lost[e.Queue()], refusal = 1, mq.Fail(mq.MQRC_Q_SPACE_NOT_AVAILABLE, err.Error())
			continue
		}
		if fitting, charged.bytes = append(fitting, e), charged.bytes+g.bytes; !e.OwnsBody() {
			shared[e.Body] = true
		}
	}
	defer j.ledger.end(charged, true)
	written, result := j.writeInParts(fitting, charged.bytes)
	for _, e := range fitting[written:] {
		lost[e.Queue()]++
	}
	return lost, cmp.Or(result, refusal)
}

// writeInParts stops at the first part that fails, since a store that cannot be measured may refuse one.
func (j *Journal) writeInParts(entries []*queue.Entry, charged int64) (written int, result mq.Result) {
	const partBytes = 4 << 20
	for written < len(entries) {
		var batch store.Batch
		end := written
		for bytes := int64(0); end < len(entries) && bytes < partBytes; end++ {
			j.addMessage(&batch, entries[end])
			bytes += messageCost(entries[end].Message, true) / diskCopies
		}
		if result = j.write(&batch, charged, forRewrite, mq.MQRC_Q_SPACE_NOT_AVAILABLE); result.Failed() {
			for _, e := range entries[written:end] {
				j.forgetRecord(e)
			}
			break
		}
		written = end
	}
	return written, result
}

// Restore writes part of a backup. It waits a little for room, which a compaction may be about to give back.
func (j *Journal) Restore(batch *store.Batch) mq.Result {
	const patience, pause = 3 * time.Second, 50 * time.Millisecond
	result := j.Rewrite(batch)
	for began := time.Now(); Refused(result) && time.Since(began) < patience; result = j.Rewrite(batch) {
		time.Sleep(pause)
	}
	return result
}
