package bag_test

import (
	"testing"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/client/bag"
	"github.com/emcue-mq/emcue/internal/mq"
)

func want(t *testing.T, got mq.Result, reason int32) {
	t.Helper()
	if got.Reason != reason {
		t.Fatalf("got %v, want reason %d", got, reason)
	}
}

func ok(t *testing.T, got mq.Result) {
	t.Helper()
	want(t, got, mq.MQRC_NONE)
}

func create(t *testing.T, options int32) (handle bag.Handle) {
	t.Helper()
	ok(t, bag.Create(options, &handle))
	t.Cleanup(func() { bag.Delete(&handle) })
	return handle
}

func integer(value int64) bag.Value { return bag.Value{Type: mq.MQITEM_INTEGER, Integer: value} }

func text(value string) bag.Value {
	return bag.Value{Type: mq.MQITEM_STRING, Buffer: client.ArrayOf([]byte(value))}
}

func count(t *testing.T, handle bag.Handle, selector int32) (items int32) {
	t.Helper()
	ok(t, bag.Count(handle, selector, &items))
	return items
}

// liveBags tries every handle, since they are numbered in order.
func liveBags(t *testing.T) (live int) {
	newest := create(t, 0)
	for handle := bag.Handle(1); handle < newest; handle++ {
		if !bag.Count(handle, mq.MQSEL_ALL_SELECTORS, new(int32)).Failed() {
			live++
		}
	}
	ok(t, bag.Delete(&newest))
	return live
}
