package queue

import (
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/internal/mq"
)

// A selector on JMSCorrelationID can use the index of CorrelIds only while no message has the two apart, and that is in
// the messages' headers. So a survey looks for such a message before each pass. The queue remembers what its
// surveys have refused, as a reader does, so each message is tested once however many handles come and go.

// survey notes in the request's search whether its next pass may use that index. It may unlock the queue, but not after it has decided.
func (q *Queue) survey(request *Request) mq.Result {
	// The surveyor cannot see a message that the request's own reader has locked.
	if request.Match.Selector.Key().CorrelID == (mq.ID{}) || len(request.reader.locked) > 0 || request.Options&UnderCursorOptions != 0 {
		return mq.OK
	}
	if q.surveyor == nil {
		q.surveyor = &Reader{queue: q}
	}
	q.surveyor.searching = true
	defer func() { q.surveyor.searching = false }()
	survey := &Request{Match: Match{Selector: selector.Miscorrelated}, Waker: request.Waker, Deadline: request.Deadline, reader: q.surveyor}
	own, s := &request.search, &survey.search
	s.horizon = own.horizon
	for {
		s.beginPass()
		if found := q.findIn(&q.available, survey, 0); s.concluded() {
			own.correlated, own.horizon = found == nil, s.horizon
			return mq.OK
		}
		q.stopPaging(own)
		if result := q.judge(survey); result.Failed() {
			return result
		}
	}
}

// lookup returns identifiers that every message for the request has, among the entries of a set.
func (q *Queue) lookup(in *set, request *Request) *mq.Match {
	key := request.Match.Selector.Key()
	if !request.search.correlated || in != &q.available {
		key.CorrelID = mq.ID{}
	}
	if key == (selector.Key{}) {
		return &request.Match.Match
	}
	return &mq.Match{MsgID: key.MsgID, CorrelID: key.CorrelID}
}
