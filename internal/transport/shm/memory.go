// Package shm carries a byte stream between two processes through shared memory, so that a call needs no system call.
//
// A client makes the memory and passes it over its Unix socket. The socket stays, as a doorbell for an end that has
// gone to sleep and to show when the other has died.
//
// # Invariants
//
//   - Each end has a ring that it writes, and counts the bytes that it has written to that ring and read from the other.
//     The counts wrap round. A ring holds its writer's count less its reader's, which is never more than its length.
//   - Bytes are copied before the count that covers them is stored, so neither end sees half of a copy.
//   - Neither end trusts the memory. Each keeps its own counts privately, checks the other's before each use,
//     and only ever copies bytes in and out. A peer that overwrites the memory can spoil only its own stream.
//   - Touching the memory cannot fault in the server, because Accept takes only memory that is sealed against shrinking.
//   - No wake-up is lost. A sleeper stores its need, and then looks at the counts again. The other end stores its count,
//     and then looks at that need. So one of the two sees what the other did.
//
// # Steps
//
// To read, an end does as follows. Writing is the same, with room in the place of data.
//
//  1. It looks for data (Has), and spins for a while if there is none.
//  2. If none has come, it stores its need (Sleep), looks once more, and reads a byte from the socket. Then it starts again.
//  3. It copies the data out and stores its count (Take).
//  4. If the other end sleeps for room, it clears that need (MustWake) and writes a byte to the socket.
package shm

// The layout is part of the protocol. Each end writes its own line of 128 bytes, and the ring after it.
//
//	0             128           256                 256 + 32 KB
//	+-------------+-------------+-------------------+-------------------+
//	| client line | server line | ring from client  | ring from server  |
//	+-------------+-------------+-------------------+-------------------+

import (
	"errors"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/transport/spin"
)

const (
	lineLength = 128
	ringLength = 32 << 10
	length     = 2*lineLength + 2*ringLength
)

// line is what one end tells the other. Its counts of bytes wrap around.
type line struct {
	written, read atomic.Uint32
	// asleep holds the needs for which the other end must clear it and ring the doorbell.
	asleep atomic.Uint32
}

// Need is what an end waits for.
type Need = uint32

const (
	NeedData Need = 1 << iota
	NeedRoom
)

// ErrCorrupt reports counts that no working peer could have written.
var ErrCorrupt = errors.New("the shared memory has been overwritten")

// Memory is one end's view of the shared memory. One goroutine may put while another takes.
type Memory struct {
	mapping      []byte
	mine, theirs *line
	out, in      []byte
	// The true counts, of which mine has copies.
	written, read uint32
}

// Create makes the memory for a client. The caller passes fd to the server, and closes it.
func Create() (m *Memory, fd int, err error) {
	if fd, err = unix.MemfdCreate("emcue", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING); err != nil {
		return nil, -1, err
	}
	if err = allowedSize(); err == nil {
		err = unix.Ftruncate(fd, length)
	}
	if err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_GROW|unix.F_SEAL_SEAL)
	}
	if err == nil {
		m, err = mapAs(0, fd)
	}
	if err != nil {
		return nil, -1, errors.Join(err, unix.Close(fd))
	}
	m.theirs.asleep.Store(NeedData) // the server may not be watching yet
	return m, fd, nil
}

// allowedSize keeps a program with a small ulimit -f from being killed by SIGXFSZ.
func allowedSize() error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_FSIZE, &limit); err != nil || limit.Cur >= length {
		return err
	}
	return unix.EFBIG
}

// Accept maps a client's memory, if touching it can never fault: it must be ordinary memory that cannot shrink.
func Accept(fd int) (*Memory, error) {
	seals, err := unix.FcntlInt(uintptr(fd), unix.F_GET_SEALS, 0)
	if err != nil || seals&unix.F_SEAL_SHRINK == 0 {
		return nil, errors.New("the memory is not sealed against shrinking")
	}
	var system unix.Statfs_t
	var file unix.Stat_t
	if err := errors.Join(unix.Fstatfs(fd, &system), unix.Fstat(fd, &file)); err != nil {
		return nil, err
	}
	if system.Type != unix.TMPFS_MAGIC || file.Size != length {
		return nil, errors.New("the memory is of the wrong kind or size")
	}
	return mapAs(1, fd)
}

func mapAs(end, fd int) (*Memory, error) {
	mapping, err := unix.Mmap(fd, 0, length, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	if err := unix.Madvise(mapping, unix.MADV_DONTFORK); err != nil {
		return nil, errors.Join(err, unix.Munmap(mapping))
	}
	lineOf := func(end int) *line { return (*line)(unsafe.Pointer(&mapping[end*lineLength])) }
	ringOf := func(end int) []byte { return mapping[2*lineLength+end*ringLength:][:ringLength] }
	return &Memory{mapping: mapping, mine: lineOf(end), theirs: lineOf(1 - end), out: ringOf(end), in: ringOf(1 - end)}, nil
}

// Release unmaps the memory, which nothing may use again. m may be nil.
func (m *Memory) Release() {
	if m != nil {
		_ = unix.Munmap(m.mapping) // fails only for what is not a mapping
	}
}

// Has reports whether a need is met. Counts that are wrong meet it, so that Put or Take reports them.
func (m *Memory) Has(n Need) bool {
	if n == NeedData {
		return m.theirs.written.Load() != m.read
	}
	return m.written-m.theirs.read.Load() != ringLength
}

// Put copies in what fits.
func (m *Memory) Put(p []byte) (int, error) {
	used := m.written - m.theirs.read.Load()
	if used > ringLength {
		return 0, ErrCorrupt
	}
	p = p[:min(len(p), int(ringLength-used))]
	copy(m.out, p[copy(m.out[m.written%ringLength:], p):])
	m.written += uint32(len(p))
	spin.RaceRelease()
	m.mine.written.Store(m.written)
	return len(p), nil
}

// Take copies out what is waiting.
func (m *Memory) Take(p []byte) (int, error) {
	waiting := m.theirs.written.Load() - m.read
	if waiting > ringLength {
		return 0, ErrCorrupt
	}
	spin.RaceAcquire()
	p = p[:min(len(p), int(waiting))]
	copy(p[copy(p, m.in[m.read%ringLength:]):], m.in)
	m.read += uint32(len(p))
	m.mine.read.Store(m.read)
	return len(p), nil
}

// MustWake reports whether the other end sleeps for a need that has just been met, and if so claims the waking.
func (m *Memory) MustWake(met Need) bool {
	return m.theirs.asleep.Load()&met != 0 && m.theirs.asleep.Swap(0) != 0
}

// Sleep says for which needs the other end must ring the doorbell.
func (m *Memory) Sleep(needs Need) { m.mine.asleep.Store(needs) }

// Doorbell is what an end writes to the socket to wake the other.
var Doorbell = []byte{0}
