package authority

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
)

// Set is setmqaut.
var Set = command{name: "setmqaut", takesAuthorities: true, do: set, usage: `Usage: setmqaut [-m QMGR] -t TYPE [-n PROFILE] (-p USER | -g GROUP)... ((+AUTHORITY | -AUTHORITY)... | -remove)
  -m       The queue manager, if not the default one.
  -t       The type of object, such as qmgr, queue or topic.
  -n       An object's name, or a generic profile in quotes. qmgr needs none.
  +, -     Grant or revoke, from left to right: an authority such as put, or all, allmqi, alladm or none.
  -remove  Delete the record.
`}

func set(a *arguments) (output, note string, err error) {
	if err = a.requireTarget(); err != nil {
		return "", "", err
	}
	command := "DELETE AUTHREC"
	if len(a.authorities) != 1 || a.authorities[0][1:] != "remove" {
		if command, err = a.setCommand(); err != nil {
			return "", "", err
		}
	}
	response, err := send(a.qmgr, command+a.parameters("PROFILE"))
	return "The setmqaut command completed successfully.\n", mqsc.Detail(response), err
}

// setCommand applies the words from left to right, so that one command makes the whole change.
func (a *arguments) setCommand() (string, error) {
	if a.authorities == nil {
		return "", ibm.NoAuthority.Becausef("give an authority to grant or revoke, such as +dsp, or -remove")
	}
	words := slices.Concat(grant.Words, grant.Collectives)
	var add, remove grant.Rights
	for _, given := range a.authorities {
		at := slices.IndexFunc(words, func(w grant.Word) bool { return strings.EqualFold(w.Name, given[1:]) })
		if at < 0 {
			return "", ibm.BadAuthority.Becausef("a %s takes + or - with %s all allmqi alladm none, or else -remove alone; not %q",
				a.objectType, strings.Join(a.objectType.Rights.Names(), " "), given)
		}
		rights, result := a.objectType.Expand([]int32{words[at].PCF})
		if result.Failed() {
			return "", ibm.BadAuthority.Becausef("%s", result.Why)
		}
		if given[0] == '+' {
			add, remove = add|rights, remove&^rights
		} else {
			add, remove = add&^rights, remove|rights
		}
	}
	list := func(r grant.Rights) string { return strings.Join(append(r.Names(), "none"), ",") }
	return "SET AUTHREC AUTHADD(" + list(add) + ") AUTHRMV(" + list(remove) + ")", nil
}
