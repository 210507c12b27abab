package player

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/conformance/internal/scenario"
)

// ChannelVariables each make a client library connect through a channel.
var ChannelVariables = []string{"MQSERVER", "MQCCDTURL", "MQCHLLIB", "MQCHLTAB"}

// routes is what a scenario that needs a client has for finding the queue manager in ways of its own.
type routes struct {
	relay       *relay
	folder      string
	releasePort func() error
	former      map[string]string // the variables that env steps have changed
}

// openRoutes adds $relay, $closed and $folder to the facts.
func (p *play) openRoutes() error {
	host, port := splitAddress(p.target.Address)
	r := &routes{former: map[string]string{}}
	closed, releasePort, err := holdClosedPort()
	if err != nil {
		return err
	}
	r.releasePort = releasePort
	if r.relay, err = startRelay(fmt.Sprintf("[%s]:%d", host, port)); err != nil {
		return errors.Join(err, releasePort())
	}
	if r.folder, err = os.MkdirTemp("", "conformance-routes"); err != nil {
		return errors.Join(err, r.close())
	}
	p.routes = r
	p.facts["$relay"], p.facts["$closed"] = fmt.Sprintf("127.0.0.1(%d)", r.relay.port()), fmt.Sprintf("127.0.0.1(%d)", closed)
	p.facts["$folder"] = r.folder
	return nil
}

func (r *routes) close() error {
	return errors.Join(r.relay.close(), r.releasePort(), os.RemoveAll(r.folder))
}

var addressForm = regexp.MustCompile(`^\s*([^(,\s]*)\s*(?:\((\d+)\))?`)

// splitAddress reads the first HOST(PORT) of a connection name.
func splitAddress(connectionName string) (host string, port int) {
	match := addressForm.FindStringSubmatch(connectionName)
	port, _ = strconv.Atoi(cmp.Or(match[2], "1414")) // only digits
	return match[1], port
}

// route does the steps that lay or break a route. The parser has made sure that the scenario needs a client.
func (p *play) route(step scenario.Step) error {
	var values []string
	for _, arg := range step.Args {
		value, err := p.expand(arg.Value, verbatim)
		if err != nil {
			return err
		}
		values = append(values, value)
	}
	switch {
	case step.Verb == "cut":
		p.routes.relay.cut()
	case step.Verb == "mend":
		p.routes.relay.mend()
	case step.Verb == "env":
		return p.routes.setVariables(step.Args, values)
	case len(values) < 2:
		return fmt.Errorf("%s needs a file's name and its contents", step.Verb)
	case step.Verb == "table":
		return p.routes.writeTable(values[0], values[1:])
	default:
		return p.routes.write(values[0], []byte(strings.Join(values[1:], "\n")+"\n"))
	}
	return nil
}

// setVariables leaves only the given ones of the variables that name a channel.
func (r *routes) setVariables(args []scenario.Term, values []string) error {
	wanted := map[string]string{}
	for _, name := range ChannelVariables {
		wanted[name] = ""
	}
	for i, arg := range args {
		if !strings.HasPrefix(arg.Field, "MQ") || arg.Operator != "=" {
			return fmt.Errorf("env takes MQ's variables, as MQSERVER=value, not %s%s%s", arg.Field, arg.Operator, arg.Value)
		}
		wanted[arg.Field] = values[i]
	}
	for name := range wanted {
		if _, saved := r.former[name]; !saved {
			r.former[name] = os.Getenv(name)
		}
	}
	return setEnvironment(wanted)
}

// setEnvironment unsets a variable whose value is empty.
func setEnvironment(values map[string]string) error {
	var errs []error
	for name, value := range values {
		if value == "" {
			errs = append(errs, os.Unsetenv(name))
		} else {
			errs = append(errs, os.Setenv(name, value))
		}
	}
	return errors.Join(errs...)
}

// writeTable writes a JSON channel table, from entries of the form CHANNEL/QMGR/ADDRESS.
func (r *routes) writeTable(name string, entries []string) error {
	type object = map[string]any
	var channels []object
	for _, entry := range entries {
		cells := strings.Split(entry, "/")
		if len(cells) != 3 {
			return fmt.Errorf("%q is not CHANNEL/QMGR/ADDRESS", entry)
		}
		host, port := splitAddress(cells[2])
		channels = append(channels, object{"name": cells[0], "type": "clientConnection",
			"clientConnection": object{"queueManager": cells[1], "connection": []object{{"host": host, "port": port}}}})
	}
	text, err := json.Marshal(object{"channel": channels})
	if err != nil {
		return err
	}
	return r.write(name, text)
}

func (r *routes) write(name string, text []byte) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is outside $folder; give a plain name", name)
	}
	return os.WriteFile(filepath.Join(r.folder, name), text, 0o600)
}

// defineChannel does "channel $C ATTRIBUTES". The channel is like the run's own, and admits only the run's user, with
// its password. Its records are set before it exists and removed after it has gone, so it is never open to others.
func (p *play) defineChannel(command string) answer {
	name, changes, _ := strings.Cut(command, " ")
	if !strings.HasPrefix(name, p.prefix) {
		return answer{err: errors.New("channel needs a name such as $C")}
	}
	commands := []string{
		fmt.Sprintf("SET CHLAUTH(%s) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)", name),
		fmt.Sprintf("SET CHLAUTH(%s) TYPE(USERMAP) CLNTUSER(%s) USERSRC(MAP) MCAUSER(%s) CHCKCLNT(REQUIRED)", name, quote(p.target.User), quote(p.target.runsAs)),
		fmt.Sprintf("SET CHLAUTH(%s) TYPE(BLOCKUSER) USERLIST('nobody')", name),
		fmt.Sprintf("DEFINE CHANNEL(%s) CHLTYPE(SVRCONN) SSLCIPH(%s)", name, quote(fmt.Sprintf("%1s", p.target.CipherSpec))),
	}
	if changes != "" {
		commands = append(commands, fmt.Sprintf("ALTER CHANNEL(%s) CHLTYPE(SVRCONN) %s", name, changes))
	}
	for _, command := range commands {
		if done := p.mqsc(command); done.err != nil {
			return done
		}
	}
	return answer{}
}

// deleteChannels keeps the records of a channel that cannot be deleted.
func (p *play) deleteChannels() error {
	if err := p.deleteAll("CHANNEL"); err != nil {
		return err
	}
	texts, err := p.admin.run(fmt.Sprintf("DISPLAY CHLAUTH(%s)", quote(p.prefix+"*")))
	if err != nil {
		return unlessRefused(err) // nothing has the prefix
	}
	removals := map[string]bool{}
	for _, text := range texts {
		if shown := attributes(text); strings.HasPrefix(shown["CHLAUTH"], p.prefix) {
			removals[fmt.Sprintf("SET CHLAUTH(%s) TYPE(%s) ACTION(REMOVEALL)", quote(shown["CHLAUTH"]), shown["TYPE"])] = true
		}
	}
	var errs []error
	for command := range removals {
		_, err := p.admin.run(command)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
