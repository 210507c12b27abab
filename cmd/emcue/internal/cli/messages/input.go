package messages

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
)

// maxRecordLength holds the JSON of the longest message.
const maxRecordLength = 256 << 20

var errTooLong = fmt.Errorf("a message holds at most %d MB; split the input, or use --lines", mq.MaxMessageLength>>20)

func readWhole(input io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(input, mq.MaxMessageLength+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read standard input: %w", err)
	}
	if len(data) > mq.MaxMessageLength {
		return nil, errTooLong
	}
	return data, nil
}

// lines reads lines as they arrive. Only the line feed is dropped, so a carriage return is data.
type lines struct {
	*bufio.Reader
	limit  int
	number int
	last   []byte
}

func (l *lines) next() ([]byte, error) {
	l.number, l.last = l.number+1, l.last[:0]
	for {
		piece, err := l.ReadSlice('\n')
		l.last = append(l.last, bytes.TrimSuffix(piece, []byte("\n"))...)
		switch {
		case len(l.last) > l.limit:
			return nil, fmt.Errorf("it is longer than the limit of %d MB", l.limit>>20)
		case err == nil, errors.Is(err, io.EOF) && len(l.last) > 0:
			return l.last, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
}

// rescue saves the last line and the whole ones that the pipe has been given since, and returns the file's name.
func (l *lines) rescue(pipe *os.File) (string, error) {
	ahead, _ := l.Peek(l.Buffered()) // this reads nothing
	if unread, _ := unreadIn(pipe); unread > 0 {
		const largestPipe = 1 << 20 // one read empties it, however much has come meanwhile
		waiting := make([]byte, largestPipe)
		n, _ := pipe.Read(waiting) // what was read before is still saved
		ahead = slices.Concat(ahead, waiting[:n])
	}
	file, err := os.CreateTemp("", "emcue-unsent-*.jsonl")
	if err != nil {
		return "", err
	}
	_, err = fmt.Fprintf(file, "%s\n%s", l.last, ahead[:bytes.LastIndexByte(ahead, '\n')+1])
	return file.Name(), errors.Join(err, file.Sync(), file.Close())
}

// modeOf returns the type of a standard stream's file, which is 0 for a regular one.
func modeOf(stream any) fs.FileMode {
	if file, isFile := stream.(*os.File); isFile {
		if info, err := file.Stat(); err == nil {
			return info.Mode().Type()
		}
	}
	return fs.ModeIrregular
}
