package engine

// This file runs the scripts of a start, and notes what the start does not do.

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/command"
	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/text"
)

// maxStartNotes keeps a script in which everything fails from filling the log.
const maxStartNotes = 1000

func (q *QueueManager) note(format string, args ...any) {
	if count := len(q.manager.StartNotes); count <= maxStartNotes {
		note := fmt.Sprintf(format, args...)
		if count == maxStartNotes {
			note = fmt.Sprintf("more has failed; only the first %d notes are given", maxStartNotes)
		}
		q.manager.StartNotes = append(q.manager.StartNotes, note)
		q.log.NotApplied(note)
		if q.onNote != nil {
			q.onNote(note)
		}
	}
}

// setUp runs the scripts of the options, and then those of MQSCConfig. again may be nil.
func (q *QueueManager) setUp(place home.QMgr, options *Options, again command.Again) error {
	scripts := slices.Clone(options.Setup)
	if path := q.ini.MQSCConfig; path != "" {
		files, err := text.ReadFiles(within(place, path), ".mqsc")
		if err != nil {
			q.note("MQSCConfig cannot be read, so the definitions stay as they were: %v", err)
			files = nil
		}
		for _, file := range files {
			scripts = append(scripts, Script{Name: file.Name, Text: file.Data, Automatic: true})
		}
	}
	commands := q.commands
	if q.onNote != nil {
		commands = commands.Noting(q.onNote)
	}
	var transcript bytes.Buffer
	for _, script := range scripts {
		ccsid := os.Getenv(text.CCSIDVariable)
		decoded, err := text.Decode(script.Text, ccsid)
		if err != nil {
			return fmt.Errorf("%s: %w", script.Name, err)
		}
		var onError func(error)
		if options.OnSetupError != nil && !script.Required {
			onError = func(err error) { options.OnSetupError(text.Suspect(err, decoded, ccsid)) }
		}
		if script.Automatic {
			var output string
			output, err = q.runAutomatic(commands, script.Name, decoded, again)
			transcript.WriteString(output)
		} else {
			_, err = commands.RunRepeating(q.manager.Owner, script.Name, []byte(decoded), onError, again)
		}
		if err != nil {
			return text.Suspect(err, decoded, ccsid)
		}
	}
	if transcript.Len() > 0 && q.lock != nil {
		path := filepath.Join(filepath.Dir(place.ErrorLog()), "autocfgmqsc.LOG")
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, transcript.Bytes(), 0o600)); err != nil {
			q.note("the output of automatic configuration has not been kept: %v", err)
		}
	}
	return nil
}

func (q *QueueManager) runAutomatic(commands *command.Processor, name, script string, again command.Again) (output string, err error) {
	unportable := false
	suspicion := text.Suspicion(script, os.Getenv(text.CCSIDVariable))
	if suspicion != "" {
		suspicion = " (" + suspicion + ")"
	}
	commands = commands.Rewriting(func(command string) string {
		command, portable := q.withInserts(command)
		unportable = unportable || !portable
		return command
	})
	output, err = commands.RunRepeating(q.manager.Owner, name, []byte(script), func(failure error) {
		q.note("%s", strings.TrimSuffix(strings.Join(strings.Fields(failure.Error()), " "), ".")+suspicion)
	}, again)
	if unportable {
		q.note("%s: inserts such as +QMNAME+ were replaced, but IBM MQ does that only in a cluster-receiver channel", name)
	}
	return output, err
}
