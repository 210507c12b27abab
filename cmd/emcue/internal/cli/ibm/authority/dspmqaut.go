package authority

import (
	"cmp"
	"fmt"
	"io"

	"github.com/emcue-mq/emcue/internal/mq"
)

var displayTool = command{name: "dspmqaut", do: display, usage: `Usage: dspmqaut [-m QMGR] -t TYPE [-n NAME] (-p USER | -g GROUP)
  -m  The queue manager, if not the default one.
  -t  The type of object, such as qmgr, queue or topic.
  -n  An object's name, or a generic profile in quotes. qmgr takes none.
  -p  A user, whose groups count too.
`}

// Display is dspmqaut. Given the arguments after its name, it returns its exit status.
func Display(args []string, _ io.Reader, stdout, stderr io.Writer) int {
	return displayTool.main(args, stdout, stderr)
}

func display(a *arguments) (output, note string, failed *failure) {
	if failed = cmp.Or(a.requireTarget(), a.refuseSeveralEntities()); failed != nil {
		return "", "", failed
	}
	if a.objectType.Code == mq.MQOT_Q_MGR && a.profile != "" {
		return "", "", unexpectedName.because("-t qmgr takes no -n")
	}
	records, failed := fetch(a.qmgr, "EMCUE ENTAUTH"+a.parameters("OBJNAME"))
	for _, record := range records {
		output += fmt.Sprintf("Entity %s has the following authorizations for object %s:\n", record.Entity, record.Profile)
		for _, name := range record.Authorities {
			output += "\t" + name + "\n"
		}
	}
	return output, "", failed
}
