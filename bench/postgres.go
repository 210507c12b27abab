package main

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// onPostgres shows what failover costs: the same persistent work, with the store in a database on the same machine and disk.
func onPostgres(pairs int) workload {
	w := pairsWorkload("postgres", "Persistent on PostgreSQL", pairs)
	w.run = func(l *lab) ([]row, error) {
		if !l.systems.match("postgres") {
			return nil, nil
		}
		s := setup{persistent: true}
		scores, err := l.compare(l.pairsOn("postgres", l.startEmcueOnPostgres, s, pairs), l.pairsOn("emcue", l.startEmcue, s, pairs))
		rows := rateRows(scores)
		if len(rows) == 2 {
			rows[0].compareWith(scores[1].name, scores[0].rate/scores[1].rate)
		}
		return rows, err
	}
	return w
}

func (l *lab) startEmcueOnPostgres(s setup) (_ driver, err error) {
	if s.store, err = l.startPostgres(); err != nil {
		return nil, err
	}
	return l.startEmcue(s)
}

// startPostgres returns the URL of a new server that has PostgreSQL's default settings.
func (l *lab) startPostgres() (url string, err error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/postgres") // The pattern is sound.
	if len(found) == 0 {
		return "", notInstalled("PostgreSQL", "postgresql")
	}
	folder, err := l.serverFolder()
	if err != nil {
		return "", err
	}
	port, portErr := freePort()
	bin, data, passwordFile, password := filepath.Dir(found[len(found)-1]), filepath.Join(folder, "data"), filepath.Join(folder, "password"), rand.Text()
	err = errors.Join(portErr, os.WriteFile(passwordFile, []byte(password), 0o600))
	var owner command
	if os.Geteuid() == 0 { // PostgreSQL refuses root.
		const nobody = 65534
		owner = owner.with("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--pdeathsig=keep")
		err = errors.Join(err, os.Chmod(l.root, 0o711), os.Chmod(filepath.Dir(folder), 0o711), os.Chown(folder, nobody, nobody), os.Chown(passwordFile, nobody, nobody))
	}
	if err != nil {
		return "", err
	}
	if _, err := l.output(owner.with(bin+"/initdb", "-D", data, "-U", "mq", "--pwfile", passwordFile, "-A", "scram-sha-256", "--no-sync")); err != nil {
		return "", err
	}
	server, err := l.start(owner.with(bin+"/postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""), "ready to accept connections")
	if err != nil {
		return "", err
	}
	// Its children leave its process group, and SIGKILL would leave its shared memory behind.
	server.cmd.Cancel = func() error { return server.cmd.Process.Signal(syscall.SIGQUIT) }
	l.noteVersion("PostgreSQL", `PostgreSQL (\d[\d.]+)`, server)
	return "postgres://mq:" + password + "@127.0.0.1:" + port + "/postgres", nil
}
