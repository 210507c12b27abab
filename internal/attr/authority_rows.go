package attr

import "github.com/emcue-mq/emcue/internal/mq"

// The kinds that show authority. The records themselves are not objects: see internal/admin/grant.
const (
	AuthRecord Kind = 96 + iota
	EntityAuthority
	AuthService
)

// Authorities holds the words of AUTHADD, AUTHRMV and AUTHLIST.
var Authorities = []Word{
	{"NONE", mq.MQAUTH_NONE}, {"ALTUSR", mq.MQAUTH_ALT_USER_AUTHORITY}, {"BROWSE", mq.MQAUTH_BROWSE}, {"CHG", mq.MQAUTH_CHANGE},
	{"CLR", mq.MQAUTH_CLEAR}, {"CONNECT", mq.MQAUTH_CONNECT}, {"CRT", mq.MQAUTH_CREATE}, {"DLT", mq.MQAUTH_DELETE},
	{"DSP", mq.MQAUTH_DISPLAY}, {"GET", mq.MQAUTH_INPUT}, {"INQ", mq.MQAUTH_INQUIRE}, {"PUT", mq.MQAUTH_OUTPUT},
	{"PASSALL", mq.MQAUTH_PASS_ALL_CONTEXT}, {"PASSID", mq.MQAUTH_PASS_IDENTITY_CONTEXT}, {"SET", mq.MQAUTH_SET},
	{"SETALL", mq.MQAUTH_SET_ALL_CONTEXT}, {"SETID", mq.MQAUTH_SET_IDENTITY_CONTEXT}, {"CTRL", mq.MQAUTH_CONTROL},
	{"CTRLX", mq.MQAUTH_CONTROL_EXTENDED}, {"PUB", mq.MQAUTH_PUBLISH}, {"SUB", mq.MQAUTH_SUBSCRIBE}, {"RESUME", mq.MQAUTH_RESUME},
	{"SYSTEM", mq.MQAUTH_SYSTEM}, {"ALL", mq.MQAUTH_ALL}, {"ALLADM", mq.MQAUTH_ALL_ADMIN}, {"ALLMQI", mq.MQAUTH_ALL_MQI},
}

var authorityRows = []Definition{
	text(mq.MQCACF_AUTH_PROFILE_NAME, "PROFILE", mq.MQ_AUTH_PROFILE_NAME_LENGTH).as(ObjectName).on(AuthRecord),
	text(mq.MQCACF_OBJECT_NAME, "OBJNAME", mq.MQ_OBJECT_NAME_LENGTH).as(ObjectName).on(EntityAuthority),
	varying(mq.MQCACF_ENTITY_NAME, "ENTITY", mq.MQ_ENTITY_NAME_LENGTH),
	choice(mq.MQIACF_ENTITY_TYPE, "ENTTYPE", Word{"PRINCIPAL", mq.MQZAET_PRINCIPAL}, Word{"GROUP", mq.MQZAET_GROUP}),
	choice(mq.MQIACF_OBJECT_TYPE, "OBJTYPE",
		Word{"AUTHINFO", mq.MQOT_AUTH_INFO}, Word{"CHANNEL", mq.MQOT_CHANNEL}, Word{"CLNTCONN", mq.MQOT_CLNTCONN_CHANNEL},
		Word{"COMMINFO", mq.MQOT_COMM_INFO}, Word{"LISTENER", mq.MQOT_LISTENER}, Word{"NAMELIST", mq.MQOT_NAMELIST},
		Word{"PROCESS", mq.MQOT_PROCESS}, Word{"QUEUE", mq.MQOT_Q}, Word{"QMGR", mq.MQOT_Q_MGR},
		Word{"RQMNAME", mq.MQOT_REMOTE_Q_MGR_NAME}, Word{"SERVICE", mq.MQOT_SERVICE}, Word{"TOPIC", mq.MQOT_TOPIC}).as(Identifier),
	choice(mq.MQIACF_AUTHORIZATION_LIST, "AUTHLIST", Authorities...).list(len(Authorities)),
}

var authServiceRows = []Definition{
	text(mq.MQCACF_SERVICE_COMPONENT, "SERVCOMP", mq.MQ_SERVICE_COMPONENT_LENGTH).as(ObjectName),
	counter(mq.MQIACF_INTERFACE_VERSION, "IFVER"),
	noYes(mq.MQIACF_USER_ID_SUPPORT, "UIDSUPP"),
}
