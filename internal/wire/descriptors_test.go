package wire

import (
	"errors"
	"io"
	"net"
	"testing"
	"time"
)

func TestTheSpareDescriptorHangsUpOnAWaitingClient(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	ended := make(chan error, 1)
	go func() {
		err := client.SetReadDeadline(time.Now().Add(time.Minute))
		if err == nil {
			_, err = client.Read(make([]byte, 1))
		}
		ended <- err
	}()
	var spare spareDescriptor
	spare.take()
	defer spare.release()
	for len(ended) == 0 {
		spare.turnAway(listener)
	}
	if err := <-ended; !errors.Is(err, io.EOF) || spare.file == nil {
		t.Errorf("the client read %v, and the spare is %v", err, spare.file)
	}
}
