package daemon

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/nats"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// NoCluster is the value of --cluster with which a queue manager leaves.
const NoCluster = "none"

// RecordedCluster returns the cluster that q was last given, or nil.
func RecordedCluster(q home.QMgr) (*engine.Cluster, error) {
	address, err := q.Cluster()
	if err != nil || address == "" {
		return nil, err
	}
	return nats.At(address), nil
}

// RecordCluster makes later starts join the cluster at urls, or none. It returns what those will need that it could not keep, or "".
func RecordCluster(q home.QMgr, urls string) (note string, err error) {
	if urls == NoCluster {
		return "", q.SetCluster("")
	}
	address, err := nats.Address(urls)
	if err != nil {
		return "", err
	}
	if err := q.SetCluster(address); err != nil {
		return "", fmt.Errorf("the cluster cannot be recorded for later starts: %w", err)
	}
	if strings.Contains(urls, "@") {
		note = "the cluster's address is remembered without its credentials; " +
			"for a start with no --cluster, set NATS_USER and NATS_PASSWORD, or NATS_TOKEN"
	}
	return note, nil
}
