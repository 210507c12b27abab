package player

import (
	"errors"
	"fmt"
	"strings"
)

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
