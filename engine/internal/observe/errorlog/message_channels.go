package errorlog

import "strings"

// ChannelEntry is an entry about a message channel. Package announce words them.
type ChannelEntry struct {
	// Message is the id, a colon and the first line.
	Message, Explanation, Action string
	Inserts                      []string
	Numbers                      []int
}

// MessageChannel records an entry. With countRepeats, those like it that follow are only counted, for a while.
func (l *Log) MessageChannel(e ChannelEntry, countRepeats bool) {
	id, text, _ := strings.Cut(e.Message, ": ")
	l.add(entry{
		id: id, text: text, explanation: e.Explanation, action: []string{e.Action}, inserts: append([]string(nil), e.Inserts...), numbers: e.Numbers,
	}, countRepeats)
}

// MessageChannelStopped records a STOP CHANNEL.
func (l *Log) MessageChannelStopped(name string) {
	l.add(entry{
		id: "AMQ9528W", text: "User requested channel " + quoted(name) + " to be stopped.",
		explanation: "Messages wait on the transmission queue meanwhile.", inserts: []string{name},
		action: []string{"If DISPLAY CHSTATUS shows it as STOPPED, only START CHANNEL lets it run again."},
	}, false)
}
