package main

// #include "wait.h"
import "C"

import (
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
)

// parker is a futex for a call, and parks a goroutine of the library's without its thread.
type parker struct {
	state uint32
	// inGo is made before state first becomes parkedInGo.
	inGo link.Parker
}

const (
	idle = iota
	sleeping
	parkedInGo
	unparked
)

func (p *parker) Park(deadline time.Time) bool {
	limit := time.Duration(-1)
	if !deadline.IsZero() {
		limit = max(0, time.Until(deadline))
	}
	if atomic.CompareAndSwapUint32(&p.state, idle, sleeping) && !bool(C.emcue_sleep((*C.uint32_t)(&p.state), sleeping, C.int64_t(limit))) {
		p.parkInGo(deadline)
	}
	atomic.StoreUint32(&p.state, idle)
	return true
}

func (p *parker) parkInGo(deadline time.Time) {
	if p.inGo == nil {
		p.inGo = link.NewParker()
	}
	if atomic.CompareAndSwapUint32(&p.state, sleeping, parkedInGo) {
		p.inGo.Park(deadline)
	}
}

func (p *parker) Unpark() {
	switch atomic.SwapUint32(&p.state, unparked) {
	case sleeping:
		C.emcue_wake((*C.uint32_t)(&p.state))
	case parkedInGo:
		p.inGo.Unpark()
	}
}
