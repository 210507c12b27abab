package player

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/conformance/internal/scenario"
)

// connectRequest is the structures of an MQCONNX, filled in for the target.
type connectRequest struct {
	cno *mqCNO
	cd  *mqCD
	sco *mqSCO
	csp *mqCSP
	// withChannel sends the MQCD. Without it, a client finds its channel in the environment.
	withChannel bool
}

// newConnectRequest gives an MQCD for TLS, which MQSERVER cannot describe.
func (t *Target) newConnectRequest() *connectRequest {
	r := &connectRequest{cno: newCNO(), cd: newCD(), sco: newSCO(), csp: newCSP(), withChannel: t.CipherSpec != "" || t.Direct && t.Client}
	if t.Client {
		r.cno.Options |= constant("MQCNO_CLIENT_BINDING")
	} else if t.Direct {
		r.cno.Options |= constant("MQCNO_LOCAL_BINDING")
	}
	r.cd.ChannelName, r.cd.ConnectionName, r.cd.SSLCipherSpec = t.Channel, t.Address, t.CipherSpec
	r.sco.KeyRepository = t.KeyRepository
	r.csp.AuthenticationType, r.csp.UserId, r.csp.Password = constant("MQCSP_AUTH_USER_ID_AND_PWD"), t.User, t.Password
	return r
}

func (r *connectRequest) send(qmgr string) (queueManager, error) {
	if r.withChannel {
		r.cno.ClientConn = r.cd
	}
	if r.withChannel && r.cd.SSLCipherSpec != "" {
		r.cno.SSLConfig = r.sco
	}
	if r.csp.UserId != "" {
		r.cno.SecurityParms = r.csp
	}
	return connx(qmgr, r.cno)
}

// connectRequest leaves the route to the environment once the scenario has set that.
func (p *play) connectRequest() *connectRequest {
	r := p.target.newConnectRequest()
	if p.routes != nil && len(p.routes.former) > 0 {
		r.withChannel = false
	}
	return r
}

func conn(c *call) (parts, func() error) {
	r, args := c.connectRequest(), &arguments{QMgrName: c.target.QMgr}
	channel := part{"cd", r.cd}
	r.withChannel = r.withChannel || slices.ContainsFunc(c.step.Args, func(arg scenario.Term) bool {
		_, err := parts{channel}.field(arg.Field)
		return err == nil
	})
	return parts{{"cno", r.cno}, {"args", args}, channel, {"csp", r.csp}, {"sco", r.sco}}, func() (err error) {
		if c.connection.connected { // an earlier conn that should have failed must not outlive the scenario
			_ = c.connection.Disc() // fails if the scenario has disconnected
		}
		c.connection.queueManager, err = r.send(args.QMgrName)
		c.connection.connected = c.connection.connected || err == nil
		args.Hconn = c.connection.GetValue()
		return err
	}
}

// Target is the queue manager under test.
type Target struct {
	QMgr           string // empty for the default one
	Client         bool   // connect through a channel
	User, Password string
	// Channel and Address are the client's, if the runner knows them.
	Channel, Address string
	// ConnName is where another queue manager's channels find this one.
	ConnName string
	// Direct connects as these fields say, whatever channel the environment names.
	Direct bool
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
