// Package authority keeps authority records, knows users' groups, and says what a user may do to a named object.
package authority

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/admin/grant"
)

// MaxRecords is the number of records past which no command adds another.
const MaxRecords = 100_000

// Table is a queue manager's authority records. The zero value is empty. Its changes must be made one at a time.
type Table struct {
	mu      sync.RWMutex
	holders map[holder]*holdings
	// byProfile finds an object's own records when it is deleted.
	byProfile map[target]map[grant.Entity]struct{}
	count     int
}

type holder struct {
	entity     grant.Entity
	objectType int32
}

type target struct {
	objectType int32
	profile    string
}

// holdings is one entity's records for one type of object.
type holdings struct {
	byProfile map[string]held
	generic   grant.ProfileSet
}

type held struct {
	rights    grant.Rights
	temporary bool
}

// Edit is a change to one record.
type Edit struct {
	grant.Record
	Remove bool
	// Temporary marks the record of a temporary queue, which is neither stored nor dumped.
	Temporary bool
}

// Lookup returns the record with exactly this key.
func (t *Table) Lookup(key grant.Key) (e Edit, exists bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	e.Key = key
	if h := t.holders[holder{key.Entity, key.Type}]; h != nil {
		var found held
		found, exists = h.byProfile[key.Profile]
		e.Rights, e.Temporary = found.rights, found.temporary
	}
	return e, exists
}

// Len returns the number of records.
func (t *Table) Len() int {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.count
}

// HasProfile reports whether any entity has a record with exactly this profile.
func (t *Table) HasProfile(objectType int32, profile string) bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.byProfile[target{objectType, profile}] != nil
}

// Covering returns an entity's records that cover an object, the most specific first. Only the first applies.
func (t *Table) Covering(entity grant.Entity, objectType int32, name string) (records []grant.Record) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	h := t.holders[holder{entity, objectType}]
	if h == nil {
		return nil
	}
	add := func(profile string) {
		records = append(records, grant.Record{Key: grant.Key{Type: objectType, Profile: profile, Entity: entity}, Rights: h.byProfile[profile].rights})
	}
	if _, exact := h.byProfile[name]; exact && !grant.Generic(name) {
		add(name)
	}
	if name != grant.ClassProfile {
		for profile := range h.generic.Covering(name) {
			add(profile)
		}
	}
	slices.SortFunc(records, func(a, b grant.Record) int { return grant.MoreSpecific(a.Profile, b.Profile) })
	return records
}

// Records returns every record in order. Those of temporary queues are left out unless asked for.
func (t *Table) Records(temporary bool) []grant.Record {
	records := t.Unsorted(temporary)
	slices.SortFunc(records, grant.Compare)
	return records
}

// Unsorted is Records in any order.
func (t *Table) Unsorted(temporary bool) (records []grant.Record) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	records = slices.Grow(records, t.count)
	for who, h := range t.holders {
		records = h.appendRecords(records, who, temporary)
	}
	return records
}

// Held returns an entity's durable records for one type of object, in order.
func (t *Table) Held(entity grant.Entity, objectType int32) []grant.Record {
	t.mu.RLock()
	defer t.mu.RUnlock()
	who := holder{entity, objectType}
	records := t.holders[who].appendRecords(nil, who, false)
	slices.SortFunc(records, grant.Compare)
	return records
}

func (h *holdings) appendRecords(records []grant.Record, who holder, temporary bool) []grant.Record {
	if h != nil {
		for profile, found := range h.byProfile {
			if temporary || !found.temporary {
				records = append(records, grant.Record{Key: grant.Key{Type: who.objectType, Profile: profile, Entity: who.entity}, Rights: found.rights})
			}
		}
	}
	return records
}

// CoveredForOthers reports whether any other entity has a profile that covers name but not except.
func (t *Table) CoveredForOthers(entity grant.Entity, objectType int32, name, except string) bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	for what, entities := range t.byProfile {
		if _, own := entities[entity]; what.objectType == objectType && (len(entities) > 1 || !own) &&
			grant.Covers(what.profile, name) && !grant.Covers(what.profile, except) {
			return true
		}
	}
	return false
}

// Removals returns the edits that remove the records whose profile is an object's own name.
func (t *Table) Removals(objectType int32, name string) (edits []Edit) {
	t.mu.RLock()
	entities := slices.Collect(maps.Keys(t.byProfile[target{objectType, name}]))
	t.mu.RUnlock()
	for _, entity := range entities {
		e, _ := t.Lookup(grant.Key{Type: objectType, Profile: name, Entity: entity})
		e.Remove = true
		edits = append(edits, e)
	}
	slices.SortFunc(edits, func(a, b Edit) int { return grant.Compare(a.Record, b.Record) })
	return edits
}

// Apply makes edits take effect, once the batch from Write is durable.
func (t *Table) Apply(edits ...Edit) {
	if len(edits) == 0 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.holders == nil {
		t.holders, t.byProfile = map[holder]*holdings{}, map[target]map[grant.Entity]struct{}{}
	}
	for _, e := range edits {
		t.remove(e.Key)
		if !e.Remove {
			t.add(e)
		}
	}
}

func (t *Table) add(e Edit) {
	who, what := holder{e.Entity, e.Type}, target{e.Type, e.Profile}
	h := t.holders[who]
	if h == nil {
		h = &holdings{byProfile: map[string]held{}}
		t.holders[who] = h
	}
	t.count++
	h.byProfile[e.Profile] = held{e.Rights, e.Temporary}
	if grant.Generic(e.Profile) {
		h.generic.Add(e.Profile)
	}
	if t.byProfile[what] == nil {
		t.byProfile[what] = map[grant.Entity]struct{}{}
	}
	t.byProfile[what][e.Entity] = struct{}{}
}

func (t *Table) remove(key grant.Key) {
	who, what := holder{key.Entity, key.Type}, target{key.Type, key.Profile}
	h := t.holders[who]
	if h == nil {
		return
	}
	if _, exists := h.byProfile[key.Profile]; !exists {
		return
	}
	t.count--
	delete(h.byProfile, key.Profile)
	h.generic.Remove(key.Profile)
	if len(h.byProfile) == 0 {
		delete(t.holders, who)
	}
	delete(t.byProfile[what], key.Entity)
	if len(t.byProfile[what]) == 0 {
		delete(t.byProfile, what)
	}
}

// The fields of a stored record. Its key holds all but the last, and its value the last.
const (
	tagType store.Tag = iota + 1
	tagProfile
	tagUser
	tagGroup
	tagRights
)

// Write adds edits to a batch.
func Write(batch *store.Batch, edits ...Edit) {
	for _, e := range edits {
		entityTag := tagUser
		if e.Entity.Group {
			entityTag = tagGroup
		}
		key := store.Builder{}.Int(tagType, int64(e.Type)).Text(tagProfile, e.Profile).Text(entityTag, e.Entity.Name)
		switch {
		case e.Temporary:
		case e.Remove:
			batch.Delete(store.Authorities, key)
		default:
			batch.Set(store.Authorities, key, store.Builder{}.Int(tagRights, int64(e.Rights)))
		}
	}
}

// Restore puts back one stored record.
func (t *Table) Restore(key, value []byte) error {
	var e Edit
	err := store.ReadFields(slices.Concat(key, value), func(tag store.Tag, f store.Field) error {
		switch tag {
		case tagType:
			e.Type = int32(f.Int())
		case tagProfile:
			e.Profile = string(f)
		case tagUser, tagGroup:
			e.Entity = grant.Entity{Name: string(f), Group: tag == tagGroup}
		case tagRights:
			e.Rights = grant.Rights(f.Int())
		}
		return nil
	})
	if err != nil {
		return err
	}
	if grant.TypeOf(e.Type) == nil {
		return fmt.Errorf("%w: an authority record has the object type %d", store.ErrDamaged, e.Type)
	}
	t.Apply(e)
	return nil
}
