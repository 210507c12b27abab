// Package grant is the vocabulary of authority: rights, the types of object that they apply to, profiles and records.
package grant

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Rights is a set of authorities, as MQZAO_ bits. The values are part of the stored format.
type Rights uint32

// The single authorities.
const (
	Connect       Rights = mq.MQZAO_CONNECT
	Browse        Rights = mq.MQZAO_BROWSE
	Get           Rights = mq.MQZAO_INPUT
	Put           Rights = mq.MQZAO_OUTPUT
	Inquire       Rights = mq.MQZAO_INQUIRE
	Set           Rights = mq.MQZAO_SET
	PassIdentity  Rights = mq.MQZAO_PASS_IDENTITY_CONTEXT
	PassAll       Rights = mq.MQZAO_PASS_ALL_CONTEXT
	SetIdentity   Rights = mq.MQZAO_SET_IDENTITY_CONTEXT
	SetAll        Rights = mq.MQZAO_SET_ALL_CONTEXT
	AlternateUser Rights = mq.MQZAO_ALTERNATE_USER_AUTHORITY
	Publish       Rights = mq.MQZAO_PUBLISH
	Subscribe     Rights = mq.MQZAO_SUBSCRIBE
	Resume        Rights = mq.MQZAO_RESUME
	Create        Rights = mq.MQZAO_CREATE
	Delete        Rights = mq.MQZAO_DELETE
	Display       Rights = mq.MQZAO_DISPLAY
	Change        Rights = mq.MQZAO_CHANGE
	Clear         Rights = mq.MQZAO_CLEAR
	Control       Rights = mq.MQZAO_CONTROL
	ControlMore   Rights = mq.MQZAO_CONTROL_EXTENDED
	System        Rights = mq.MQZAO_SYSTEM
)

const (
	contextRights = PassIdentity | PassAll | SetIdentity | SetAll
	mqiRights     = Connect | Browse | Get | Put | Inquire | Set | contextRights | AlternateUser | Publish | Subscribe | Resume
	adminRights   = Delete | Display | Change | Clear | Control | ControlMore
)

// Word is a name for one authority or several.
type Word struct {
	// Name is setmqaut's. MQSC's is the same in upper case.
	Name   string
	PCF    int32
	Rights Rights
}

// Words lists the single authorities, in dspmqaut's order.
var Words = []Word{
	{"get", mq.MQAUTH_INPUT, Get}, {"browse", mq.MQAUTH_BROWSE, Browse}, {"put", mq.MQAUTH_OUTPUT, Put},
	{"inq", mq.MQAUTH_INQUIRE, Inquire}, {"set", mq.MQAUTH_SET, Set},
	{"connect", mq.MQAUTH_CONNECT, Connect}, {"altusr", mq.MQAUTH_ALT_USER_AUTHORITY, AlternateUser},
	{"crt", mq.MQAUTH_CREATE, Create}, {"dlt", mq.MQAUTH_DELETE, Delete}, {"chg", mq.MQAUTH_CHANGE, Change}, {"dsp", mq.MQAUTH_DISPLAY, Display},
	{"passid", mq.MQAUTH_PASS_IDENTITY_CONTEXT, PassIdentity}, {"passall", mq.MQAUTH_PASS_ALL_CONTEXT, PassAll},
	{"setid", mq.MQAUTH_SET_IDENTITY_CONTEXT, SetIdentity}, {"setall", mq.MQAUTH_SET_ALL_CONTEXT, SetAll},
	{"clr", mq.MQAUTH_CLEAR, Clear}, {"pub", mq.MQAUTH_PUBLISH, Publish}, {"sub", mq.MQAUTH_SUBSCRIBE, Subscribe}, {"resume", mq.MQAUTH_RESUME, Resume},
	{"ctrl", mq.MQAUTH_CONTROL, Control}, {"ctrlx", mq.MQAUTH_CONTROL_EXTENDED, ControlMore}, {"system", mq.MQAUTH_SYSTEM, System},
}

// Collectives stand for as many of their rights as a type of object has. None includes crt.
var Collectives = []Word{
	{"none", mq.MQAUTH_NONE, 0}, {"all", mq.MQAUTH_ALL, mqiRights | adminRights | System},
	{"alladm", mq.MQAUTH_ALL_ADMIN, adminRights}, {"allmqi", mq.MQAUTH_ALL_MQI, mqiRights},
}

// Names returns the rights' names, in dspmqaut's order.
func (r Rights) Names() []string {
	names := []string{}
	for _, word := range Words {
		if r&word.Rights != 0 {
			names = append(names, word.Name)
		}
	}
	return names
}

// List returns the rights as MQAUTH_ values, in MQSC's order. No rights is MQAUTH_NONE.
func (r Rights) List() (list []int32) {
	for _, word := range Words {
		if r&word.Rights != 0 {
			list = append(list, word.PCF)
		}
	}
	slices.Sort(list)
	if list == nil {
		return []int32{mq.MQAUTH_NONE}
	}
	return list
}

// String joins the names as the error log does.
func (r Rights) String() string { return strings.Join(r.Names(), "/") }

// ObjectType is a type of object that has authority records.
type ObjectType struct {
	// Code is an MQOT_ value. It is stored.
	Code int32
	// Names are setmqaut's. The first, in upper case, is MQSC's.
	Names []string
	// Rights are those that apply.
	Rights Rights
}

const definable = Create | Delete | Change | Display

// ObjectTypes lists every type.
var ObjectTypes = []ObjectType{
	{mq.MQOT_Q_MGR, []string{"qmgr"}, definable | Connect | AlternateUser | Inquire | Set | contextRights | Control | System},
	{mq.MQOT_Q, []string{"queue", "q"}, definable | Browse | Get | Put | Inquire | Set | contextRights | Clear},
	{mq.MQOT_TOPIC, []string{"topic", "top"}, definable | Publish | Subscribe | Resume | contextRights | Clear | Control},
	{mq.MQOT_NAMELIST, []string{"namelist", "nl"}, definable | Inquire},
	{mq.MQOT_PROCESS, []string{"process", "prcs"}, definable | Inquire | Set},
	{mq.MQOT_AUTH_INFO, []string{"authinfo"}, definable | Inquire},
	{mq.MQOT_CHANNEL, []string{"channel", "chl"}, definable | Control | ControlMore},
	{mq.MQOT_CLNTCONN_CHANNEL, []string{"clntconn", "clcn"}, definable},
	{mq.MQOT_LISTENER, []string{"listener", "lstr"}, definable | Control},
	{mq.MQOT_SERVICE, []string{"service", "srvc"}, definable | Control},
	{mq.MQOT_COMM_INFO, []string{"comminfo"}, definable},
	{mq.MQOT_REMOTE_Q_MGR_NAME, []string{"rqmname", "rqmn"}, definable | Browse | Get | Put | Inquire | Set | contextRights | Clear},
}

// TypeOf returns the type with an MQOT_ code, or nil.
func TypeOf(code int32) *ObjectType {
	return findType(func(t ObjectType) bool { return t.Code == code })
}

// TypeNamed returns the type that setmqaut calls name, or nil.
func TypeNamed(name string) *ObjectType {
	return findType(func(t ObjectType) bool { return slices.Contains(t.Names, name) })
}

func findType(matches func(ObjectType) bool) *ObjectType {
	if i := slices.IndexFunc(ObjectTypes, matches); i >= 0 {
		return &ObjectTypes[i]
	}
	return nil
}

// String returns setmqaut's name for the type.
func (t *ObjectType) String() string { return t.Names[0] }

// Expand returns the rights that a list of MQAUTH_ values gives on this type of object.
func (t *ObjectType) Expand(list []int32) (rights Rights, result mq.Result) {
	for _, value := range list {
		is := func(w Word) bool { return w.PCF == value }
		if i := slices.IndexFunc(Collectives, is); i >= 0 {
			rights |= Collectives[i].Rights & t.Rights
			continue
		}
		i := slices.IndexFunc(Words, is)
		if i < 0 {
			return 0, mq.Failf(mq.MQRCCF_AUTH_VALUE_ERROR, "%d is not an authority", value)
		}
		if t.Rights&Words[i].Rights == 0 {
			return 0, mq.Failf(mq.MQRCCF_AUTH_VALUE_ERROR, "%s does not apply to a %s, which takes %s", Words[i].Name, t, strings.Join(t.Rights.Names(), " "))
		}
		rights |= Words[i].Rights
	}
	return rights, mq.OK
}
