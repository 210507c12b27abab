package errorlog

// StoreAtRisk records a setting of the database under which acknowledged work could be lost.
func (l *Log) StoreAtRisk(warning string) {
	l.add(entry{
		id: "AMQ6125W", text: warning + ".", inserts: []string{warning},
		explanation: "Only the database's administrator can change that setting.", action: []string{"Turn it on in postgresql.conf, unless the messages do not matter."},
	}, false)
}

// DiskShort records a write that was refused for want of disk space.
func (l *Log) DiskShort() {
	l.add(entry{
		id: "AMQ7463E", text: "A write was refused, because the store's disk is short of space.",
		explanation: "Persistent messages and definitions may be refused until there is room. Gets go on.",
		action:      []string{"Get or clear some messages, or free some space on that disk."},
	}, true)
}
