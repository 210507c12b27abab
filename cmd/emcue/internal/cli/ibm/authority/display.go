package authority

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Dump is dmpmqaut.
var Dump = command{name: "dmpmqaut", switches: "laex", do: dump, usage: `Usage: dmpmqaut [-m QMGR] [-t TYPE] [-n NAME] [-p USER | -g GROUP] [-e | -x] [-l | -a]
  -m  The queue manager, if not the default one.
  -t  Only this type of object, such as qmgr, queue or topic.
  -n  Only the profiles that cover this name.
  -x  Only the profile that is exactly that name.
  -e  The records of the user's groups too. It needs -t, -n, and -p or -g.
  -l  List only the profiles and their types.
  -a  Write setmqaut commands.
`}

func dump(a *arguments) (output, note string, err error) {
	command := "EMCUE AUTHREC" + a.parameters("PROFILE")
	switch {
	case a.has("e") && a.has("x"), a.has("l") && a.has("a"):
		err = ibm.BadArguments.Becausef("give only one of -e and -x, and only one of -l and -a")
	case a.has("e"):
		command, err = command+" MATCH(MEMBERSHIP)", a.requireTarget()
	case a.has("x"):
		command += " MATCH(EXACT)"
	}
	if err = cmp.Or(err, a.refuseSeveralEntities()); err != nil {
		return "", "", err
	}
	records, err := fetch(a.qmgr, command)
	if len(records) == 0 && !a.has("a") {
		return "No matching authority records.\n", "", err
	}
	texts, separator := make([]string, len(records)), ""
	for i, r := range records {
		switch {
		case a.has("l"):
			texts[i] = fmt.Sprintf("profile: %s, object type: %s\n", r.Profile, r.ObjectType)
		case a.has("a"):
			texts[i] = asCommand(a.qmgr, r)
		default:
			texts[i], separator = asParagraph(r), "- - - - - - - -\n"
		}
	}
	return strings.Join(slices.Compact(texts), separator), "", err
}

func asParagraph(r report.Record) string {
	return fmt.Sprintf("profile:     %s\nobject type: %s\nentity:      %s\nentity type: %s\nauthority:   %s\n",
		r.Profile, r.ObjectType, r.Entity, r.EntityType, cmp.Or(strings.Join(r.Authorities, " "), "none"))
}

func asCommand(qmgr string, r report.Record) string {
	record := grant.Record{Key: grant.Key{Profile: r.Profile, Entity: grant.Entity{Name: r.Entity, Group: r.EntityType == "group"}}}
	objectType := grant.TypeNamed(r.ObjectType)
	if objectType == nil { // the queue manager is newer than this program
		return fmt.Sprintf("# A record of the unknown type %q is left out.\n", r.ObjectType)
	}
	record.Type = objectType.Code
	for _, word := range grant.Words {
		if slices.Contains(r.Authorities, word.Name) {
			record.Rights |= word.Rights
		}
	}
	return record.Setmqaut(qmgr) + "\n"
}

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
