package attr

// This file words what emcue does not do. A row names its caveat with but. Once the attribute works, write effective in its place.

// kindCaveats has the kinds of which no object works. Once one does, delete its line: a test then asks about each of its rows.
var kindCaveats = map[Kind]*Caveat{
	ClusterSender:   carriedByLink,
	ClusterReceiver: carriedByLink,
	AMQPChannel:     noAMQP,
	LU62Listener:    onlyTCP,
	NetBIOSListener: onlyTCP,
	SPXListener:     onlyTCP,
	LDAPRevocation:  noRevocation,
	OCSPRevocation:  noRevocation,
	LDAPPasswords:   noLDAP,
	CommInfo:        noMulticasting,
}

func missing(effect, fix string) *Caveat { return &Caveat{WillNotWork, effect, fix} }

func harmless(effect string) *Caveat { return &Caveat{Differs, effect, "You need do nothing."} }

// What will not work.
var (
	noWorkloadExit = missing("emcue runs no exits, so the standard workload algorithm makes every choice.", "Use CLWLRANK, CLWLPRTY and CLWLWGHT, and clear CLWLEXIT.")
	noAMQP         = missing("emcue does not speak AMQP, so nothing listens on the channel's port.", "Use the MQI or the REST API.")
	onlyTCP        = missing("emcue connects only by TCP.", "Use TRPTYPE(TCP).")
	noMulticasting = missing("emcue sends no multicast, so publications reach subscribers only through their queues.",
		"Have programs connect and subscribe in the ordinary way.")
	noChannelExits = missing("emcue runs no exits, so the channel does not run, and refuses whoever connects.",
		"Put TLS, passwords or CHLAUTH records in the exit's place, and then clear the attribute.")
	noDefinitionExit = missing("emcue runs no exits, so it defines no channel automatically.", "Define the channels, or clear CHADEXIT.")
	noLDAP           = missing("emcue does not use LDAP. While CONNAUTH names such an object, a client that gives a password is refused, and no group comes from the directory.",
		"Use an AUTHINFO of type IDPWOS, and set passwords and groups with emcue user add.")
	noPAM        = missing("emcue checks only its own passwords, and never asks PAM.", "Set each with emcue user add.")
	noRevocation = missing("emcue does not check whether a certificate is revoked. While SSLCRLNL is set, it refuses every TLS connection.",
		"Clear SSLCRLNL, and block each revoked certificate with a CHLAUTH record on its SERIALNUMBER.")
	noCertifiedTLS = missing("emcue has no FIPS or Suite B mode and uses no cryptographic hardware, so it refuses every TLS connection.",
		"Clear the setting, and name a CipherSpec on each channel.")
	noKeyResets         = missing("emcue does not change a TLS connection's secret key after a count of bytes.", "If your policy needs new keys, have clients connect again.")
	alwaysValidates     = missing("The queue manager always validates a client's certificate.", "Add the certificate's issuer to the key repository.")
	alwaysServing       = missing("The command server always starts with the queue manager.", "To keep PCF commands out, set PUT(DISABLED) on SYSTEM.ADMIN.COMMAND.QUEUE.")
	noAccountingData    = missing("emcue writes no accounting messages.", "Use emcue trace, or the metrics of emcue serve --http.")
	noStatisticsData    = missing("emcue writes no statistics messages.", "Use RESET QSTATS, or the metrics of emcue serve --http.")
	noChannelMonitoring = missing("emcue does not time a client's calls, so the monitoring fields of DISPLAY CHSTATUS stay at zero.", "Use its counts of calls and bytes.")
	noRouteRecording    = missing("emcue records no activity reports or trace-route replies.", "Use emcue trace.")
	noOpenTelemetry     = missing("emcue makes no OpenTelemetry spans, and passes on no trace context by itself.", "Have programs carry it in message properties.")
	noCommandEvents     = missing("emcue raises no command events.", "Use CONFIGEV(ENABLED), which reports changes to definitions.")
	noLoggerEvents      = missing("emcue has no log extents, and raises no logger events.", "Use emcue backup in place of archiving logs.")
	noIntervalEvents    = missing("emcue raises no service interval events.", "Set MONQ, and watch MSGAGE in DISPLAY QSTATUS.")
	onlyRefusalEvents   = missing("emcue raises authority events only for refusals.", "Use emcue trace to see the calls that are allowed.")
	noCustom            = missing("emcue reads nothing from CUSTOM but the CAPEXPRY of a queue or a topic.", "Take the rest out.")
	noCells             = missing("emcue has no name service, so only this queue manager knows the queue.", "Use SCOPE(QMGR).")
	noFileLimit         = missing("A queue has no file of its own, so its size on disk is not limited.", "Limit it with MAXDEPTH and MAXMSGL.")
)

// What differs harmlessly.
var (
	tunesClusters         = harmless("A cluster's publications always go directly to the members that want them.")
	oneClusterXmitQ       = harmless("Every message for a cluster waits on SYSTEM.CLUSTER.TRANSMIT.QUEUE, where one member's do not hold up another's.")
	carriedByLink         = harmless("NATS carries a cluster's traffic, so of a cluster channel only the name, CLUSTER, CLUSNL, NETPRTY and the CLWL attributes have an effect.")
	tunesMonitoring       = harmless("It tunes records or events that emcue does not write.")
	tunesExits            = harmless("It is for an exit, and emcue runs none.")
	noDistributionHeaders = harmless("A distribution list puts a message of its own on the transmission queue for each destination.")
	tunesSNA              = harmless("It is for SNA or a security exit, and emcue uses neither.")
	noMediaImages         = harmless("emcue keeps no media images. emcue backup serves their purpose.")
	noReadAhead           = harmless("A client gets one message for each call, with no read-ahead.")
	noCompression         = harmless("Data crosses the network uncompressed.")
	noSharedSockets       = &Caveat{Differs, "Each connection has a socket of its own, so MAXINST and MAXINSTC count connections.", "Raise those limits if you have set them."}
	systemBacklog         = harmless("The kernel's somaxconn limits the connections that wait.")
	tunesMulticast        = harmless("It tunes multicast, which emcue does not send.")
	noInitialKey          = &Caveat{Differs, "The store holds KEYRPWD unencrypted.", "Protect the store and its backups."}
	alwaysSyncpoint       = harmless("A queued publication always leaves its queue in the same commit as its copies.")
	sameEverywhere        = &Caveat{Grade: Works} // IBM MQ on Linux does not act on it either
)
