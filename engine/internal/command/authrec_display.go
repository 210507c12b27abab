package command

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file shows authority records, and what they add up to.

// recordFinder finds the records that an inquiry asks for.
type recordFinder func(*request) ([]grant.Record, mq.Result)

var errTwoEntities = mq.Fail(mq.MQRCCF_PARM_CONFLICT, "give PRINCIPAL or GROUP, but not both")

func matchingRecords(r *request) ([]grant.Record, mq.Result) {
	entities, result := r.entities()
	if result.Failed() {
		return nil, result
	}
	if len(entities) > 1 {
		return nil, errTwoEntities
	}
	match, objectType, name := r.Options["MATCH"].Int(), r.Options["OBJTYPE"].Int(), ""
	if r.Options["PROFILE"].Text() != "" {
		name = r.profileOption("PROFILE")
	}
	if match&mq.MQAUTHOPT_ENTITY_SET != 0 && entities != nil {
		entities = r.withGroups(entities[0])
	}
	records := slices.DeleteFunc(r.manager.Catalog.Authority.Unsorted(match&mq.MQAUTHOPT_EXCLUDE_TEMP == 0), func(record grant.Record) bool {
		return grant.TypeOf(objectType) != nil && record.Type != objectType ||
			entities != nil && !slices.Contains(entities, record.Entity) || !profileMatches(record, name, match)
	})
	slices.SortFunc(records, grant.Compare)
	return records, mq.OK
}

func profileMatches(record grant.Record, name string, match int32) bool {
	switch {
	case name == "" || name == record.Profile || name == "SELF" && record.Type == mq.MQOT_Q_MGR && record.Profile == grant.SelfProfile:
		return true
	case match&mq.MQAUTHOPT_NAME_AS_WILDCARD != 0 && grant.Generic(name):
		return admin.MatchName(name, record.Profile) || grant.Covers(name, record.Profile)
	case match&mq.MQAUTHOPT_NAME_EXPLICIT != 0 || grant.Generic(name) || name == grant.ClassProfile:
		return false
	}
	return grant.Covers(record.Profile, name)
}

func (r *request) withGroups(entity grant.Entity) []grant.Entity {
	if entity.Group {
		return []grant.Entity{entity}
	}
	return r.manager.Guard.Directory.Principal(entity.Name).Entities()
}

// entityAuthority returns one made-up record, with all that an entity may do to an object.
func entityAuthority(r *request) ([]grant.Record, mq.Result) {
	keys, result := r.recordKeys("OBJNAME")
	if result.Failed() {
		return nil, result
	}
	if len(keys) > 1 {
		return nil, errTwoEntities
	}
	sum := grant.Record{Key: keys[0]}
	entities, administrator := []grant.Entity{sum.Entity}, sum.Entity == grant.Entity{Name: authority.AdminGroup, Group: true}
	if !sum.Entity.Group && r.Options["MATCH"].Int()&mq.MQAUTHOPT_ENTITY_EXPLICIT == 0 {
		principal := r.manager.Guard.Directory.Principal(sum.Entity.Name)
		entities, administrator = principal.Entities(), principal.Administrator
	}
	if !r.knownTarget(sum.Type, sum.Profile) {
		r.missing = sum.Profile
		return nil, catalog.Unknown(grant.TypeOf(sum.Type).String(), sum.Profile)
	}
	sum.Rights = r.manager.Guard.Granted(entities, sum.Type, sum.Profile)
	if administrator {
		sum.Rights = grant.TypeOf(sum.Type).Rights
	}
	if sum.Type == mq.MQOT_Q_MGR {
		sum.Profile = r.manager.Name()
	}
	return []grant.Record{sum}, mq.OK
}

// knownTarget reports whether a name is that of an object or a profile. A remote queue manager's needs no definition.
func (r *request) knownTarget(objectType int32, name string) bool {
	return objectType == mq.MQOT_Q_MGR || objectType == mq.MQOT_REMOTE_Q_MGR_NAME || name == grant.ClassProfile || grant.Generic(name) ||
		r.manager.Catalog.Authority.HasProfile(objectType, name) || r.manager.Lookup(catalog.ClassOf(objectType), name) != nil
}

func displayRecords(find recordFinder) handler {
	return func(r *request) (objects []*attr.Object, result mq.Result) {
		records, result := find(r)
		if !result.Failed() && len(records) == 0 {
			r.missing = cmp.Or(r.Options["PROFILE"].Text(), "*")
			result = mq.Fail(mq.MQRCCF_NONE_FOUND, "no authority record meets the command's conditions")
		}
		for _, record := range records {
			entityType := int32(mq.MQZAET_PRINCIPAL)
			if record.Entity.Group {
				entityType = mq.MQZAET_GROUP
			}
			objects = append(objects, attr.New(r.kind(), record.Profile).With(
				attr.Text(mq.MQCACF_ENTITY_NAME, record.Entity.Name), attr.Int(mq.MQIACF_ENTITY_TYPE, entityType),
				attr.Int(mq.MQIACF_OBJECT_TYPE, record.Type), attr.Ints(mq.MQIACF_AUTHORIZATION_LIST, record.Rights.List()...)))
		}
		return objects, result
	}
}

func reportRecords(find recordFinder) handler {
	return action(func(r *request) mq.Result {
		records, result := find(r)
		if result.Failed() {
			return result
		}
		described := make([]report.Record, len(records))
		for i, record := range records {
			described[i] = report.RecordOf(record)
		}
		text, err := json.Marshal(described)
		if err != nil || len(text) > maxDumpLength {
			return mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "the records do not fit in %d MiB; ask for one type or entity", maxDumpLength>>20)
		}
		r.response = string(text) + "\n"
		return mq.OK
	})
}

func displayAuthService(r *request) ([]*attr.Object, mq.Result) {
	return []*attr.Object{attr.New(attr.AuthService, authService).With(attr.Int(mq.MQIACF_INTERFACE_VERSION, mq.MQZAS_VERSION_6))}, r.checkAuthService()
}
