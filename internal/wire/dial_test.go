package wire

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/mq"
)

func TestAFolderThatCannotBeEnteredGives2035(t *testing.T) {
	closed := filepath.Join(t.TempDir(), "closed")
	if err := os.Mkdir(closed, 0); err != nil {
		t.Fatal(err)
	}
	results := make(chan mq.Result)
	go func() {
		// Root enters any folder, so one thread gives that up. It stays locked, and so ends with the goroutine.
		runtime.LockOSThread()
		var none [2]unix.CapUserData
		if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
			t.Error(err)
		}
		_, result := Dial(GoHost{}, filepath.Join(closed, "socket"), "QM1", new(ConnectCall))
		results <- result
	}()
	if result := <-results; result.Reason != mq.MQRC_NOT_AUTHORIZED {
		t.Errorf("got %v", result)
	}
}

// fullTable is a listener whose process has run out of descriptors, for a while.
type fullTable struct {
	net.Listener
	failures int
}

func (l *fullTable) Accept() (net.Conn, error) {
	if l.failures--; l.failures >= 0 {
		return nil, syscall.EMFILE
	}
	return l.Listener.Accept()
}

func TestTheServerOutlastsALackOfDescriptors(t *testing.T) {
	path := filepath.Join(t.TempDir(), "socket")
	listener, err := bind(path)
	if err != nil {
		t.Fatal(err)
	}
	server := (&Server{listener: &fullTable{listener, 2}, patience: patience{time.Minute, time.Minute}, file: noteSocketFile(path), engine: checkingLink{t}}).start()
	link, result := Dial(GoHost{}, path, "QM1", new(ConnectCall))
	if result == mq.OK {
		result = link.Disconnect()
	}
	if err := server.Close(); err != nil || result != mq.OK {
		t.Errorf("got %v and %v", result, err)
	}
}

// starvedHost is a C program whose malloc fails.
type starvedHost struct{ GoHost }

func (starvedHost) Socket(fd int) (io.ReadWriteCloser, error) {
	return nil, errors.Join(syscall.ENOMEM, unix.Close(fd))
}

func TestAConnectWithNoMemoryGives2071(t *testing.T) {
	listen := func(network, address string) string {
		listener, err := net.Listen(network, address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = listener.Close() })
		return listener.Addr().String()
	}
	_, local := Dial(starvedHost{}, listen("unix", filepath.Join(t.TempDir(), "s")), "QM1", new(ConnectCall))
	_, remote := dialTCP(t.Context(), starvedHost{}, Endpoint{Address: listen("tcp", "127.0.0.1:0")}, new(ConnectCall), time.NewTimer(time.Minute))
	if local.Reason != mq.MQRC_STORAGE_NOT_AVAILABLE || remote.Reason != mq.MQRC_STORAGE_NOT_AVAILABLE {
		t.Errorf("a local connect gave %v, and one over TCP %v", local, remote)
	}
}
