package command

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The default subscription receives nothing, so it is an ordinary object and not the broker's.
func (r *request) aboutDefaultSubscription() bool {
	return r.Name == pubsub.DefaultSubscription || r.Name == "" && r.subID() == r.defaultSubID()
}

// defaultSubID is worked out from the QMID and not stored, so a queue manager of any age has one that never changes.
func (r *request) defaultSubID() mq.ID {
	sum := sha256.Sum256([]byte(r.manager.Catalog.QMgr().Text(mq.MQCA_Q_MGR_IDENTIFIER)))
	return r.manager.Env.IDs.Numbered(binary.BigEndian.Uint64(sum[:]))
}

// onDefaultSubscription runs a command for ordinary objects, which are known only by name.
func (r *request) onDefaultSubscription(run func(*request) mq.Result) mq.Result {
	r.Name = pubsub.DefaultSubscription
	return run(r)
}

func (r *request) subID() (id mq.ID) {
	copy(id[:], r.Options["SUBID"].Text())
	return id
}

// subscriptionPattern finds the subscription from which a DEFINE takes what it is not given.
func (r *request) subscriptionPattern() (*attr.Object, mq.Result) {
	if r.LikeID != (mq.ID{}) {
		s, found := r.manager.Broker.Find(r.Options["LIKE"].Text(), r.LikeID)
		if !found {
			return nil, mq.Failf(mq.MQRC_NO_SUBSCRIPTION, "there is no subscription %X to copy", r.LikeID)
		}
		return s.Definition, mq.OK
	}
	return r.pattern(func(name string) *attr.Object {
		if s, found := r.manager.Broker.Find(name, mq.ID{}); found {
			return s.Definition
		}
		return r.manager.Lookup(attr.ClassSub, name)
	})
}

func defineSubscription(r *request) mq.Result {
	if r.aboutDefaultSubscription() {
		return defineObject(r)
	}
	pattern, result := r.subscriptionPattern()
	if result.Failed() {
		return result
	}
	// A generated CorrelId equals its subscription's id, as the default's zeros do. Only a chosen one is copied.
	inherited := pattern.Text(mq.MQBACF_DESTINATION_CORREL_ID) != pattern.Text(mq.MQBACF_SUB_ID)
	return r.updateSubscription(r.defined(pattern), inherited)
}

func alterSubscription(r *request) mq.Result {
	if r.aboutDefaultSubscription() {
		return r.onDefaultSubscription(alterObject)
	}
	return r.updateSubscription(r.altered, false)
}

func (r *request) updateSubscription(change catalog.Change, correlIDGiven bool) mq.Result {
	if correlID, given := r.Setting(mq.MQBACF_DESTINATION_CORREL_ID); given {
		correlIDGiven = correlID.Text() != "" // a blank asks for a generated one
	}
	result := r.manager.Broker.Update(&pubsub.Definition{
		Name: r.Name, ID: r.subID(), Sender: r.sender, CorrelIDGiven: correlIDGiven,
		Change: func(existing *attr.Object) (*attr.Object, mq.Result) {
			s, result := change(existing)
			if !result.Failed() {
				s, result = r.withTopic(existing, s)
			}
			if result.Failed() {
				return nil, result
			}
			r.doubtSubscription(s)
			topic := s.Text(mq.MQCA_TOPIC_NAME)
			// These are the two objects that the broker may go on to miss.
			r.missing = topic
			if topic == "" || r.manager.Catalog.FindTopic(topic) != nil {
				r.missing = s.Text(mq.MQCACF_DESTINATION)
			}
			return s, mq.OK
		},
	})
	result.Reason = cmp.Or(subscriptionReasons[result.Reason], result.Reason)
	return result
}

func deleteSubscription(r *request) mq.Result {
	if r.aboutDefaultSubscription() {
		return r.onDefaultSubscription(deleteObject)
	}
	// Looking first gives the refusal the name or the id that was missed.
	if _, found := r.manager.Broker.Find(r.Name, r.subID()); !found {
		return r.deleted(r.unknown())
	}
	return r.deleted(r.manager.Broker.Delete(r.Name, r.subID()))
}

// subscriptions returns those that the command's name or SUBID may stand for.
func (r *request) subscriptions() []pubsub.Status {
	if r.Generic() {
		return r.manager.Broker.WithInterBroker()
	}
	r.Name = r.manager.Broker.FullName(r.Name)
	if s, found := r.manager.Broker.Find(r.Name, r.subID()); found {
		return []pubsub.Status{s}
	}
	return nil
}

// defaultSubscription returns it, with its id, if it exists and the command's name or SUBID may stand for it.
func (r *request) defaultSubscription() []*attr.Object {
	found := r.candidatesIn(attr.ClassSub)
	for i, defaults := range found {
		found[i] = defaults.With(attr.Bytes(mq.MQBACF_SUB_ID, new(r.defaultSubID())[:]))
	}
	return found
}

func displaySubscriptions(r *request) ([]*attr.Object, mq.Result) {
	statuses := r.subscriptions()
	candidates := slices.Grow(r.defaultSubscription(), len(statuses))
	asDefined := r.Options["DISTYPE"].Int() == mq.MQDOPT_DEFINED
	_, typeGiven := r.Options["SUBTYPE"]
	for _, s := range statuses {
		if r.Generic() && !typeGiven && s.Definition.Int(mq.MQIACF_SUB_TYPE) == mq.MQSUBTYPE_PROXY {
			continue
		}
		if !asDefined {
			s.Definition = s.Definition.With(attr.Text(mq.MQCA_TOPIC_STRING, s.Topic))
		}
		if s.Extended {
			s.Definition = s.Definition.With(attr.Int(mq.MQIACF_SELECTOR_TYPE, mq.MQSELTYPE_EXTENDED))
		}
		candidates = append(candidates, s.Definition)
	}
	for i, s := range candidates {
		live := []attr.Setting{r.Options["DISTYPE"]}
		if s.Text(mq.MQCACF_SUB_SELECTOR) != "" && s.Int(mq.MQIACF_SELECTOR_TYPE) != mq.MQSELTYPE_EXTENDED {
			live = append(live, attr.Int(mq.MQIACF_SELECTOR_TYPE, mq.MQSELTYPE_STANDARD))
		}
		candidates[i] = s.With(live...)
	}
	return r.chosen(candidates)
}
