package command

import (
	"cmp"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file says which authority each command needs. One that it does not know is for administrators alone.

// verbRights gives the right that a verb needs on the object that it names.
var verbRights = map[string]grant.Rights{
	"ALTER": grant.Change, "DELETE": grant.Delete, "DISPLAY": grant.Display, "CLEAR": grant.Clear,
	"START": grant.Control, "STOP": grant.Control, "PING": grant.Control, "RESET": grant.ControlMore, "RESOLVE": grant.ControlMore,
}

// onQMgr gives the commands that need a right on the queue manager, whatever they name.
var onQMgr = map[int32]grant.Rights{
	mq.MQCMD_PING_Q_MGR: grant.Display, mq.MQCMD_INQUIRE_Q_MGR_STATUS: grant.Display, mq.MQCMD_INQUIRE_PUBSUB_STATUS: grant.Display,
	mq.MQCMD_INQUIRE_CONNECTION: grant.Display, mq.MQCMD_STOP_CONNECTION: grant.Change, mq.MQCMD_INQUIRE_CLUSTER_Q_MGR: grant.Display,
	mq.MQCMD_INQUIRE_SUBSCRIPTION: grant.Display, mq.MQCMD_INQUIRE_SUB_STATUS: grant.Display,
	mq.MQCMD_INQUIRE_AUTH_RECS: grant.Display, mq.MQCMD_INQUIRE_ENTITY_AUTH: grant.Display, mq.MQCMD_REFRESH_SECURITY: grant.Change,
	mq.MQCMD_INQUIRE_AUTH_SERVICE: grant.Display, mq.MQCMD_INQUIRE_CHLAUTH_RECS: grant.Display, admin.CodeMetrics: grant.Display,
	mq.MQCMD_INQUIRE_APPL_STATUS: grant.Display, mq.MQCMD_REFRESH_Q_MGR: grant.Change, mq.MQCMD_RESET_Q_MGR: grant.Change, mq.MQCMD_START_CHANNEL_INIT: grant.Control,
}

// statusOf gives the type of object that each kind of status describes.
var statusOf = map[attr.Kind]int32{
	attr.QStatus: mq.MQOT_Q, attr.QHandleStatus: mq.MQOT_Q, attr.QStatistics: mq.MQOT_Q, attr.ClusterQueue: mq.MQOT_Q,
	attr.ClusterTopic: mq.MQOT_TOPIC, attr.TopicStatus: mq.MQOT_TOPIC, attr.TopicSubStatus: mq.MQOT_TOPIC, attr.TopicPubStatus: mq.MQOT_TOPIC,
	attr.ChannelStatus: mq.MQOT_CHANNEL, attr.ListenerStatus: mq.MQOT_LISTENER, attr.ServiceStatus: mq.MQOT_SERVICE,
}

func (r *request) principal() *authority.Principal {
	return r.manager.Guard.Directory.Principal(r.sender.User)
}

func (r *request) require(needs ...guard.Need) mq.Result {
	call := guard.Call{Qualifier: mq.MQRQ_CMD_NOT_AUTHORIZED, User: r.sender.User, Program: r.Form.String(), Command: r.Form.Code}
	for _, need := range needs {
		if result := r.manager.Guard.Require(&call, need); result.Failed() {
			return result
		}
	}
	return mq.OK
}

func (r *request) allowed(need guard.Need) bool {
	return r.manager.Guard.Decide(r.principal(), need).Allowed
}

// needOn returns the command's need on one object, or on the object that a status describes.
func (r *request) needOn(kind attr.Kind, name string) guard.Need {
	rights, objectType := verbRights[r.Form.Verb], statusOf[kind]
	if objectType == 0 && kind != 0 {
		objectType = catalog.ObjectType(kind.Class())
	}
	switch r.Form.Code {
	case mq.MQCMD_RESET_Q_STATS:
		rights = grant.Display | grant.Change
	case mq.MQCMD_INQUIRE_TOPIC_STATUS, mq.MQCMD_CLEAR_TOPIC_STRING:
		pattern, _ := topic.Parse(name, false) // only the character scheme can be malformed
		return guard.OnTopic(rights, name, pattern)
	}
	if rights == 0 || objectType == 0 {
		return guard.Administrator
	}
	return guard.OnObject(rights, objectType, cmp.Or(name, "*"))
}

// runAuthorized runs a command with its sender's authority.
func (r *request) runAuthorized(run handler) ([]*attr.Object, mq.Result) {
	var needs []guard.Need
	switch right, aboutQMgr := onQMgr[r.Form.Code]; {
	case r.principal().Administrator:
	case r.Form.Code == admin.CodeDepths, r.Form.Code == admin.CodeNotes, r.Form.Code == admin.CodeChannels: // they show only what a DISPLAY would
	case aboutQMgr:
		needs = append(needs, guard.OnQMgr(right))
	case r.Form.Code == admin.CodeRun: // the command that it runs is checked
	case r.kind() == attr.Sub:
		needs = r.subscriptionNeeds()
	case r.Form.Verb == "DEFINE":
		needs = r.definitionNeeds()
	case r.Form.Shows && (r.Generic() || r.Form.Code == mq.MQCMD_INQUIRE_TOPIC_STATUS):
		return r.showPermitted(run)
	default:
		for _, kind := range r.kindsNamed() {
			needs = append(needs, r.needOn(kind, r.Name))
		}
	}
	if result := r.require(append(needs, r.streamNeeds()...)...); result.Failed() {
		return nil, result
	}
	return run(r)
}

// kindsNamed returns the command's kind and, as a channel's name can be in two classes, that of its namesake.
func (r *request) kindsNamed() []attr.Kind {
	if slices.Contains(r.Form.Kinds, attr.ClientConn) && r.manager.Lookup(attr.ClassClientChannel, r.Name) != nil {
		if r.manager.Lookup(attr.ClassChannel, r.Name) == nil {
			return []attr.Kind{attr.ClientConn}
		}
		return []attr.Kind{attr.ClientConn, attr.ServerConn}
	}
	return []attr.Kind{r.kind()}
}

// showPermitted leaves out of a generic DISPLAY what the sender may not see, and refuses it if that is everything the name covers.
func (r *request) showPermitted(run handler) ([]*attr.Object, mq.Result) {
	r.onlyPermitted = true
	objects, result := run(r)
	objects = slices.DeleteFunc(objects, r.hides)
	if len(objects) > 0 {
		return objects, result
	}
	if !r.namesPermitted() {
		if refusal := r.require(r.needOn(r.kind(), r.Name)); refusal.Failed() {
			return nil, refusal
		}
	}
	if result.Failed() {
		return nil, result
	}
	return nil, r.unknown()
}

// hides reports whether a generic DISPLAY must leave an object out. Ask before applying WHERE, whose outcome would betray its attributes.
func (r *request) hides(o *attr.Object) bool {
	return r.onlyPermitted && !r.allowed(r.needOn(o.Kind(), o.Name()))
}

// namesPermitted reports whether a generic name covers any object that the sender may see. An empty answer is then no refusal.
func (r *request) namesPermitted() bool {
	need := r.needOn(r.kind(), r.Name)
	if need.Object == "" || need.AdministratorOnly {
		return false
	}
	return slices.ContainsFunc(r.manager.Catalog.List(catalog.ClassOf(need.Type)), func(o *catalog.Object) bool {
		need.Object = o.Definition().Name()
		return admin.MatchName(r.Name, need.Object) && r.allowed(need)
	})
}

// definitionNeeds are those of a DEFINE. Whether it replaces an object is only certain later, in checkReplacement.
func (r *request) definitionNeeds() []guard.Need {
	objectType := catalog.ObjectType(r.kind().Class())
	var needs []guard.Need
	if r.manager.Lookup(r.kind().Class(), r.Name) == nil {
		needs = append(needs, guard.Need{Rights: grant.Create, Type: objectType, Object: grant.ClassProfile})
	} else {
		needs = append(needs, guard.OnObject(grant.Change, objectType, r.Name))
	}
	if pattern := cmp.Or(r.Options["LIKE"].Text(), r.kind().DefaultObject()); pattern != "" {
		needs = append(needs, guard.OnObject(grant.Display, objectType, pattern))
	}
	return needs
}

// checkReplacement repeats the check of a DEFINE while no object can come or go.
func (r *request) checkReplacement(change catalog.Change) catalog.Change {
	return func(existing *attr.Object) (*attr.Object, mq.Result) {
		if r.Form.Verb == "DEFINE" && !r.principal().Administrator {
			if result := r.require(r.definitionNeeds()...); result.Failed() {
				return nil, result
			}
		}
		return change(existing)
	}
}

// streamNeeds keeps STREAMQ, given or copied with LIKE, from being a way to put to any queue.
func (r *request) streamNeeds() []guard.Need {
	stream, given := r.Setting(mq.MQCA_STREAM_QUEUE_NAME)
	if like := r.Options["LIKE"].Text(); !given && like != "" && r.kind().Class() == attr.ClassQueue {
		if pattern := r.manager.Lookup(attr.ClassQueue, like); pattern != nil {
			stream = pattern.Get(mq.MQCA_STREAM_QUEUE_NAME)
		}
	}
	if stream.Text() == "" {
		return nil
	}
	return []guard.Need{guard.OnObject(grant.Change, mq.MQOT_Q, stream.Text())}
}

// subscriptionNeeds are those of changing a subscription: ctrl on its topic, put on the queue that the
// command gives it, and altusr to give it to another user.
func (r *request) subscriptionNeeds() []guard.Need {
	if r.aboutDefaultSubscription() {
		return []guard.Need{guard.OnQMgr(grant.Change)}
	}
	existing, exists := r.manager.Broker.Find(r.Name, r.subID())
	var needs []guard.Need
	wanted := existing.Definition
	if exists {
		needs = append(needs, controlOf(existing.Topic, wanted))
	} else if r.Form.Verb != "DEFINE" {
		return []guard.Need{guard.OnTopic(grant.Control, "", nil)}
	}
	if r.Form.Verb == "DEFINE" {
		pattern, result := r.subscriptionPattern()
		if result.Failed() {
			return []guard.Need{guard.OnQMgr(grant.Display)}
		}
		wanted = pattern.With(r.Settings...)
		text, _ := r.manager.Catalog.FullTopic(wanted.Text(mq.MQCA_TOPIC_NAME), wanted.Text(mq.MQCA_TOPIC_STRING)) // or else the root
		needs = append(needs, controlOf(text, wanted))
	}
	if r.Form.Sets {
		needs = append(needs, r.deliveryNeeds(wanted.With(r.Settings...))...)
	}
	return needs
}

func controlOf(text string, subscription *attr.Object) guard.Need {
	pattern, result := topic.Parse(text, subscription.Int(mq.MQIACF_WILDCARD_SCHEMA) == mq.MQWS_CHAR)
	if result.Failed() {
		text = ""
	}
	return guard.OnTopic(grant.Control, text, pattern)
}

func (r *request) deliveryNeeds(s *attr.Object) (needs []guard.Need) {
	if user := s.Text(mq.MQCACF_SUB_USER_ID); user != "" && user != r.sender.User {
		needs = append(needs, guard.OnQMgr(grant.AlternateUser))
	}
	name := s.Text(mq.MQCACF_DESTINATION)
	if s.Int(mq.MQIACF_DESTINATION_CLASS) == mq.MQDC_MANAGED || name == "" {
		return needs
	}
	way, result := r.manager.Router.Resolve(s.Text(mq.MQCACF_DESTINATION_Q_MGR), name)
	if !result.Failed() {
		defer way.Release()
		name = way.Guarded().Definition().Name()
	}
	return append(needs, guard.OnObject(grant.Put, mq.MQOT_Q, name))
}
