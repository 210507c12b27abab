package observe

import (
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Names is a pattern of names, in which * stands for any characters and ? for one. The zero value matches every name.
type Names struct{ pattern *topic.Pattern }

func parseNames(text string) Names {
	if text == "" {
		return Names{}
	}
	pattern, _ := topic.Parse(strings.ReplaceAll(text, "%", "%%"), true) // every escape is whole
	return Names{pattern}
}

// Programs returns a pattern of programs' names. A queue manager keeps only the start of a long name, so the pattern is cut to match.
func Programs(text string) Names {
	if len(text) > mq.MQ_APPL_NAME_LENGTH && !strings.Contains(text[:mq.MQ_APPL_NAME_LENGTH], "*") {
		text = text[:mq.MQ_APPL_NAME_LENGTH]
	}
	return parseNames(text)
}

// Channels returns a pattern of channels' names.
func Channels(text string) Names { return parseNames(text) }

// Match reports whether the pattern covers any of the names. Only the zero value covers an empty one.
func (n Names) Match(names ...string) bool {
	if n.pattern == nil {
		return true
	}
	for _, name := range names {
		if name != "" && n.pattern.Matches(name) {
			return true
		}
	}
	return false
}
