package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

//go:embed driver
var driverSources embed.FS

var errNotInstalled = errors.New("not installed")

func notInstalled(what, debianPackage string) error {
	return fmt.Errorf("%s is %w: run apt-get install %s, or leave it out with -systems", what, errNotInstalled, debianPackage)
}

// A lab owns one run's temporary folder and every process in it.
type lab struct {
	options
	ctx       context.Context
	root      string
	self      string
	processes []*process // ended with the workload
	shared    []*process // ended with the run
	rabbitURL string
	versions  map[string]string
	serial    int
}

func newLab(ctx context.Context, o options) (l *lab, err error) {
	l = &lab{options: o, ctx: ctx, versions: map[string]string{}}
	if l.self, err = os.Executable(); err != nil {
		return nil, err
	}
	if l.prefix, err = filepath.Abs(o.prefix); err != nil {
		return nil, err
	}
	if l.folder, err = filepath.Abs(o.folder); err != nil {
		return nil, err
	}
	var disk unix.Statfs_t
	if err := unix.Statfs(l.folder, &disk); err != nil {
		return nil, fmt.Errorf("-dir %s: %w", l.folder, err)
	}
	if disk.Type == unix.TMPFS_MAGIC {
		return nil, fmt.Errorf("%s is in memory, where a sync costs nothing: give -dir a folder on a disk", l.folder)
	}
	l.root, err = os.MkdirTemp(l.folder, "emcue-bench")
	return l, err
}

func (l *lab) endWorkload() {
	for _, p := range slices.Backward(l.processes) {
		p.kill()
	}
	l.processes = nil
	l.remove(filepath.Join(l.root, "servers"))
}

func (l *lab) close() {
	l.processes = append(l.shared, l.processes...)
	l.endWorkload()
	l.remove(l.root)
}

func (l *lab) remove(folder string) {
	if err := os.RemoveAll(folder); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
	}
}

func (l *lab) uniqueName() string {
	l.serial++
	return "n" + strconv.Itoa(l.serial)
}

// serverFolder makes a folder that lasts as long as the workload.
func (l *lab) serverFolder() (string, error) {
	folder := filepath.Join(l.root, "servers", l.uniqueName())
	return folder, os.MkdirAll(folder, 0o700)
}

// start returns once the child has printed ready.
func (l *lab) start(c command, ready string) (*process, error) {
	p, err := startProcess(l.ctx, l.root, c)
	if err != nil {
		return nil, err
	}
	l.processes = append(l.processes, p)
	if ready == "" {
		return p, nil
	}
	return p, p.awaitOutput(ready)
}

// keepForRun spares the newest process when the workload ends.
func (l *lab) keepForRun() {
	last := len(l.processes) - 1
	l.shared, l.processes = append(l.shared, l.processes[last]), l.processes[:last]
}

func (l *lab) output(c command) (string, error) {
	p, err := l.start(c, "")
	if err != nil {
		return "", err
	}
	err = p.finish()
	return p.output(), err
}

func (l *lab) pause(d time.Duration) {
	select {
	case <-l.ctx.Done():
	case <-time.After(d):
	}
}

// compile builds a C driver, once.
func (l *lab) compile(name string, flags ...string) (string, error) {
	sources := filepath.Join(l.root, "driver")
	program := filepath.Join(sources, name)
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	if _, err := os.Stat(sources); err != nil {
		if err := os.CopyFS(l.root, driverSources); err != nil {
			return "", err
		}
	}
	cc := command{args: []string{"cc", "-O2", "-Wall", "-Wextra", "-Werror", "-pthread", "-o", program, program + ".c", filepath.Join(sources, "harness.c")}}
	_, err := l.output(cc.with(flags...))
	return program, err
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

// conditions says what the figures were measured on.
func (l *lab) conditions() string {
	cpu, err := procField("/proc/cpuinfo", "model name")
	if err != nil {
		cpu = runtime.GOARCH
	}
	text := fmt.Sprintf("Measured on %d cores of %s", runtime.NumCPU(), cpu)
	if memory, err := procMegabytes("/proc/meminfo", "MemTotal"); err == nil {
		text += fmt.Sprintf(" with %.0f GB", memory/1000)
	}
	if kernel, err := os.ReadFile("/proc/sys/kernel/osrelease"); err == nil {
		version, _, _ := strings.Cut(strings.TrimSpace(string(kernel)), "-")
		text += ", Linux " + version
	}
	if disk, err := exec.Command("findmnt", "-fno", "FSTYPE", "-T", l.root).Output(); err == nil {
		text += ", " + strings.TrimSpace(string(disk))
	}
	text += ", " + runtime.Version()
	for _, name := range slices.Sorted(maps.Keys(l.versions)) {
		text += ", " + name + " " + l.versions[name]
	}
	return text + fmt.Sprintf(".\nFlags: `-workloads '%s' -systems '%s' -rounds %d -duration %s -shrink %d`.", &l.workloads, &l.systems, l.rounds, l.duration, l.shrink)
}

func (l *lab) noteVersion(name, pattern string, server *process) {
	l.versions[name] = "of an unknown version"
	if found := regexp.MustCompile(pattern).FindStringSubmatch(server.output()); found != nil {
		l.versions[name] = found[1]
	}
}
