package errorlog

// StoreAtRisk records a setting of the database under which acknowledged work could be lost.
func (l *Log) StoreAtRisk(warning string) {
	l.add(entry{
		id: "AMQ6125W", text: warning + ".", inserts: []string{warning},
		explanation: "Only the database's administrator can change that setting.", action: []string{"Turn it on in postgresql.conf, unless the messages do not matter."},
	}, false)
}
