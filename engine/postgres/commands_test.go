//go:build postgres

package postgres_test

import (
	"crypto/x509/pkix"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/keys/keystest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/testkit/postgrestest"
)

// Only TLS gets in. The user certified has no password, and shows a certificate instead.
const hostRules = "hostssl all certified 127.0.0.1/32 cert\nhostssl all all 127.0.0.1/32 scram-sha-256\n"

// TestPostgresCommands runs the scripts in testdata. Each has a database, at $URL, and the data folders $A and $B.
func TestPostgresCommands(t *testing.T) {
	authority := keystest.NewAuthority(t, "authority")
	issue := func(name string) []byte {
		return keystest.PEM(t, authority.Issue(t, keystest.Request{Subject: pkix.Name{CommonName: name}}))
	}
	files := map[string][]byte{
		"ca.pem": keystest.PEM(t, authority.Public()), "other-ca.pem": keystest.PEM(t, keystest.NewAuthority(t, "other").Public()),
		"server.pem": issue("server"), "client.pem": issue("certified"), "pg_hba.conf": []byte(hostRules),
	}
	server := postgrestest.Start(t, "fsync = off\nssl = on\nssl_cert_file = 'server.pem'\nssl_key_file = 'server.pem'\nssl_ca_file = 'ca.pem'", files)
	server.Query(t, "postgres", "CREATE ROLE certified LOGIN IN ROLE mq")
	prefix := testkit.Prefix(t)
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) (err error) {
			database, a, b := server.NewDatabase(t), filepath.Join(env.WorkDir, "a"), filepath.Join(env.WorkDir, "b")
			env.Vars = append(env.Vars, "PATH="+prefix+"/bin:"+prefix+"/samp/bin:"+os.Getenv("PATH"), "A="+a, "B="+b, "EMCUE_DATA="+a,
				"URL="+server.URL(server.Address, database), "PLACE="+server.Address+"/"+database, "PASSWORD="+server.Password, "CLOSED="+testkit.FreeAddress(t))
			env.Defer(func() { killInstances(t, a, b) })
			for name, content := range files {
				err = errors.Join(err, os.WriteFile(filepath.Join(env.WorkDir, name), content, 0o600))
			}
			return errors.Join(err, os.WriteFile(filepath.Join(env.WorkDir, "pgpass"), []byte("*:*:*:mq:"+server.Password+"\n"), 0o600))
		},
	})
}

// exits STATUS COMMAND... also fails if the command shows the password.
func exits(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := script.Exec(args[1], args[2:]...); err != nil {
		ended, is := errors.AsType[*exec.ExitError](err)
		if !is {
			script.Fatalf("%v", err)
		}
		status = ended.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("the status is %d, want %s", status, args[0])
	}
	if strings.Contains(script.ReadFile("stdout")+script.ReadFile("stderr"), script.Getenv("PASSWORD")) {
		script.Fatalf("the password is shown")
	}
}

// killInstances ends what a failed script has left.
func killInstances(t *testing.T, roots ...string) {
	for _, root := range roots {
		qmgrs, err := home.Root(root).List()
		for _, q := range qmgrs {
			for _, pid := range q.Standbys() {
				err = errors.Join(err, q.SignalInstance(pid, syscall.SIGKILL))
			}
			err = errors.Join(err, q.Kill())
		}
		if err != nil {
			t.Error(err)
		}
	}
}
