package admission

import (
	"slices"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/internal/admin/report"
)

const (
	// MaxRecent is how many different refusals are remembered.
	MaxRecent = 100

	// In each reportInterval, the log and the event queues get so many refusals from one address, and so many in all.
	reportInterval                    = 30 * time.Second
	maxReportsPerAddress, maxReported = 100, 1000
)

// recent is the latest refusals, and how many have been reported.
type recent struct {
	mu       sync.Mutex
	refusals []report.Admission // the newest first

	since     time.Time
	reported  int
	byAddress map[string]int
}

// record remembers and reports a hearing's warnings and its refusal, if any.
func (p *Policy) record(h *hearing) {
	outcomes := h.warnings
	if !h.Allowed {
		outcomes = append(outcomes, h.Admission)
	}
	for _, a := range outcomes {
		a.Time, a.Count = p.env.Now(), 1
		p.recent.add(a)
		p.OnRefusal(&a, !p.recent.mayReport(&a))
	}
}

func (r *recent) mayReport(a *report.Admission) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byAddress == nil || a.Time.Sub(r.since) >= reportInterval {
		r.since, r.reported, r.byAddress = a.Time, 0, map[string]int{}
	}
	if r.reported == maxReported || r.byAddress[a.Address] == maxReportsPerAddress {
		return false
	}
	r.reported++
	r.byAddress[a.Address]++
	return true
}

func (r *recent) add(a report.Admission) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.refusals = slices.DeleteFunc(r.refusals, func(old report.Admission) bool {
		count := old.Count
		old.Time, old.Count, old.Fix = a.Time, a.Count, a.Fix
		if old != a {
			return false
		}
		a.Count += count
		return true
	})
	r.refusals = slices.Insert(r.refusals, 0, a)
	if len(r.refusals) <= MaxRecent {
		return
	}
	// The address with the most gives up its oldest, so that one peer's flood hides nobody else's.
	counts, most, at := map[string]int{}, 0, 0
	for i := range r.refusals {
		address := r.refusals[i].Address
		counts[address]++
		if counts[address] >= most {
			most, at = counts[address], i
		}
	}
	r.refusals = slices.Delete(r.refusals, at, at+1)
}

// Recent returns the latest refusals and warnings, newest first, as they were explained at the time.
func (p *Policy) Recent() []report.Admission {
	p.recent.mu.Lock()
	defer p.recent.mu.Unlock()
	return slices.Clone(p.recent.refusals)
}
