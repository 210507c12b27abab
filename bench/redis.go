package main

import (
	"os/exec"
	"path/filepath"
)

func (l *lab) startRedis(s setup) (driver, error) {
	if _, err := exec.LookPath("redis-server"); err != nil {
		return nil, notInstalled("Redis", "redis-server libhiredis-dev")
	}
	if _, err := l.output(command{args: []string{"cc", "-fsyntax-only", "-include", "hiredis/hiredis.h", "-xc", "/dev/null"}}); err != nil {
		return nil, notInstalled("Redis's C client", "libhiredis-dev")
	}
	program, err := l.compile("redis", "-lhiredis")
	if err != nil {
		return nil, err
	}
	folder, err := l.serverFolder()
	if err != nil {
		return nil, err
	}
	socket, port := filepath.Join(folder, "socket"), "0"
	if s.tcp {
		if port, err = freePort(); err != nil {
			return nil, err
		}
	}
	serve := command{args: []string{"redis-server", "--dir", folder, "--unixsocket", socket, "--bind", "127.0.0.1", "--port", port, "--save", ""}}
	if s.persistent {
		serve = serve.with("--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0")
	}
	server, err := l.start(serve, "eady to accept connections")
	if err != nil {
		return nil, err
	}
	l.noteVersion("Redis", `Redis version=([\d.]+)`, server)
	return newDriver(command{args: []string{program}}, append(s.settings(), set("socket", socket), set("port", port))...), nil
}
