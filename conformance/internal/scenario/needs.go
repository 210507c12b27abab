package scenario

import (
	"regexp"
	"slices"
	"strings"
)

var (
	ownName    = regexp.MustCompile(`^\$[A-Z]|^@`)
	ownTopic   = regexp.MustCompile(`(^|[^$])\$[A-Z]`)
	ownPCF     = regexp.MustCompile(`^(INQUIRE_|PING_Q_MGR$|ESCAPE .*_TEXT="dis |\w+ MQCA\w+_NAME="?\$[A-Z])`)
	ownCommand = regexp.MustCompile(`^(DISPLAY .*|[A-Z]+ [A-Z]+\('?\$[A-Z].*)$`)

	channelCommand = regexp.MustCompile(`^(DEFINE CHANNEL|SET CHLAUTH)\('?\$`)
)

// needs returns the marks without which the step must not run on somebody's real queue manager.
func (s Step) needs(inNetwork bool) (needs []string) {
	switch {
	case s.Verb == "cluster":
		return []string{NeedsNetwork, NeedsCluster, NeedsSystem}
	case s.Verb == "link", slices.Contains(Sites, s.Connection):
		needs = append(needs, NeedsNetwork)
	}
	if need := s.need(inNetwork); need != "" {
		needs = append(needs, need)
	}
	return needs
}

func (s Step) need(inNetwork bool) string {
	switch s.Verb {
	case "stop", "quiesce", "reconnect", "resume", "restart":
		return NeedsRestart
	case "channel", "env", "file", "table", "cut", "mend":
		return NeedsClient
	case "change", "undo":
		return NeedsSystem
	case "mqsc":
		if !ownCommand.MatchString(s.Command) {
			return NeedsSystem
		}
		if channelCommand.MatchString(s.Command) && !inNetwork { // only then are channels cleaned up
			return NeedsClient
		}
	case "pcf":
		if !ownPCF.MatchString(s.Command) {
			return NeedsSystem
		}
	case "open", "put1", "topic", "publish", "sub":
		if !s.namesOwnObjects() {
			return NeedsSystem
		}
	}
	return ""
}

func (s Step) namesOwnObjects() bool {
	subject := "ObjectString"
	if s.Verb == "open" || s.Verb == "put1" {
		subject = "ObjectName"
	}
	names := map[string]string{}
	for _, arg := range s.Args {
		field := arg.Field[strings.LastIndex(arg.Field, ".")+1:]
		if _, given := names[subject]; arg.IsText() && !given {
			field = subject
		}
		names[field] = arg.Value
	}
	for _, field := range []string{"ObjectName", "SubName"} {
		if names[field] != "" && !ownName.MatchString(names[field]) {
			return false
		}
	}
	// Below a topic object of the scenario's own, any string is its own too.
	return names["ObjectName"] != "" || names["ObjectString"] == "" || ownTopic.MatchString(names["ObjectString"])
}
