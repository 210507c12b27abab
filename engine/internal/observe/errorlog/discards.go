package errorlog

import (
	"fmt"

	"github.com/emcue-mq/emcue/internal/mq"
)

// maxDiscardEntries is how many different discards are written in an interval. The rest share one entry.
const maxDiscardEntries = 20

// discard is what the repeats of a discard have in common. It leaves out the cause's text, whose figures change.
type discard struct {
	what, qName string
	reason      int32
}

// Discarded records a message that no queue would take. A repeat costs only a count, since every publication may bring one.
func (l *Log) Discarded(what, qName string, cause mq.Result) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	d := discard{what, qName, cause.Reason}
	if l.discards[d] == nil && len(l.discards) >= maxDiscardEntries {
		d = discard{}
	}
	if seen := l.discards[d]; seen != nil {
		seen.count++
	} else if !l.closed {
		e := d.entry(cause.Why).printable()
		l.discards[d] = l.watch(e.identity(), e)
		l.write(e)
	}
}

func (d discard) entry(why string) entry {
	const counted = "The metric ibmmq_qmgr_discarded_message_count counts every one."
	if d == (discard{}) {
		return entry{
			id: "AMQ8999W", text: "More messages are being discarded than are logged.",
			explanation: "For the rest of this interval they are only counted.", action: []string{"See the entries above for causes. " + counted},
		}
	}
	return entry{
		id: "AMQ8999W", text: fmt.Sprintf("%s for queue %s was discarded, with reason %d.", d.what, quoted(d.qName), d.reason),
		explanation: "The cause: " + why + ".", inserts: []string{d.qName}, numbers: []int{int(d.reason)},
		action: []string{"Correct the cause, so that later messages arrive. " + counted},
	}
}
