package command

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/qmini"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

// maxAssessed is the most commands in an assessment.
const maxAssessed = 1_000_000

// Assessor grades scripts by running them, so its queue manager must be a throwaway one that starts nothing.
type Assessor struct {
	manager  *qmgr.Manager
	commands []report.AssessedCommand
	// connAuthSet is one more than the index of the last command that set CONNAUTH.
	connAuthSet int
	// parentSet is the same for PARENT.
	parentSet int
}

// NewAssessor returns an assessor that has read nothing.
func NewAssessor(m *qmgr.Manager) *Assessor { return &Assessor{manager: m} }

// Read grades the commands of one more script, which is in UTF-8.
func (a *Assessor) Read(name string, script []byte) error {
	_, err := mqsc.RunScript(bytes.NewReader(script), io.Discard, a.run, mqsc.ScriptOptions{
		NoEcho: true,
		OnCommand: func(line int) {
			a.commands = append(a.commands, report.AssessedCommand{File: name, Line: line, Grade: report.Works})
		},
		// Since run fails nothing, this hears only of text that could not be read.
		OnFailure: func(failure mqsc.Failure) {
			_, cause, _ := strings.Cut(failure.Response, ": ")
			a.fail(cause, "")
		},
	})
	return err
}

func (a *Assessor) last() *report.AssessedCommand { return &a.commands[len(a.commands)-1] }

func addNote(c *report.AssessedCommand, note report.Note) {
	if rank(note.Grade) > rank(c.Grade) {
		c.Grade = note.Grade
	}
	if !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}

func (a *Assessor) fail(cause, fix string) {
	addNote(a.last(), report.Note{Grade: report.WillNotWork, Effect: "The command fails. " + sentence(cause), Fix: fix})
}

// Unsettled adds a note to the command that is running.
func (a *Assessor) Unsettled(f unsettled.Finding) {
	addNote(a.last(), report.Note{Grade: report.Differs, About: f.What, Effect: "emcue accepts this, and IBM MQ may refuse it. " + f.Doubt, Fix: f.Instead})
}

func (a *Assessor) run(text string) (mqsc.Outcome, string, error) {
	if len(a.commands) > maxAssessed {
		return mqsc.Failed, "", fmt.Errorf("there are more than %d commands; assess fewer files at a time", maxAssessed)
	}
	command, fault := mqsc.Parse(text)
	if fault != nil {
		a.last().Command = fault.Command()
		a.fail(fault.Cause(), faultFix(fault, text))
		return mqsc.Done, "", nil
	}
	a.last().Command = title(command)
	if len(command.Untracked) > 0 {
		addNote(a.last(), report.Note{Grade: report.WillNotWork, About: strings.Join(command.Untracked, " with "),
			Effect: "emcue has no value for such a field, and shows it blank.", Fix: "Do without it."})
	}
	if !asksAboutWhatRuns(command) {
		a.execute(command)
	}
	return mqsc.Done, "", nil
}

// asksAboutWhatRuns picks out the commands whose results would say nothing about the script, since nothing runs here.
func asksAboutWhatRuns(c *admin.Command) bool {
	if c.Form.Verb == "EMCUE" {
		return c.Form.Code != admin.CodeSetUser && c.Form.Code != admin.CodeDeleteUser
	}
	return c.Form.Code == mq.MQCMD_STOP_CONNECTION || c.Form.Shows && c.Kind() != 0 && c.Kind().Class() == attr.ClassStatus
}

var keysConverted = attr.Note{About: "SSLCIPH", Caveat: &attr.Caveat{Grade: attr.Differs,
	Effect: "emcue reads its keys from PKCS#12 or PEM, and never from a .kdb file.", Fix: "Convert the key repository if you must, as docs/reference/tls.md says."}}

func (a *Assessor) execute(command *admin.Command) {
	r := request{Command: command, manager: a.manager, sender: a.manager.Owner}
	switch _, result := r.execute(); {
	case command.Form.Shows && r.foundNothing(result):
		r.note = "it finds nothing on a new queue manager"
	case result.Failed():
		a.fail(cmp.Or(result.Why, mq.NameOf("MQRCCF", result.Reason), mq.NameOf("MQRC", result.Reason)), r.failureFix(result))
		return
	}
	if cipherSpec, _ := r.Setting(mq.MQCACH_SSL_CIPHER_SPEC); cipherSpec.Text() != "" && (r.kind() == attr.ServerConn || slices.Contains(messageChannels, r.kind())) {
		r.notes = append(r.notes, keysConverted)
	}
	for _, note := range r.notes {
		addNote(a.last(), reported(note))
	}
	if _, namesParent := r.Setting(mq.MQCA_PARENT); r.note != "" && r.notes == nil && !namesParent {
		addNote(a.last(), report.Note{Grade: report.Works, Effect: sentence(r.note)})
	}
	if _, given := r.Setting(mq.MQCA_PARENT); given {
		a.parentSet = len(a.commands)
	}
	if _, given := r.Setting(mq.MQCA_CONN_AUTH); given {
		a.connAuthSet = len(a.commands)
	}
}

func (r *request) foundNothing(result mq.Result) bool {
	return result.Reason == r.unknown().Reason || result.Reason == mq.MQRCCF_CHANNEL_NOT_FOUND
}

const protectsNothing = " A script goes on after it, without the protection that it was to give."

func faultFix(fault *mqsc.Error, text string) string {
	fix := "Correct it, or take out what is for another platform."
	if fault.Outcome() == mqsc.Failed {
		fix = "Take it out."
	} else if qmini.Insert.MatchString(text) {
		fix = "Only automatic configuration replaces inserts such as +QMNAME+. If the script is for that, assess a copy that has their values."
	}
	if strings.HasPrefix(fault.Command(), "SET ") && fault.Command() != "SET LOG" {
		fix += protectsNothing
	}
	return fix
}

func (r *request) failureFix(result mq.Result) string {
	switch {
	case result.Reason == mq.MQRC_FUNCTION_NOT_SUPPORTED:
		return "Take it out."
	case r.Form.Option("IGNSTATE") != nil && (r.Form.Verb == "DELETE" || r.Form.Verb == "STOP") && !r.On("IGNSTATE"):
		return "If the script only makes sure of that, add IGNSTATE(YES) or take the command out."
	case r.foundNothing(result) && strings.HasPrefix(cmp.Or(r.missing, r.Name), "DEV."):
		return "If the script is for the developer objects, give --dev."
	case r.foundNothing(result):
		return "If another script defines the object, assess that one first, in the same run."
	case isChannelRule(r.kind()):
		return "Correct it." + protectsNothing
	}
	return "Correct that, or take the command out."
}

// sentence makes one of a cause, which starts in lower case and has no full stop.
func sentence(cause string) string {
	cause = strings.TrimSpace(cause)
	if first, size := utf8.DecodeRuneInString(cause); size > 0 && !strings.HasPrefix(cause, "emcue") {
		cause = string(unicode.ToUpper(first)) + cause[size:]
	}
	if strings.HasSuffix(cause, "?") {
		return cause
	}
	return strings.TrimSuffix(cause, ".") + "."
}

// Assessment returns the grades, once every script has been read.
func (a *Assessor) Assessment() *report.Assessment {
	if a.connAuthSet > 0 { // its object may have been defined later
		for _, note := range connAuthNotes(a.manager) {
			addNote(&a.commands[a.connAuthSet-1], reported(note))
		}
	}
	if a.parentSet > 0 { // so may the way to it
		for _, note := range hierarchyNotes(a.manager) {
			addNote(&a.commands[a.parentSet-1], reported(note))
		}
	}
	result := &report.Assessment{QueueManager: a.manager.Name(), Commands: a.commands}
	counts := map[string]int{}
	for _, c := range a.commands {
		counts[c.Grade]++
	}
	s := &result.Summary
	s.Commands, s.Works, s.Differs, s.WillNotWork = len(a.commands), counts[report.Works], counts[report.Differs], counts[report.WillNotWork]
	return result
}
