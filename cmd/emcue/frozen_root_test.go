//go:build root

package main

import (
	"syscall"
	"testing"
)

func TestAnotherUserProbesWithoutBeingRefused(t *testing.T) {
	s := newSharedSite(t, 0o022)
	s.expect(asOtherUser(s.command("chkmqhealthy")), 0)
	s.expect(asOtherUser(s.command("dspmq")), 0, "STATUS(Running)")
	s.expect(s.command("emcue", "why"), 0, "QM1 has refused nothing")

	_, pid := s.qm1().Status()
	s.check(syscall.Kill(pid, syscall.SIGSTOP))
	s.expect(s.command("chkmqhealthy"), 1, "is suspended")
	s.expect(asOtherUser(s.command("chkmqhealthy")), 1, "did not answer within 4s")
}
