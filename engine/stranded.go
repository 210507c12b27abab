package engine

import (
	"github.com/emcue-mq/emcue/engine/internal/channel/stranded"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
)

// Stranded gives the channels of some queue managers a moment to empty their transmission queues, for as long as messages
// keep moving and at most 10 s. It returns a sentence for each queue that still has messages, which says why and what to do.
func Stranded(qmgrs ...*QueueManager) (findings []string) {
	var managers []*qmgr.Manager
	for _, q := range qmgrs {
		managers = append(managers, q.manager)
	}
	for _, queue := range stranded.Drain(managers) {
		findings = append(findings, queue.String())
	}
	return findings
}
