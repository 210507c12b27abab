package orders

import (
	"testing"

	"github.com/emcue-mq/emcue/mqi"
	"github.com/emcue-mq/emcue/mqi/mqitest"
)

func TestAnOrderArrives(t *testing.T) {
	conn := mqitest.Start(t, mqitest.WithMQSC("DEFINE QLOCAL(ORDERS)")).Connect(t)
	od := mqi.NewMQOD()
	od.ObjectName = "ORDERS"
	queue, err := conn.Open(od, mqi.MQOO_OUTPUT|mqi.MQOO_INPUT_SHARED)
	if err != nil {
		t.Fatal(err)
	}
	if err := queue.Put(mqi.NewMQMD(), mqi.NewMQPMO(), []byte("order 42")); err != nil {
		t.Fatal(err)
	}
	if got, err := queue.Receive(t.Context(), nil, nil); err != nil || string(got.Data) != "order 42" {
		t.Fatalf("got %q (%v)", got.Data, err)
	}
}
