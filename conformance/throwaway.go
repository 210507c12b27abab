package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/emcue-mq/emcue/conformance/internal/player"
)

// The users of a throwaway queue manager share one password, which is new for each run. The second has no authority.
const (
	administrator = "admin"
	unprivileged  = "guest"
)

// channelSetup admits only the administrator, with its password, as IBM's developer container does.
const channelSetup = `
DEFINE CHANNEL(CONF.SVRCONN) CHLTYPE(SVRCONN)
SET CHLAUTH(CONF.SVRCONN) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)
SET CHLAUTH(CONF.SVRCONN) TYPE(USERMAP) CLNTUSER('` + administrator + `') USERSRC(MAP) MCAUSER('mqm') CHCKCLNT(REQUIRED)
SET CHLAUTH(CONF.SVRCONN) TYPE(BLOCKUSER) USERLIST('nobody')
`

const listenerSetup = `
DEFINE LISTENER(CONF.LISTENER) TRPTYPE(TCP) CONTROL(QMGR) IPADDR('127.0.0.1') PORT(%d)
START LISTENER(CONF.LISTENER)
`

const tlsSetup = `
ALTER QMGR SSLKEYR('%s')
ALTER CHANNEL(CONF.SVRCONN) CHLTYPE(SVRCONN) SSLCIPH(` + cipherSpec + `) SSLCAUTH(REQUIRED) SSLPEER('CN=` + clientName + `')
REFRESH SECURITY TYPE(SSL)
`

const cipherSpec = "ANY_TLS12_OR_HIGHER"

// clientSettings spare the scenarios a client's usual wait of a second, and end one whose client cannot reconnect.
const clientSettings = "CHANNELS:\n  ReconDelay=(10,10)\n  MQReconnectTimeout=20\n"

// throwaway is an emcue queue manager that lasts for one run, made with the installed commands alone.
type throwaway struct {
	player.Target
	bin, folder string
}

func startThrowaway(bin, name, transport string) (player.Target, func() error, error) {
	t := &throwaway{bin: bin, Target: player.Target{QMgr: name, Password: rand.Text(), Control: controlCommands(bin, name)}}
	var err error
	if t.folder, err = os.MkdirTemp("", "conformance"); err != nil {
		return t.Target, nil, err
	}
	if err := t.start(); err != nil {
		return t.Target, nil, errors.Join(err, os.RemoveAll(t.folder))
	}
	release := func() error { return errors.Join(t.Control("stop"), os.RemoveAll(t.folder)) }
	err = errors.Join(t.addUser(administrator), t.addUser(unprivileged), t.listen())
	if err == nil && transport != local {
		err = errors.Join(t.admitClients(), os.Setenv("MQSERVER", t.Channel+"/TCP/"+t.Address))
	}
	if err == nil && transport == overTLS {
		err = t.demandTLS()
	}
	if err != nil {
		return t.Target, nil, errors.Join(err, release())
	}
	return t.Target, release, nil
}

// startPartner makes a further queue manager in the data folder of the first. Its Control stops it.
func startPartner(bin, name string, asClient bool) (player.Target, error) {
	t := &throwaway{bin: bin, Target: player.Target{QMgr: name, Password: rand.Text(), Control: controlCommands(bin, name), Direct: true}}
	if err := execute(filepath.Join(bin, "crtmqm"), name); err != nil {
		return t.Target, err
	}
	if err := t.Control("start"); err != nil {
		return t.Target, err
	}
	err := t.listen()
	if err == nil && asClient {
		err = errors.Join(t.addUser(administrator), t.admitClients())
	}
	if err != nil {
		err = errors.Join(err, t.Control("stop"))
	}
	return t.Target, err
}

func (t *throwaway) start() error {
	settings := filepath.Join(t.folder, "mqclient.ini")
	errs := []error{
		os.WriteFile(settings, []byte(clientSettings), 0o600), os.Setenv("MQCLNTCF", settings), os.Setenv("EMCUE_DATA", t.folder),
		os.Setenv("TZ", "Pacific/Auckland"), // a zone far from UTC shows up any local time in a message
	}
	for _, variable := range append(player.ChannelVariables, "MQ_CONNECT_TYPE", "EMCUE_EMBEDDED", "MQCERTLABL") {
		errs = append(errs, os.Unsetenv(variable))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if err := execute(filepath.Join(t.bin, "crtmqm"), "-q", t.QMgr); err != nil {
		return err
	}
	return t.Control("start")
}

func (t *throwaway) addUser(name string) error {
	return executeWith(strings.NewReader(t.Password+"\n"), filepath.Join(t.bin, "emcue"), "user", "add", "-m", t.QMgr, name)
}

func (t *throwaway) mqsc(script string, args ...any) error {
	return executeWith(strings.NewReader(fmt.Sprintf(script, args...)), filepath.Join(t.bin, "runmqsc"), t.QMgr)
}

func (t *throwaway) listen() error {
	port, err := freePort()
	if err != nil {
		return err
	}
	t.ConnName = fmt.Sprintf("127.0.0.1(%d)", port)
	return t.mqsc(listenerSetup, port)
}

func (t *throwaway) admitClients() error {
	t.Client, t.User, t.Channel, t.Address = true, administrator, "CONF.SVRCONN", t.ConnName
	return t.mqsc(channelSetup)
}

func (t *throwaway) demandTLS() error {
	server, client := filepath.Join(t.folder, "server"), filepath.Join(t.folder, "client")
	if err := writeRepositories(server, client); err != nil {
		return err
	}
	t.CipherSpec, t.KeyRepository = cipherSpec, client
	return t.mqsc(tlsSetup, strings.ReplaceAll(server, "'", "''"))
}

// freePort looks below the range that Linux hands out by itself, where the port stays free during a restart.
func freePort() (port int, err error) {
	const lowest, span, attempts = 20000, 12000, 100
	for range attempts {
		var listener net.Listener
		port = lowest + mathrand.IntN(span)
		if listener, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, fmt.Errorf("finding a free loopback port: %w", err)
}
