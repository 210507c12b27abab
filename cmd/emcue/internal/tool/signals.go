package tool

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// Interruptible returns a context that one of the signals ends. A second signal ends the process, even if its output is stuck.
func Interruptible(signals ...os.Signal) (context.Context, func()) {
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// OnFatalSignal runs restore before a signal ends the process, so that a terminal is not left without echo.
func OnFatalSignal(restore func()) (stop func()) {
	fatal := make(chan os.Signal, 1)
	for _, sig := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM} {
		if !signal.Ignored(sig) {
			signal.Notify(fatal, sig)
		}
	}
	go func() {
		if sig, caught := (<-fatal).(syscall.Signal); caught {
			restore()
			signal.Reset(sig)
			_ = syscall.Kill(os.Getpid(), sig) // a process may always signal itself
		}
	}()
	return func() {
		signal.Stop(fatal)
		close(fatal)
	}
}
