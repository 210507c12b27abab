// Package postgrestest runs a PostgreSQL server of a test's own, on loopback. It never touches the system's.
package postgrestest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/jackc/pgx/v5/pgconn"
)

// nobody runs the server when the test runs as root, which PostgreSQL refuses.
const nobody = 65534

// Server has the superuser admin and the ordinary user mq, which share a password.
type Server struct {
	Address, Password string

	t         testing.TB
	bin, dir  string
	process   *exec.Cmd
	databases atomic.Int32
}

// Start returns once a new server accepts connections. settings are lines of postgresql.conf, and files go beside that.
func Start(t testing.TB, settings string, files map[string][]byte) *Server {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/postgres") // the pattern is sound
	if len(found) == 0 {
		t.Fatal("this test needs PostgreSQL's server programs: run apt-get install postgresql")
	}
	dir, err := os.MkdirTemp("", "emcue-postgres-") // another user cannot enter t.TempDir
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, os.RemoveAll(dir)) })
	s := &Server{Address: testkit.FreeAddress(t), Password: rand.Text(), t: t, bin: filepath.Dir(found[len(found)-1]), dir: dir}
	s.give(dir)
	s.write("password", []byte(s.Password))
	testkit.Run(t, s.command("initdb", "-D", "data", "-U", "admin", "--pwfile", "password", "-A", "scram-sha-256", "--no-sync", "--no-locale", "-E", "UTF8"), 0)
	_, port, _ := net.SplitHostPort(s.Address)
	s.write("data/postgresql.conf", fmt.Appendf(nil, "listen_addresses = '127.0.0.1'\nport = %s\nunix_socket_directories = ''\n%s\n", port, settings))
	for name, content := range files {
		s.write("data/"+name, content)
	}
	t.Cleanup(s.Crash)
	s.Resume()
	s.Query(t, "postgres", "CREATE ROLE mq LOGIN PASSWORD '"+s.Password+"'")
	return s
}

func (s *Server) give(path string) {
	if os.Geteuid() == 0 {
		testkit.Must(s.t, os.Chown(path, nobody, nobody))
	}
}

func (s *Server) write(name string, content []byte) {
	testkit.Must(s.t, os.WriteFile(filepath.Join(s.dir, name), content, 0o600))
	s.give(filepath.Join(s.dir, name))
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(s.bin, program), args...)
	command.Dir, command.Env = s.dir, []string{"PATH=" + os.Getenv("PATH")}
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Geteuid() == 0 {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return command
}

// Crash stops the server with no checkpoint, so that Resume must recover from the log.
func (s *Server) Crash() {
	if s.process != nil {
		testkit.Must(s.t, s.process.Process.Signal(syscall.SIGQUIT))
		_ = s.process.Wait() // how it ended is of no interest
		s.process = nil
	}
}

// Resume returns once the server accepts connections again.
func (s *Server) Resume() {
	s.t.Helper()
	log := testkit.Value(os.Create(filepath.Join(s.dir, "log")))(s.t)
	process := s.command("postgres", "-D", "data")
	process.Stderr = log
	testkit.Must(s.t, errors.Join(process.Start(), log.Close()))
	s.process = process
	testkit.Eventually(s.t, func() error {
		if _, err := s.query("postgres", "SELECT"); err != nil {
			text, _ := os.ReadFile(log.Name()) // it only adds to the error
			return fmt.Errorf("%w\n%s", err, text)
		}
		return nil
	})
}

// NewDatabase returns the name of an empty database that mq owns.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("db", s.databases.Add(1))
	s.Query(t, "postgres", "CREATE DATABASE "+name+" OWNER mq")
	return name
}

// URL reaches a database as mq, through address.
func (s *Server) URL(address, database string) string {
	return fmt.Sprintf("postgres://mq:%s@%s/%s", s.Password, address, database)
}

// Query runs SQL as admin, and returns the first value of its last result, or "" if there is none.
func (s *Server) Query(t testing.TB, database, sql string) string {
	t.Helper()
	value := testkit.Value(s.query(database, sql))(t)
	return value
}

func (s *Server) query(database, sql string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), testkit.Patience)
	defer cancel()
	conn, err := pgconn.Connect(ctx, fmt.Sprintf("postgres://admin:%s@%s/%s?sslmode=prefer", s.Password, s.Address, database))
	if err != nil {
		return "", err
	}
	results, err := conn.Exec(ctx, sql).ReadAll()
	if err = errors.Join(err, conn.Close(ctx)); err != nil {
		return "", err
	}
	if rows := results[len(results)-1].Rows; len(rows) > 0 && len(rows[0]) > 0 {
		return string(rows[0][0]), nil
	}
	return "", nil
}
