package control

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/daemon"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/install"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// ServerCommand is the subcommand of emcue under which strmqm runs Server.
const ServerCommand = "strmqm-server"

// The server's stdout and stderr are one pipe to strmqm. It writes one of these lines and lets go of the pipe,
// or else exits, leaving its reason there.
const readyLine, standbyLine = "ready\n", "standby\n"

// launchServer starts Server in a session of its own, and returns once it accepts connections or stands by.
// What it says before it is ready goes to notes.
func launchServer(root home.Root, q home.QMgr, flags []string, notes io.Writer) error {
	installation, err := install.Find()
	if err != nil {
		return err
	}
	if err := withholdInheritedFiles(); err != nil {
		return err
	}
	process := exec.Command(installation.Executable, ServerCommand, q.Name)
	process.Args = append(process.Args, flags...)
	// Services name these in +MQ_INSTALL_PATH+ and +MQ_DATA_PATH+. The caller's own values come later, and so stand.
	process.Env = slices.Concat([]string{"MQ_INSTALLATION_PATH=" + installation.Prefix(), "MQ_DATA_PATH=" + string(root)}, os.Environ(), []string{"EMCUE_DATA=" + string(root)})
	process.Dir = "/"
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	process.Stderr = process.Stdout
	if err := process.Start(); err != nil {
		return err
	}
	said, err := io.ReadAll(output)
	if before, ready := strings.CutSuffix(string(said), readyLine); ready {
		_, _ = io.WriteString(notes, before) // they are in the error log too
		return nil
	}
	if why, standsBy := strings.CutSuffix(string(said), standbyLine); standsBy {
		return ibm.StartedAsStandby.Because(errors.New(strings.TrimSpace(strings.TrimPrefix(why, "strmqm:"))))
	}
	err = cmp.Or(process.Wait(), err)
	if status := process.ProcessState.ExitCode(); status > 0 && len(said) > 0 {
		return ibm.Refusal{Status: status, Message: strings.TrimSpace(string(said))}.Because(nil)
	}
	return errors.Join(fmt.Errorf("the queue manager's process ended while starting; see %s", q.ErrorLog()), err)
}

// withholdInheritedFiles keeps the caller's pipes and locks from the server, which would hold them open for good.
func withholdInheritedFiles() error {
	entries, err := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	return err
}

// Server is the process that strmqm leaves running.
var Server = command{
	name:     "strmqm", // whose output its messages become
	usage:    "strmqm [-x] QMgrName",
	flags:    map[string]flagRule{"x": {}, "ns": {}, "ic": {takesValue: true}, "ii": {takesValue: true}},
	maxNames: 1,
	misuse:   ibm.BadParameter,
	run: func(call *invocation) error {
		root, q, err := call.existing()
		if err != nil {
			return err
		}
		options, err := call.startOptions()
		if err == nil {
			options.Cluster, err = daemon.RecordedCluster(q)
		}
		if err != nil {
			return err
		}
		if db, err := daemon.RecordedDatabase(q); err != nil {
			return err
		} else if db != nil {
			return runInstance(call, root, q, db, options)
		}
		stop := daemon.CatchStopSignals()
		qmgr, err := daemon.Start(root, q, options)
		if err != nil {
			return err
		}
		if err := detach(call.stdout, q, readyLine); err != nil {
			return errors.Join(err, qmgr.Stop())
		}
		return stop.Await(qmgr, 0)
	},
}

// detach releases strmqm, and sends later output to the error log, where a crash can be found.
func detach(launcher io.Writer, q home.QMgr, line string) error {
	log, err := q.OpenErrorLog()
	if err != nil {
		return err
	}
	_, _ = io.WriteString(launcher, line) // if strmqm has been interrupted, the queue manager still runs
	return errors.Join(unix.Dup3(int(log.Fd()), syscall.Stdout, 0), unix.Dup3(int(log.Fd()), syscall.Stderr, 0), log.Close())
}
