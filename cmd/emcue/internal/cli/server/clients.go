package server

// This file leads the clients of a run to its listeners.

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/host/home"
)

const developerChannel = "DEV.APP.SVRCONN"

// endpoint is a queue manager's first listener.
type endpoint struct {
	qmgr    string
	address netip.AddrPort
}

// pointClientsAt sets MQSERVER if one queue manager listens. That variable can name only one, so several get a channel table.
func pointClientsAt(root home.Root, qmgrs []*engine.QueueManager) error {
	var endpoints []endpoint
	for _, qmgr := range qmgrs {
		if addresses := qmgr.Addresses(); len(addresses) > 0 {
			address, err := netip.ParseAddrPort(addresses[0])
			if err != nil {
				return err
			}
			endpoints = append(endpoints, endpoint{qmgr.Name(), address})
		}
	}
	switch len(endpoints) {
	case 0:
		return nil
	case 1:
		return os.Setenv("MQSERVER", fmt.Sprintf("%s/TCP/%s(%d)", developerChannel, endpoints[0].address.Addr(), endpoints[0].address.Port()))
	}
	table, err := channelTable(append(endpoints, endpoint{"", endpoints[0].address}))
	if err != nil {
		return err
	}
	path := filepath.Join(string(root), "ccdt.json")
	if err := os.WriteFile(path, table, 0o600); err != nil {
		return err
	}
	return os.Setenv("MQCCDTURL", path)
}

func channelTable(endpoints []endpoint) ([]byte, error) {
	type object = map[string]any
	var channels []object
	for _, e := range endpoints {
		connection := []object{{"host": e.address.Addr(), "port": e.address.Port()}}
		channels = append(channels, object{
			"name": developerChannel, "type": "clientConnection", "clientConnection": object{"queueManager": e.qmgr, "connection": connection},
		})
	}
	return json.Marshal(object{"channel": channels})
}
