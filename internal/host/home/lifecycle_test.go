package home

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func lockedQMgr(t *testing.T) (Root, QMgr, *Lock) {
	t.Helper()
	root := Root(t.TempDir())
	q, err := root.QMgr("QM1")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []bool{true, false} {
		if created, err := q.Create(); created != want || err != nil {
			t.Fatalf("Create gave %v, %v; want %v", created, err, want)
		}
	}
	lock, err := q.Lock()
	if err != nil {
		t.Fatal(err)
	}
	return root, q, lock
}

func TestDeleteWaitsItsTurn(t *testing.T) {
	root, q, lock := lockedQMgr(t)
	if err := root.SetDefault(q.Name); err != nil {
		t.Fatal(err)
	}
	if err := root.Delete(q); !errors.Is(err, ErrInUse) || !q.Exists() || q.AwaitEnd(0, 0) {
		t.Fatalf("deleting a held queue manager gave %v", err)
	}
	if err := errors.Join(lock.Release(), root.Delete(q)); err != nil || q.Exists() || root.Default() != "" {
		t.Fatalf("got %v; exists %v, default %q", err, q.Exists(), root.Default())
	}
}

func TestKillSparesAProcessThatDoesNotHoldTheLock(t *testing.T) {
	_, q, lock := lockedQMgr(t)
	bystander := exec.Command("cat")
	input, err := bystander.StdinPipe()
	if err = errors.Join(err, bystander.Start()); err != nil {
		t.Fatal(err)
	}
	if !hasOpen(os.Getpid(), q.lockFile()) {
		t.Error("the true holder was not recognised")
	}
	if err := errors.Join(signalIfHolder(bystander.Process.Pid, q.lockFile(), syscall.SIGKILL), input.Close(), bystander.Wait(), lock.Release()); err != nil {
		t.Error(err)
	}
}
