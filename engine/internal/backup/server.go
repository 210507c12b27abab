package backup

import (
	"context"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/transport/serve"
)

const (
	// maxAtOnce bounds the memory that backups take, since each holds one body.
	maxAtOnce = 4
	// A reader has stallTimeout for each stallLength bytes, because its snapshot keeps the store from freeing space.
	stallTimeout = 10 * time.Minute
	stallLength  = 256 << 10
)

// Server sends a backup to each connection of the owner's. It reads nothing, so a client cannot name a path.
type Server struct {
	listener *serve.OwnerListener
	stop     context.CancelFunc
	serving  sync.WaitGroup
	active   atomic.Int32
}

// Serve offers backups of an open store at a Unix socket.
func Serve(socketPath string, s store.Store) (*Server, error) {
	listener, err := serve.ListenForOwner(socketPath)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	server := &Server{listener: listener, stop: stop}
	server.serving.Go(panics.GuardEngine(func() {
		for conn := listener.Accept(); conn != nil; conn = listener.Accept() {
			server.serving.Go(panics.GuardEngine(func() { server.send(ctx, conn, s) }))
		}
	}))
	return server, nil
}

func (s *Server) send(ctx context.Context, conn net.Conn, from store.Store) {
	hangUp := func() { _ = conn.Close() } // the reader knows a whole backup by its end
	defer hangUp()
	defer context.AfterFunc(ctx, panics.GuardEngine(hangUp))()
	take := from.Snapshot
	if s.active.Add(1) > maxAtOnce {
		take = func() (store.Snapshot, error) {
			return nil, fmt.Errorf("%d backups or checks are under way, which is the limit; wait for one to end", maxAtOnce)
		}
	}
	defer s.active.Add(-1)
	_ = Write(impatient{conn}, take) // the reader is told, or has gone
}

// Close cuts short the backups under way, and returns once their snapshots are closed.
func (s *Server) Close() error {
	err := s.listener.Close()
	s.stop()
	s.serving.Wait()
	return err
}

type impatient struct{ conn net.Conn }

func (w impatient) Write(p []byte) (written int, err error) {
	for piece := range slices.Chunk(p, stallLength) {
		if err := w.conn.SetWriteDeadline(time.Now().Add(stallTimeout)); err != nil {
			return written, err
		}
		n, err := w.conn.Write(piece)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}
