// Package bag is the MQAI: bags of data items, their form as PCF messages, and commands sent from them.
//
// Each function takes its arguments as the MQAI does. Pointers may be nil, and none is kept.
// Bags belong to the process and not to a connection, and any thread may use them.
package bag

import (
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Handle is an MQHBAG.
type Handle int32

const (
	// maxBags counts the nested bags that replies and groups make too.
	maxBags = 1_000_000
	// maxItems limits one bag, and one message with all its groups.
	maxItems = 1_000_000
)

type bag struct {
	handle  Handle
	options int32
	// system holds the value of each MQIASY selector, at minus the selector.
	system [1 - mq.MQIASY_LAST_USED]int32
	items  []item
	// positions indexes items by selector. It is nil until it is needed.
	positions map[int32][]int
}

var (
	// mu guards every bag, because nesting ties them together. It is never held across an MQI call.
	mu         sync.Mutex
	byHandle   = map[Handle]*bag{}
	lastHandle Handle

	errUnknownBag = mq.Fail(mq.MQRC_HBAG_ERROR, "the bag handle did not come from mqCreateBag, or its bag has been deleted")
	errNullBag    = mq.Fail(mq.MQRC_HBAG_ERROR, "the Bag pointer is null")
	errGroupBag   = mq.Fail(mq.MQRC_BAG_WRONG_TYPE, "a group bag is not a whole message; nest it in a user bag with mqAddBag")
	errTooMany    = mq.Failf(mq.MQRC_STORAGE_NOT_AVAILABLE, "a bag or its message can hold at most %d items", maxItems)
)

const adminImplies = mq.MQCBO_LIST_FORM_ALLOWED | mq.MQCBO_REORDER_AS_REQUIRED | mq.MQCBO_CHECK_SELECTORS

var createOptions = mq.OptionRules{
	Prefix: "MQCBO", Others: adminImplies,
	OneOf: []int32{mq.MQCBO_ADMIN_BAG | mq.MQCBO_COMMAND_BAG | mq.MQCBO_GROUP_BAG},
}

func newBag(options int32) *bag {
	b := &bag{options: options}
	if b.has(mq.MQCBO_ADMIN_BAG) {
		b.options |= adminImplies
	}
	if b.has(mq.MQCBO_GROUP_BAG) {
		b.options |= mq.MQCBO_LIST_FORM_ALLOWED | mq.MQCBO_REORDER_AS_REQUIRED
	}
	b.clear()
	return b
}

func (b *bag) has(options int32) bool { return b.options&options != 0 }

func (b *bag) clear() {
	b.remove(func(int) bool { return true })
	b.items = nil
	clear(b.system[:])
	b.system[-mq.MQIASY_BAG_OPTIONS] = b.options
	b.system[-mq.MQIASY_TYPE] = mq.MQCFT_USER
	if b.has(mq.MQCBO_ADMIN_BAG | mq.MQCBO_COMMAND_BAG) {
		b.system[-mq.MQIASY_TYPE] = mq.MQCFT_COMMAND
	}
	b.system[-mq.MQIASY_VERSION] = mq.MQCFH_VERSION_1
	b.system[-mq.MQIASY_MSG_SEQ_NUMBER] = 1
	b.system[-mq.MQIASY_CONTROL] = mq.MQCFC_LAST
}

// remove drops the user items at some positions, with the system bags that they own.
func (b *bag) remove(at func(position int) bool) {
	kept := b.items[:0]
	for position, it := range b.items {
		if !at(position) {
			kept = append(kept, it)
		} else if it.ownsNested {
			it.nested.unregister()
		}
	}
	clear(b.items[len(kept):])
	b.items, b.positions = kept, nil
}

// register gives handles to all of some bags or to none.
func register(bags ...*bag) mq.Result {
	if len(byHandle)+len(bags) > maxBags {
		return mq.Failf(mq.MQRC_STORAGE_NOT_AVAILABLE, "a process can have at most %d bags; delete some with mqDeleteBag", maxBags)
	}
	for _, b := range bags {
		b.handle = mq.AddHandle(byHandle, &lastHandle, b)
	}
	return mq.OK
}

// unregister leaves the items, which a bag that has this one as a group may still send.
func (b *bag) unregister() {
	for _, nested := range b.owned(nil) {
		delete(byHandle, nested.handle)
	}
	delete(byHandle, b.handle)
}

// owned appends the system bags inside b, at any depth.
func (b *bag) owned(bags []*bag) []*bag {
	for _, it := range b.items {
		if it.ownsNested {
			bags = it.nested.owned(append(bags, it.nested))
		}
	}
	return bags
}

// reading runs use on a bag, under the lock.
func reading(handle Handle, use func(*bag) mq.Result) mq.Result {
	mu.Lock()
	defer mu.Unlock()
	b := byHandle[handle]
	if b == nil {
		return errUnknownBag
	}
	return use(b)
}

// altering is reading for a bag that the program made.
func altering(handle Handle, use func(*bag) mq.Result) mq.Result {
	return reading(handle, func(b *bag) mq.Result {
		if b.has(mq.MQCBO_SYSTEM_BAG) {
			return mq.Fail(mq.MQRC_SYSTEM_BAG_NOT_ALTERABLE, "a bag that the MQAI made can only be read")
		}
		return use(b)
	})
}

// Create is mqCreateBag.
func Create(options int32, handle *Handle) mq.Result {
	if handle == nil {
		return errNullBag
	}
	*handle = mq.MQHB_UNUSABLE_HBAG
	if result := createOptions.Check(options); result.Failed() {
		return result
	}
	b := newBag(options)
	mu.Lock()
	defer mu.Unlock()
	result := register(b)
	if !result.Failed() {
		*handle = b.handle
	}
	return result
}

// Delete is mqDeleteBag. Groups that the program nested are the program's to delete.
func Delete(handle *Handle) mq.Result {
	if handle == nil {
		return errNullBag
	}
	return reading(*handle, func(b *bag) mq.Result {
		if b.has(mq.MQCBO_SYSTEM_BAG) {
			return mq.Fail(mq.MQRC_SYSTEM_BAG_NOT_DELETABLE, "a bag that the MQAI made goes when the bag that holds it is cleared or deleted")
		}
		b.unregister()
		*handle = mq.MQHB_UNUSABLE_HBAG
		return mq.OK
	})
}

// Clear is mqClearBag.
func Clear(handle Handle) mq.Result {
	return altering(handle, func(b *bag) mq.Result {
		b.clear()
		return mq.OK
	})
}

// Truncate is mqTruncateBag.
func Truncate(handle Handle, count int32) mq.Result {
	return altering(handle, func(b *bag) mq.Result {
		if count < 0 || int(count) > len(b.items) {
			return mq.Failf(mq.MQRC_ITEM_COUNT_ERROR, "cannot keep %d of the bag's %d user items", count, len(b.items))
		}
		b.remove(func(position int) bool { return position >= int(count) })
		return mq.OK
	})
}

// contains reports whether other is b or is nested in it. seen keeps groups that are shared from being searched twice.
func (b *bag) contains(other *bag, seen map[*bag]bool) bool {
	if seen[b] {
		return false
	}
	seen[b] = true
	return b == other || slices.ContainsFunc(b.items, func(it item) bool { return it.nested != nil && it.nested.contains(other, seen) })
}
