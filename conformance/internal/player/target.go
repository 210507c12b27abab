package player

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"
)

// Target is the queue manager under test.
type Target struct {
	QMgr           string // empty for the default one
	Client         bool   // connect through a channel
	User, Password string
	// Channel and Address are the client's, if the runner knows them.
	Channel, Address string
	// CipherSpec and KeyRepository are set for a channel with TLS.
	CipherSpec, KeyRepository string
	// Control does "stop", "reconnect", "quiesce" or "start". It returns once any but a quiesce is complete.
	Control func(action string) error

	runsAs string // a client's user once the channel has mapped it
}

// facts returns the values of the lower-case placeholders, cut to the width of the fields that carry them.
func (t *Target) facts() map[string]string {
	login := ""
	if current, err := user.Current(); err == nil {
		login = current.Username
	}
	swapped := strings.ToLower(t.QMgr)
	if swapped == t.QMgr {
		swapped = strings.ToUpper(t.QMgr)
	}
	uid := fmt.Sprint(os.Getuid())
	return map[string]string{
		"$qmgr":        t.QMgr,
		"$swappedqmgr": swapped,
		"$shortqmgr":   fmt.Sprintf("%.28s", t.QMgr),
		"$idprefix":    fmt.Sprintf("%X", fmt.Sprintf("AMQ %-12.12s", t.QMgr)),
		"$user":        fmt.Sprintf("%.12s", cmp.Or(t.runsAs, t.User, login)),
		"$login":       cmp.Or(t.User, login),
		"$account":     login,
		"$channel":     t.Channel,
		"$address":     t.Address,
		"$uid":         fmt.Sprintf("%02X%X", len(uid), uid),
		"$program":     fmt.Sprintf("%.28s", filepath.Base(os.Args[0])),
	}
}
