package qmgr

// OpensNoPort is said of each listener that a joined queue manager starts from a definition.
const OpensNoPort = "opens no port here, because channels are joined inside the process; for clients, give --listen"
