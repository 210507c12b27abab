package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file changes authority records.

// authService is the name of IBM's own authorization service, which is the only one here.
const authService = "MQSeries.UNIX.auth.service"

func (r *request) checkAuthService() mq.Result {
	if name := r.Options["SERVCOMP"].Text(); name != "" && !strings.EqualFold(name, authService) {
		return mq.Failf(mq.MQRC_UNKNOWN_COMPONENT_NAME, "the only authorization service is %s, so leave out %q", authService, name)
	}
	return mq.OK
}

// entities returns the principals and groups that a command names.
func (r *request) entities() (entities []grant.Entity, result mq.Result) {
	for _, keyword := range []string{"PRINCIPAL", "GROUP"} {
		names, given := r.Options[keyword]
		if !given {
			continue
		}
		for _, name := range names.Texts() {
			entity := grant.Entity{Name: strings.TrimRight(name, " "), Group: keyword == "GROUP"}
			if result = entity.Check(); result.Failed() {
				return nil, result
			}
			if !slices.Contains(entities, entity) {
				entities = append(entities, entity)
			}
		}
	}
	return entities, r.checkAuthService()
}

// profileOption reads a profile or an object's name. The queue manager has one profile, whatever it is called.
func (r *request) profileOption(keyword string) string {
	switch profile := r.Options[keyword].Text(); {
	case strings.EqualFold(profile, grant.ClassProfile):
		return grant.ClassProfile
	case r.Options["OBJTYPE"].Int() == mq.MQOT_Q_MGR:
		return grant.SelfProfile
	default:
		return profile
	}
}

// recordKeys returns a key for each entity, all of one type and profile. keyword is the option that has the profile.
func (r *request) recordKeys(keyword string) (keys []grant.Key, result mq.Result) {
	objectType, profile := r.Options["OBJTYPE"].Int(), r.profileOption(keyword)
	entities, result := r.entities()
	switch {
	case result.Failed():
		return nil, result
	case grant.TypeOf(objectType) == nil:
		return nil, mq.Failf(mq.MQRCCF_OBJECT_TYPE_MISSING, "%s needs OBJTYPE", r.Form)
	case profile == "":
		return nil, mq.Failf(mq.MQRCCF_PROFILE_NAME_MISSING, "%s needs %s, unless OBJTYPE is QMGR", r.Form, keyword)
	case len(entities) == 0:
		return nil, mq.Failf(mq.MQRCCF_ENTITY_NAME_MISSING, "%s needs PRINCIPAL or GROUP", r.Form)
	}
	for _, entity := range entities {
		keys = append(keys, grant.Key{Type: objectType, Profile: profile, Entity: entity})
	}
	return keys, grant.CheckProfile(profile)
}

// rightsChange reads AUTHADD and AUTHRMV. Where one is a part of the other, it is the exception to it.
func (r *request) rightsChange(objectType *grant.ObjectType) (add, remove grant.Rights, result mq.Result) {
	adding, removing := r.Options["AUTHADD"].Ints(), r.Options["AUTHRMV"].Ints()
	if adding == nil && removing == nil {
		return 0, 0, mq.Failf(mq.MQRCCF_AUTH_VALUE_MISSING, "%s needs AUTHADD or AUTHRMV", r.Form)
	}
	if add, result = objectType.Expand(adding); result.Failed() {
		return 0, 0, result
	}
	if remove, result = objectType.Expand(removing); result.Failed() {
		return 0, 0, result
	}
	switch both := add & remove; {
	case both == 0:
	case both == add&^grant.Create && remove&^add != 0:
		remove &^= both
	case both == remove && both != add:
		add &^= both
	default:
		result = mq.Failf(mq.MQRCCF_AUTH_VALUE_ERROR, "AUTHADD and AUTHRMV both have %s; leave it out of one", both)
	}
	return add, remove, result
}

func setAuthRecord(r *request) mq.Result {
	keys, result := r.recordKeys("PROFILE")
	if result.Failed() {
		return result
	}
	add, remove, result := r.rightsChange(grant.TypeOf(keys[0].Type))
	if result.Failed() {
		return result
	}
	r.noteIdleGrant(keys[0], add)
	table := &r.manager.Catalog.Authority
	return r.manager.Catalog.Grant(r.author(), func() (edits []authority.Edit, result mq.Result) {
		total := table.Len()
		change := func(key grant.Key, within grant.Rights) {
			e, exists := table.Lookup(key)
			e.Rights = (e.Rights&^remove | add) & within
			edits = append(edits, e)
			if !exists {
				total++
			}
		}
		for _, key := range keys {
			onClass := key.Profile == grant.ClassProfile
			if !onClass && add|remove != grant.Create {
				change(key, ^grant.Create)
			}
			key.Profile = grant.ClassProfile
			if _, exists := table.Lookup(key); onClass || add&grant.Create != 0 || exists && remove&grant.Create != 0 {
				change(key, grant.Create)
			}
		}
		if total > max(authority.MaxRecords, table.Len()) {
			return nil, mq.Failf(mq.MQRCCF_OBJECT_LIMIT_EXCEEDED,
				"a queue manager holds at most %d authority records; use groups and generic profiles, and delete the rest", authority.MaxRecords)
		}
		return edits, mq.OK
	})
}

// noteIdleGrant points out a grant that is accepted but allows nothing.
func (r *request) noteIdleGrant(key grant.Key, add grant.Rights) {
	add &^= grant.Create
	switch {
	case add == 0:
	case key.Profile == grant.ClassProfile:
		r.note = fmt.Sprintf("%s holds only crt, so %s was not granted; the profile ** covers every object", key.Profile, add)
	case key.Type == mq.MQOT_TOPIC && !r.coversTopic(key.Profile):
		r.note = fmt.Sprintf("no topic object matches %s, so the grant allows nothing yet: a profile names an object, never a topic string", key.Profile)
	}
}

func (r *request) coversTopic(profile string) bool {
	if !grant.Generic(profile) {
		return r.manager.Catalog.FindTopic(profile) != nil
	}
	return slices.ContainsFunc(r.allTopics(), func(o *attr.Object) bool { return grant.Covers(profile, o.Name()) })
}

func deleteAuthRecord(r *request) mq.Result {
	keys, result := r.recordKeys("PROFILE")
	if result.Failed() {
		return result
	}
	return r.manager.Catalog.Grant(r.author(), func() (edits []authority.Edit, result mq.Result) {
		for _, key := range keys {
			e, exists := r.manager.Catalog.Authority.Lookup(key)
			e.Remove = true
			if exists {
				edits = append(edits, e)
			} else if !r.On("IGNSTATE") {
				r.missing = key.Profile
				return nil, mq.Failf(mq.MQRC_UNKNOWN_OBJECT_NAME, "%s %q has no record with exactly this profile and type; DISPLAY AUTHREC lists them",
					key.Entity.Kind(), key.Entity.Name)
			}
		}
		return edits, mq.OK
	})
}
