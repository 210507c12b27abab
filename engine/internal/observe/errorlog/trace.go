package errorlog

// TraceLost records that calls are missing from the activity trace messages.
func (l *Log) TraceLost(why string) {
	l.add(entry{
		id: "AMQ8999W", text: "Activity trace records were dropped.", explanation: "The cause: " + why,
		action: []string{"Read the trace messages sooner, trace fewer programs, or turn the trace off with ALTER QMGR ACTVTRC(OFF)."},
	}, true)
}
