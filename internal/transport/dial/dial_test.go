package dial

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/link/linktest"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/testkit"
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
		_, result := Local(GoHost{}, filepath.Join(closed, "socket"), "QM1", new(link.ConnectCall))
		results <- result
	}()
	if result := <-results; result.Reason != mq.MQRC_NOT_AUTHORIZED {
		t.Errorf("got %v", result)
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
	_, local := Local(starvedHost{}, listen("unix", filepath.Join(t.TempDir(), "s")), "QM1", new(link.ConnectCall))
	_, remote := dialTCP(t.Context(), starvedHost{}, Endpoint{Address: listen("tcp", "127.0.0.1:0")}, new(link.ConnectCall), time.NewTimer(time.Minute))
	if local.Reason != mq.MQRC_STORAGE_NOT_AVAILABLE || remote.Reason != mq.MQRC_STORAGE_NOT_AVAILABLE {
		t.Errorf("a local connect gave %v, and one over TCP %v", local, remote)
	}
}

func TestDialGivesUpOnASilentServer(t *testing.T) {
	path := filepath.Join(t.TempDir(), "socket")
	listener, err := net.Listen("unix", path)
	testkit.Must(t, err)
	_, result := localWithin(10*time.Millisecond, GoHost{}, path, "QM1", new(link.ConnectCall))
	if result.Reason != mq.MQRC_Q_MGR_NOT_AVAILABLE || !strings.Contains(result.Why, "did not answer") {
		t.Errorf("got %v", result)
	}
	testkit.Must(t, listener.Close())
}

func FuzzTheClientsDecoder(f *testing.F) {
	for _, reply := range linktest.Frames(f, "reply") {
		f.Add(reply[protocol.HeaderLength:])
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, call := range []func(link.Link) mq.Result{
			func(l link.Link) mq.Result {
				return l.Get(t.Context(), &link.GetCall{MD: mq.DefaultMD(), GMO: mq.DefaultGMO()})
			},
			func(l link.Link) mq.Result { return l.Put(&link.PutCall{MD: mq.DefaultMD(), PMO: mq.DefaultPMO()}) },
			func(l link.Link) mq.Result { return l.Subscribe(new(link.SubscribeCall)) },
			func(l link.Link) mq.Result { return l.Inquire(new(link.AttributesCall)) },
		} {
			link := &Link{carrier: recordedReply(payload)}
			if result := call(link); link.ended.Load() != nil && result.Reason != mq.MQRC_CONNECTION_BROKEN {
				t.Errorf("a malformed reply gave %v", result)
			}
		}
	})
}
