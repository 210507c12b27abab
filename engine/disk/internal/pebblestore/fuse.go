package pebblestore

import (
	"errors"
	"fmt"
	"sync"

	"github.com/cockroachdb/pebble/v2"
)

// fuse turns any failure of Pebble into an error for this call and every later one.
//
// Pebble expects to end the process when the disk fails. It calls Fatalf, retries for ever, or panics
// in a way that cannot be recovered (when it cannot start a new log). A store may run in another program,
// so Pebble is never told: the goroutine that meets the failure halts for good, as does any that would write after it.
// The files stay as a crash would leave them. Callers run Pebble on another goroutine, so that they can leave.
type fuse struct {
	dir string

	once  sync.Once
	blown chan struct{}
	cause error

	idle chan *worker

	// writes is held for reading during each change to the files.
	writes sync.RWMutex
}

func newFuse(dir string) *fuse {
	return &fuse{dir: dir, blown: make(chan struct{}), idle: make(chan *worker, maxIdleWorkers)}
}

// blow records the first failure, and returns it.
func (f *fuse) blow(err error) error {
	f.once.Do(func() {
		f.cause = fmt.Errorf("cannot use the store in %s: %w", f.dir, withFix(err))
		close(f.blown)
	})
	return f.cause
}

func (f *fuse) err() error {
	select {
	case <-f.blown:
		return f.cause
	default:
		return nil
	}
}

// halt blows the fuse and never returns.
func (f *fuse) halt(err error) {
	_ = f.blow(err) // callers get it from guard
	select {}
}

// guard runs work, which uses Pebble, until it ends or the fuse blows. An error from work blows the fuse.
// After an error work may still be running, so the caller must not touch what work writes.
func (f *fuse) guard(work func() error) error {
	if err := f.err(); err != nil {
		return err
	}
	var w *worker
	select {
	case w = <-f.idle:
	default:
		w = &worker{work: make(chan func() error, 1), done: make(chan struct{}, 1)}
		go f.serve(w)
	}
	w.work <- work
	select {
	case <-w.done:
	case <-f.blown:
		close(w.work)
		return f.cause
	}
	select {
	case f.idle <- w:
	default:
		close(w.work)
	}
	return nil
}

// worker is a goroutine that is used again, because growing a new one's stack for Pebble costs as much as a commit.
type worker struct {
	work chan func() error
	done chan struct{}
}

const maxIdleWorkers = 64

func (f *fuse) serve(w *worker) {
	defer func() {
		if cause := recover(); cause != nil {
			_ = f.blow(fmt.Errorf("its storage engine failed: %v", cause)) // guard reports it
		}
	}()
	for work := range w.work {
		if err := work(); err != nil {
			_ = f.blow(err) // guard reports it
			return
		}
		w.done <- struct{}{}
	}
}

// dismiss ends the idle workers, once no call is in progress.
func (f *fuse) dismiss() {
	for len(f.idle) > 0 {
		close((<-f.idle).work)
	}
}

// awaitWrites returns once the changes to files that began before the fuse blew have ended.
func (f *fuse) awaitWrites() {
	f.writes.Lock()
	defer f.writes.Unlock()
}

// Infof, Errorf and Fatalf make the fuse Pebble's logger. Errors that matter also reach the event listener.
func (f *fuse) Infof(string, ...any)              {}
func (f *fuse) Errorf(string, ...any)             {}
func (f *fuse) Fatalf(format string, args ...any) { f.halt(fmt.Errorf(format, args...)) }

func (f *fuse) eventListener() *pebble.EventListener {
	return &pebble.EventListener{
		BackgroundError: func(err error) {
			if !errors.Is(err, errGaveWay) {
				f.halt(err)
			}
		},
		DataCorruption: func(info pebble.DataCorruptionInfo) {
			_ = f.blow(asDamage(fmt.Errorf("%s: %w", info.Path, info.Details))) // the read that found it fails too
		},
	}
}
