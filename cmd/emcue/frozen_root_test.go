//go:build root

package main

import (
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestAnotherUserProbesWithoutBeingRefused(t *testing.T) {
	s := newSharedSite(t, 0o022)
	testkit.Run(s, asOtherUser(s.command("chkmqhealthy")), 0)
	testkit.Run(s, asOtherUser(s.command("dspmq")), 0, "STATUS(Running)")
	testkit.Run(s, s.command("emcue", "why"), 0, "QM1 has refused nothing")

	_, pid := s.qm1().Status()
	s.check(syscall.Kill(pid, syscall.SIGSTOP))
	testkit.Run(s, s.command("chkmqhealthy"), 1, "is suspended")
	testkit.Run(s, asOtherUser(s.command("chkmqhealthy")), 1, "did not answer within 4s")
}
