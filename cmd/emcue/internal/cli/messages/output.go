package messages

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// readerPatience is how long a pipe's reader has to take a message. There is a limit because some read only after the writer ends.
	readerPatience = 2 * time.Second
	// partingPatience is how long a write may go on after a signal, so that a message is seldom both written and left on its queue.
	partingPatience = 500 * time.Millisecond
)

var errInterrupted = errors.New("interrupted")

// output is standard output, for a command that must know that a message has left it.
type output struct {
	buffer *bufio.Writer
	latest counter // of the latest message
	file   *os.File
	mode   fs.FileMode
	// outwaited says that the pipe's reader once outlasted readerPatience. It is not waited for while it is behind.
	outwaited bool
}

type counter struct {
	io.Writer
	bytes int
}

func (c *counter) Write(data []byte) (int, error) {
	n, err := c.Writer.Write(data)
	c.bytes += n
	return n, err
}

func newOutput(w io.Writer) *output {
	signal.Ignore(syscall.SIGPIPE) // a closed pipe must be an error, so that the backout is over before the process is
	o := &output{latest: counter{Writer: w}, mode: modeOf(w)}
	o.buffer = bufio.NewWriterSize(&o.latest, 64<<10)
	o.file, _ = w.(*os.File)
	return o
}

// write gives up if ctx ends while the output is stuck. The output is then of no more use.
func (o *output) write(ctx context.Context, print func(io.Writer) error) error {
	o.latest.bytes = 0
	done := make(chan error, 1)
	go func() {
		err := print(o.buffer)
		if err == nil {
			err = o.buffer.Flush()
		}
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(partingPatience):
		return errInterrupted
	}
}

// settle returns once what was written is out of this process's hands: read from a pipe, or if it must last, on the disk.
func (o *output) settle(ctx context.Context, durable bool) error {
	switch {
	case o.mode == fs.ModeNamedPipe:
		return o.awaitReader(ctx)
	case o.mode.IsRegular() && durable:
		if err := o.file.Sync(); !errors.Is(err, syscall.EINVAL) { // some file systems cannot
			return err
		}
	}
	return nil
}

func unreadIn(pipe *os.File) (int, error) { return unix.IoctlGetInt(int(pipe.Fd()), unix.TIOCINQ) }

// awaitReader is why "get --all | head -1" removes one message, and not all that fit in the pipe.
// No event says that a pipe is empty, so it looks at growing intervals.
func (o *output) awaitReader(ctx context.Context) error {
	start := time.Now()
	for pause, closed := time.Microsecond, false; ; pause = min(2*pause, 5*time.Millisecond) {
		switch unread, err := unreadIn(o.file); {
		case err != nil || unread == 0:
			return err
		case closed:
			return syscall.EPIPE
		case ctx.Err() != nil && time.Since(start) > partingPatience:
			return errInterrupted
		case time.Since(start) > readerPatience, o.outwaited && unread > o.latest.bytes:
			o.outwaited = true
			return nil
		}
		watched := []unix.PollFd{{Fd: int32(o.file.Fd())}}
		if _, err := unix.Ppoll(watched, new(unix.NsecToTimespec(int64(pause))), nil); err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
		closed = watched[0].Revents&unix.POLLERR != 0
	}
}
