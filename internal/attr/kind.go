// Package attr is the one table of object attributes, and the immutable objects made from it.
// MQSC, PCF, MQINQ, MQSET, the store and the reference docs all read it.
//
// To add a type of object, write its rows in a file of their own, then give it a Kind and a line in layouts.
// Types that share an MQSC word, as channels do, share rows: see Definition.on and Definition.selector.
package attr

import "slices"

// Class is a name space of objects. The numbers are stored, so they never change.
type Class uint8

// The classes.
const (
	ClassQMgr  Class = 1
	ClassQueue Class = 2
	ClassTopic Class = 3
	ClassSub   Class = 4

	ClassNamelist      Class = 5
	ClassProcess       Class = 6
	ClassChannel       Class = 7
	ClassClientChannel Class = 8
	ClassListener      Class = 9
	ClassAuthInfo      Class = 10
	ClassService       Class = 11
	ClassCommInfo      Class = 12
)

// Kind is a type of object. The numbers are stored, so they never change.
type Kind uint8

// The kinds.
const (
	QMgr    Kind = 1
	QLocal  Kind = 2
	QModel  Kind = 3
	QAlias  Kind = 4
	QRemote Kind = 5
	Topic   Kind = 6
	Sub     Kind = 7

	Namelist Kind = 8
	Process  Kind = 9
	Service  Kind = 10
	CommInfo Kind = 11

	Sender          Kind = 12
	Server          Kind = 13
	Receiver        Kind = 14
	Requester       Kind = 15
	ClientConn      Kind = 16
	ServerConn      Kind = 17
	ClusterSender   Kind = 18
	ClusterReceiver Kind = 19
	AMQPChannel     Kind = 20

	TCPListener     Kind = 21
	LU62Listener    Kind = 22
	NetBIOSListener Kind = 23
	SPXListener     Kind = 24

	LDAPRevocation Kind = 25
	OCSPRevocation Kind = 26
	OSPasswords    Kind = 27
	LDAPPasswords  Kind = 28

	ChannelStatus  Kind = 29
	ListenerStatus Kind = 30
	ServiceStatus  Kind = 31
	Installation   Kind = 32
)

var layouts = [...]*layout{
	QMgr:    newLayout(QMgr, ClassQMgr, "QMGR", "", qmgrRows),
	QLocal:  newLayout(QLocal, ClassQueue, "QLOCAL", "SYSTEM.DEFAULT.LOCAL.QUEUE", queueRows),
	QModel:  newLayout(QModel, ClassQueue, "QMODEL", "SYSTEM.DEFAULT.MODEL.QUEUE", queueRows),
	QAlias:  newLayout(QAlias, ClassQueue, "QALIAS", "SYSTEM.DEFAULT.ALIAS.QUEUE", queueRows),
	QRemote: newLayout(QRemote, ClassQueue, "QREMOTE", "SYSTEM.DEFAULT.REMOTE.QUEUE", queueRows),
	Topic:   newLayout(Topic, ClassTopic, "TOPIC", "SYSTEM.DEFAULT.TOPIC", topicRows),
	Sub:     newLayout(Sub, ClassSub, "SUB", "SYSTEM.DEFAULT.SUB", subRows),

	Namelist: newLayout(Namelist, ClassNamelist, "NAMELIST", "SYSTEM.DEFAULT.NAMELIST", namelistRows),
	Process:  newLayout(Process, ClassProcess, "PROCESS", "SYSTEM.DEFAULT.PROCESS", processRows),
	Service:  newLayout(Service, ClassService, "SERVICE", "SYSTEM.DEFAULT.SERVICE", serviceRows),
	CommInfo: newLayout(CommInfo, ClassCommInfo, "COMMINFO", "SYSTEM.DEFAULT.COMMINFO.MULTICAST", commInfoRows),

	Sender:          newLayout(Sender, ClassChannel, "CHANNEL", "SYSTEM.DEF.SENDER", channelRows),
	Server:          newLayout(Server, ClassChannel, "CHANNEL", "SYSTEM.DEF.SERVER", channelRows),
	Receiver:        newLayout(Receiver, ClassChannel, "CHANNEL", "SYSTEM.DEF.RECEIVER", channelRows),
	Requester:       newLayout(Requester, ClassChannel, "CHANNEL", "SYSTEM.DEF.REQUESTER", channelRows),
	ClientConn:      newLayout(ClientConn, ClassClientChannel, "CHANNEL", "SYSTEM.DEF.CLNTCONN", channelRows),
	ServerConn:      newLayout(ServerConn, ClassChannel, "CHANNEL", "SYSTEM.DEF.SVRCONN", channelRows),
	ClusterSender:   newLayout(ClusterSender, ClassChannel, "CHANNEL", "SYSTEM.DEF.CLUSSDR", channelRows),
	ClusterReceiver: newLayout(ClusterReceiver, ClassChannel, "CHANNEL", "SYSTEM.DEF.CLUSRCVR", channelRows),
	AMQPChannel:     newLayout(AMQPChannel, ClassChannel, "CHANNEL", "SYSTEM.DEF.AMQP", channelRows),

	TCPListener:     newLayout(TCPListener, ClassListener, "LISTENER", "SYSTEM.DEFAULT.LISTENER.TCP", listenerRows),
	LU62Listener:    newLayout(LU62Listener, ClassListener, "LISTENER", "", listenerRows),
	NetBIOSListener: newLayout(NetBIOSListener, ClassListener, "LISTENER", "", listenerRows),
	SPXListener:     newLayout(SPXListener, ClassListener, "LISTENER", "", listenerRows),

	LDAPRevocation: newLayout(LDAPRevocation, ClassAuthInfo, "AUTHINFO", "SYSTEM.DEFAULT.AUTHINFO.CRLLDAP", authInfoRows),
	OCSPRevocation: newLayout(OCSPRevocation, ClassAuthInfo, "AUTHINFO", "SYSTEM.DEFAULT.AUTHINFO.OCSP", authInfoRows),
	OSPasswords:    newLayout(OSPasswords, ClassAuthInfo, "AUTHINFO", "SYSTEM.DEFAULT.AUTHINFO.IDPWOS", authInfoRows),
	LDAPPasswords:  newLayout(LDAPPasswords, ClassAuthInfo, "AUTHINFO", "SYSTEM.DEFAULT.AUTHINFO.IDPWLDAP", authInfoRows),

	ChannelStatus:  statusLayout(ChannelStatus, "CHSTATUS", channelStatusRows),
	ListenerStatus: statusLayout(ListenerStatus, "LSSTATUS", listenerStatusRows),
	ServiceStatus:  statusLayout(ServiceStatus, "SVSTATUS", serviceRows),
	Installation:   statusLayout(Installation, "INSTALLATION", installationRows),

	QStatus:           statusLayout(QStatus, "QSTATUS", queueStatusRows),
	QHandleStatus:     statusLayout(QHandleStatus, "QSTATUS", queueHandleRows),
	QStatistics:       statusLayout(QStatistics, "QSTATS", queueStatisticsRows),
	TopicStatus:       statusLayout(TopicStatus, "TPSTATUS", topicStatusRows),
	TopicSubStatus:    statusLayout(TopicSubStatus, "TPSTATUS", topicSubRows),
	TopicPubStatus:    statusLayout(TopicPubStatus, "TPSTATUS", topicPubRows),
	SubStatus:         statusLayout(SubStatus, "SBSTATUS", subStatusRows),
	PubSubStatus:      statusLayout(PubSubStatus, "PUBSUB", pubSubStatusRows),
	Connection:        statusLayout(Connection, "CONN", connectionRows),
	ConnectionHandle:  statusLayout(ConnectionHandle, "CONN", connectionHandleRows),
	QMgrStatus:        statusLayout(QMgrStatus, "QMSTATUS", qmgrStatusRows),
	ApplicationStatus: statusLayout(ApplicationStatus, "APSTATUS", applicationStatusRows),

	AuthRecord:      statusLayout(AuthRecord, "AUTHREC", authorityRows),
	EntityAuthority: statusLayout(EntityAuthority, "ENTAUTH", authorityRows),
	AuthService:     statusLayout(AuthService, "AUTHSERV", authServiceRows),
	ClusterQMgr:     statusLayout(ClusterQMgr, "CLUSQMGR", clusterQMgrRows),
	ClusterQueue:    statusLayout(ClusterQueue, "QCLUSTER", clusterQueueRows),
	ClusterTopic:    statusLayout(ClusterTopic, "TCLUSTER", clusterTopicRows),

	BlockUser:  newLayout(BlockUser, ClassStatus, "CHLAUTH", "", channelRuleRows),
	BlockAddr:  newLayout(BlockAddr, ClassStatus, "CHLAUTH", "", channelRuleRows),
	SSLPeerMap: newLayout(SSLPeerMap, ClassStatus, "CHLAUTH", "", channelRuleRows),
	AddressMap: newLayout(AddressMap, ClassStatus, "CHLAUTH", "", channelRuleRows),
	UserMap:    newLayout(UserMap, ClassStatus, "CHLAUTH", "", channelRuleRows),
	QMgrMap:    newLayout(QMgrMap, ClassStatus, "CHLAUTH", "", channelRuleRows),
}

// idLimit is above the PCF id of every attribute.
const idLimit = 8000

// layout is one kind's part of the table.
type layout struct {
	class                Class
	word, defaultObject  string
	rows                 []*Definition // in display order
	nameRow, selectorRow *Definition
	// positions holds, by id, one more than the row's index, so that a read on the put path is no search.
	positions [idLimit]uint8
	defaults  Object
}

func newLayout(kind Kind, class Class, word, defaultObject string, table []Definition) *layout {
	l := &layout{class: class, word: word, defaultObject: defaultObject, defaults: Object{kind: kind}}
	l.defaults.layout = l
	for _, row := range table {
		if row.kinds != nil && !slices.Contains(row.kinds, kind) {
			continue
		}
		if row.Type == Integer {
			row.slot = len(l.defaults.numbers)
			l.defaults.numbers = append(l.defaults.numbers, row.Default.number)
		} else {
			row.slot = len(l.defaults.texts)
			l.defaults.texts = append(l.defaults.texts, row.Default.text)
		}
		switch row.Role {
		case ObjectName:
			l.nameRow = &row
		case KindSelector:
			l.selectorRow = &row
		}
		l.rows = append(l.rows, &row)
		l.positions[row.ID] = uint8(len(l.rows))
	}
	return l
}

func (l *layout) find(id int32) *Definition {
	if uint32(id) >= idLimit || l.positions[id] == 0 {
		return nil
	}
	return l.rows[l.positions[id]-1]
}

// Kinds returns every kind of object, which leaves out those of status.
func Kinds() (kinds []Kind) {
	for kind, l := range layouts {
		if l != nil && l.class != ClassStatus {
			kinds = append(kinds, Kind(kind))
		}
	}
	return kinds
}

func (k Kind) known() bool { return int(k) < len(layouts) && layouts[k] != nil }

// Class returns the name space of the kind's objects.
func (k Kind) Class() Class { return layouts[k].class }

// String returns the kind's MQSC word.
func (k Kind) String() string {
	if !k.known() {
		return "UNKNOWN"
	}
	return layouts[k].word
}

// Title is String, with the type as well where several kinds share the word.
func (k Kind) Title() string {
	if selector := k.Selector(); selector != nil && k.String() == k.NameAttribute().Keyword && len(selector.Words) > 2 {
		word, _ := selector.WordFor(selector.Default.number)
		return k.String() + " with " + selector.Keyword + "(" + word + ")"
	}
	return k.String()
}

// DefaultObject names the object from which DEFINE takes what it is not given. Without one, it takes the table's defaults.
func (k Kind) DefaultObject() string { return layouts[k].defaultObject }

// Attributes returns the kind's rows in display order. They are read-only.
func (k Kind) Attributes() []*Definition { return layouts[k].rows }

// Attribute returns the row with this PCF id, or nil.
func (k Kind) Attribute(id int32) *Definition { return layouts[k].find(id) }

// NameAttribute returns the row that holds an object's name.
func (k Kind) NameAttribute() *Definition { return layouts[k].nameRow }

// Selector returns the row whose default tells this kind from the others of its class, or nil.
func (k Kind) Selector() *Definition { return layouts[k].selectorRow }

// Keyword returns the row that an upper-case MQSC word names, or nil.
func (k Kind) Keyword(word string) *Definition {
	for _, row := range layouts[k].rows {
		if row.Named(word) {
			return row
		}
	}
	return nil
}

// Kinds returns the kinds that share this name space.
func (c Class) Kinds() []Kind {
	return slices.DeleteFunc(Kinds(), func(k Kind) bool { return k.Class() != c })
}

// Has reports whether any kind of the class has the attribute.
func (c Class) Has(id int32) bool {
	return slices.ContainsFunc(layouts[:], func(l *layout) bool { return l != nil && l.class == c && l.find(id) != nil })
}

// Width returns the number of characters that MQINQ gives for a character selector.
func Width(id int32) (width int, known bool) {
	for _, l := range layouts {
		if l == nil {
			continue
		}
		if row := l.find(id); row != nil && row.Type == String {
			return row.Width, true
		}
	}
	return 0, false
}

// MQSettable reports whether MQSET can change the attribute.
func MQSettable(id int32) bool {
	row := QLocal.Attribute(id)
	return row != nil && row.MQSET
}
