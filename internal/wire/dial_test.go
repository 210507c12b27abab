package wire

import (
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
