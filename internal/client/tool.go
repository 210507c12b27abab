package client

import "sync/atomic"

var isTool atomic.Bool

// MarkAsTool says that this process is one of emcue's own tools, whose connections no injected fault hits.
func MarkAsTool() { isTool.Store(true) }
