package serve

import (
	"errors"
	"io"
	"net"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

func TestTheSpareDescriptorHangsUpOnAWaitingClient(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	ended := make(chan error, 1)
	go func() {
		err := client.SetReadDeadline(time.Now().Add(time.Minute))
		if err == nil {
			_, err = client.Read(make([]byte, 1))
		}
		ended <- err
	}()
	var spare spareDescriptor
	spare.take()
	defer spare.release()
	for len(ended) == 0 {
		spare.turnAway(listener)
	}
	if err := <-ended; !errors.Is(err, io.EOF) || spare.file == nil {
		t.Errorf("the client read %v, and the spare is %v", err, spare.file)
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
	server := (&Server{listener: &fullTable{listener, 2}, timeouts: timeouts{time.Minute, time.Minute}, file: noteSocketFile(path), engine: checkingLink{t}}).start()
	conn, result := dial.Local(dial.GoHost{}, path, "QM1", new(link.ConnectCall))
	if result == mq.OK {
		result = conn.Disconnect()
	}
	if err := server.Close(); err != nil || result != mq.OK {
		t.Errorf("got %v and %v", result, err)
	}
}
