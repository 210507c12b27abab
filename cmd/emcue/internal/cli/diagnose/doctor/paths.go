package doctor

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/install"
	"github.com/emcue-mq/emcue/internal/host/home"
)

func (d *doctor) checkInstallation(installation install.Installation) {
	d.well("emcue is installed in %q", installation.Prefix())
	if installation.HasLibrary() && !exists(filepath.Join(installation.Prefix(), "inc", "cmqc.h")) {
		d.problem("run make install again", "the installation has no inc/cmqc.h, so nothing can be built against it")
	}
	if found, err := exec.LookPath("dspmqver"); err != nil {
		d.note("IBM's command names are not on PATH; to add them, %s", envFix)
	} else if !sameFile(found, installation.Executable) {
		d.problem(envFix, "PATH leads to %q, so scripts and builds would use another installation", found)
	}
	for _, name := range []string{"MQ_INSTALLATION_PATH", "MQ_FILE_PATH", "MQ_HOME"} {
		if value := d.getenv(name); value != "" && !sameFile(value, installation.Prefix()) {
			d.problem(envFix, "%s is %q, so builds would use another installation", name, value)
		}
	}
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// shownVariables steer a connect, and hold no secret. MQCCDTURL may hold a password, and the route names its table.
var shownVariables = []string{"EMCUE_DATA", "EMCUE_EMBEDDED", "EMCUE_LOG", "MQ_CONNECT_TYPE", "MQSERVER", "MQCHLLIB", "MQCHLTAB", "MQCLNTCF", "MQSSLKEYR", "MQCERTLABL"}

func (d *doctor) checkVariables() {
	for _, name := range shownVariables {
		if value := d.getenv(name); value != "" {
			d.note("%s is %q", name, value)
		}
	}
	connectTypes := []string{"", "CLIENT", "LOCAL", "STANDARD", "FASTPATH"}
	if !slices.Contains(connectTypes, strings.ToUpper(d.getenv("MQ_CONNECT_TYPE"))) {
		d.problem("unset it, or use one of"+strings.Join(connectTypes, " "), "MQ_CONNECT_TYPE has a value that means nothing")
	}
	if d.getenv("EMCUE_EMBEDDED") == "1" {
		d.note("a C program runs a queue manager inside itself, and does not take the routes below")
	}
}

// checkData finds no fault with a missing folder, since a client needs none.
func (d *doctor) checkData() {
	root, err := home.Find(d.getenv)
	if err != nil {
		d.note("%v", err)
		return
	}
	if !filepath.IsAbs(string(root)) {
		d.problem("set EMCUE_DATA to an absolute path", "queue managers live in %q, which depends on each program's working folder", root)
	}
	qmgrs, err := root.List()
	if err != nil {
		d.problem("set EMCUE_DATA to a folder that this user can read", "queue managers cannot be listed: %v", err)
		return
	}
	if len(qmgrs) == 0 {
		d.note("there is no queue manager in %q", root)
	}
	for _, q := range qmgrs {
		status, _ := q.Status()
		d.note("queue manager %s, in %q: %s", q.Name, q.Dir, status)
	}
}
