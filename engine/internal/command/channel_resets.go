package command

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file is RESET CHANNEL and RESETSEQ. A message channel keeps the number with its sequence numbers.
// A cluster's channel has none, and keeps it in its definition, as every channel of an earlier release did.

func resetChannel(r *request) mq.Result {
	o, result := r.channel(messageChannels)
	if result.Failed() {
		return result
	}
	next := max(1, r.Options["SEQNUM"].Int())
	if !catalog.IsMessageChannel(o.Definition()) {
		return r.storeReset(next)
	}
	return r.resetSequence(o, next)
}

func (r *request) resetSequence(o *catalog.Object, next int32) mq.Result {
	result := r.manager.MCA.Reset(o.Definition(), int64(next))
	if result.Failed() || o.Definition().Int(mq.MQIACH_RESET_REQUESTED) == mq.MQCHRR_RESET_NOT_REQUESTED {
		return result
	}
	return r.storeReset(mq.MQCHRR_RESET_NOT_REQUESTED)
}

// carryOverReset hands on a number that an earlier release stored, before the channel first runs.
func (r *request) carryOverReset(o *catalog.Object) mq.Result {
	if next := o.Definition().Int(mq.MQIACH_RESET_REQUESTED); next != mq.MQCHRR_RESET_NOT_REQUESTED {
		return r.resetSequence(o, next)
	}
	return mq.OK
}

func (r *request) storeReset(next int32) mq.Result {
	return r.manager.Catalog.Update(attr.ClassChannel, r.Name, catalog.Manner{}, func(existing *attr.Object) (*attr.Object, mq.Result) {
		if existing == nil {
			return nil, r.unknown()
		}
		return existing.With(attr.Int(mq.MQIACH_RESET_REQUESTED, next)), mq.OK
	})
}

// withResets gives channels the RESETSEQ that their partners have yet to be told.
func (r *request) withResets(channels []*attr.Object) []*attr.Object {
	for i, channel := range channels {
		if !catalog.IsMessageChannel(channel) {
			continue
		}
		for _, saved := range r.manager.MCA.Saved(channel.Name()) {
			if saved.ResetSequence != 0 {
				channels[i] = channel.With(count(mq.MQIACH_RESET_REQUESTED, saved.ResetSequence))
			}
		}
	}
	return channels
}
