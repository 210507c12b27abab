package errorlog

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/emcue-mq/emcue/internal/host/home"
)

// maxFileSize is the limit of each of the three files.
const maxFileSize = 2 << 20

// file is AMQERR01.LOG. It is opened for each entry, so that it can be deleted at any time.
type file struct {
	place home.QMgr
	limit int64
}

func (f *file) append(text string) (err error) {
	current, err := f.place.OpenErrorLog()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, current.Close()) }()
	info, err := current.Stat()
	if err != nil {
		return err
	}
	if info.Size()+int64(len(text)) > f.limit {
		// It is emptied, not renamed, because it is also the standard error of a server that strmqm started.
		if err := errors.Join(f.keepCopy(), current.Truncate(0)); err != nil {
			return err
		}
	}
	_, err = current.WriteString(text)
	return err
}

func (f *file) keepCopy() error {
	first := f.place.ErrorLog()
	second, third := filepath.Join(filepath.Dir(first), "AMQERR02.LOG"), filepath.Join(filepath.Dir(first), "AMQERR03.LOG")
	if err := os.Rename(second, third); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	from, err := os.Open(first)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(second, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
