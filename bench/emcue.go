package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

const emcueObjects = `ALTER QMGR MAXHANDS(999999999)
DEFINE QLOCAL(BENCH.REQUEST) REPLACE
DEFINE QLOCAL(BENCH.REPLY) REPLACE
DEFINE QLOCAL(BENCH.DEEP) MAXDEPTH(999999999) REPLACE
`

// Clients give no password, so they may use the two queues and nothing else.
const emcueChannel = `ALTER QMGR CONNAUTH(' ')
REFRESH SECURITY TYPE(CONNAUTH)
DEFINE CHANNEL(BENCH) CHLTYPE(SVRCONN) MCAUSER('nobody') REPLACE
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('nobody') AUTHADD(CONNECT)
SET AUTHREC PROFILE('BENCH.*') OBJTYPE(QUEUE) PRINCIPAL('nobody') AUTHADD(PUT,GET)
`

const deepQueue = "queue=BENCH.DEEP"

// A setup says how a server and its clients are to run.
type setup struct {
	persistent, tcp bool
	pipelined       bool // A put does not wait for its answer.
	shared          bool // A process's threads share one connection.
	socketOnly      bool // emcue does not use shared memory.
	oneCore         bool
	store           string // The URL of emcue's database, if it has one.
}

func (s setup) settings() []string {
	return []string{set("persistent", s.persistent), set("pipelined", s.pipelined), set("shared", s.shared)}
}

type queueManager struct {
	*process
	folder string
	serve  command
	driver driver
}

func (l *lab) emcueProgram() (string, error) {
	lib := filepath.Join(l.prefix, "lib64")
	if _, err := os.Stat(filepath.Join(lib, "libmqm_r.so")); err != nil {
		return "", fmt.Errorf("emcue is %w in %s: run make install PREFIX=%[2]s", errNotInstalled, l.prefix)
	}
	return l.compile("emcue", "-I", filepath.Join(l.prefix, "inc"), "-L", lib, "-lmqm_r", "-Xlinker", "-rpath", "-Xlinker", lib)
}

func (l *lab) startQueueManager(s setup) (*queueManager, error) {
	program, err := l.emcueProgram()
	if err != nil {
		return nil, err
	}
	folder, err := l.serverFolder()
	if err != nil {
		return nil, err
	}
	base := command{env: []string{"EMCUE_DATA=" + folder}}
	if s.socketOnly {
		base.env = append(base.env, "EMCUE_SHARED_MEMORY=0")
	}
	if s.oneCore {
		cores, err := allowedCores()
		if err != nil {
			return nil, err
		}
		base = base.with("taskset", "-c", cores[0])
	}
	script, scriptFile := emcueObjects, filepath.Join(folder, "bench.mqsc")
	qm := &queueManager{folder: folder, serve: base.with(filepath.Join(l.prefix, "bin", "emcue"), "serve", "--name", "QM1", "--mqsc", scriptFile)}
	if s.store != "" {
		qm.serve.env = append([]string{"EMCUE_STORE=" + s.store}, base.env...)
	}
	client := base.with(program)
	if s.tcp {
		port, err := freePort()
		if err != nil {
			return nil, err
		}
		script += emcueChannel
		qm.serve = qm.serve.with("--listen", "127.0.0.1:"+port)
		client.env = []string{"MQ_CONNECT_TYPE=CLIENT", "MQSERVER=BENCH/TCP/127.0.0.1(" + port + ")"}
	}
	if err := os.WriteFile(scriptFile, []byte(script), 0o600); err != nil {
		return nil, err
	}
	qm.driver = newDriver(client, s.settings()...)
	return qm, qm.start(l)
}

func (qm *queueManager) start(l *lab) (err error) {
	qm.process, err = l.start(qm.serve, "is ready in")
	return err
}

func (l *lab) startEmcue(s setup) (driver, error) {
	qm, err := l.startQueueManager(s)
	if err != nil {
		return nil, err
	}
	return qm.driver, nil
}

func allowedCores() (cores []string, err error) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return nil, err
	}
	for core := 0; len(cores) < allowed.Count(); core++ {
		if allowed.IsSet(core) {
			cores = append(cores, strconv.Itoa(core))
		}
	}
	return cores, nil
}
