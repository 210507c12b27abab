package authority

import (
	"cmp"
	"fmt"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Display is dspmqaut.
var Display = command{name: "dspmqaut", do: display, usage: `Usage: dspmqaut [-m QMGR] -t TYPE [-n NAME] (-p USER | -g GROUP)
  -m  The queue manager, if not the default one.
  -t  The type of object, such as qmgr, queue or topic.
  -n  An object's name, or a generic profile in quotes. qmgr takes none.
  -p  A user, whose groups count too.
`}

func display(a *arguments) (output, note string, err error) {
	if err = cmp.Or(a.requireTarget(), a.refuseSeveralEntities()); err != nil {
		return "", "", err
	}
	if a.objectType.Code == mq.MQOT_Q_MGR && a.profile != "" {
		return "", "", ibm.UnexpectedName.Becausef("-t qmgr takes no -n")
	}
	records, err := fetch(a.qmgr, "EMCUE ENTAUTH"+a.parameters("OBJNAME"))
	for _, record := range records {
		output += fmt.Sprintf("Entity %s has the following authorizations for object %s:\n", record.Entity, record.Profile)
		for _, name := range record.Authorities {
			output += "\t" + name + "\n"
		}
	}
	return output, "", err
}
