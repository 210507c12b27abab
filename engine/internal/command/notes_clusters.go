package command

import (
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file has the circumstances of definitions that name a cluster.

var (
	withoutLink = &attr.Caveat{Grade: attr.Differs, Fix: "Start each member with emcue serve --cluster URL, or all of them with emcue run --qmgr.",
		Effect: "emcue's clusters meet through NATS, and until the queue manager has that link it shares nothing."}
	notAMember = &attr.Caveat{Grade: attr.WillNotWork, Fix: "Name a cluster that DISPLAY CLUSQMGR(*) shows for this queue manager.",
		Effect: "Nothing changes, because no channel, REPOS or REPOSNL puts the queue manager in that cluster."}
	securedByLink = &attr.Caveat{Grade: attr.Differs, Fix: "Give NATS TLS and credentials, and grant authority to the members' users, as docs/reference/clustering.md says.",
		Effect: "It does not secure a cluster's traffic, which NATS carries and which is checked as the user who put each message."}
	noClusterExits = &attr.Caveat{Grade: attr.WillNotWork, Fix: "Move the exit's work into the programs, and clear the attribute.",
		Effect: "emcue runs no exits, so a cluster's messages travel without it."}
)

func clusterCircumstances() (all []circumstance) {
	ifSet := func(id int32, caveat func(*qmgr.Manager) *attr.Caveat, kinds ...attr.Kind) {
		for _, kind := range kinds {
			all = append(all, circumstance{kind, id, func(m *qmgr.Manager, o *attr.Object) *attr.Caveat {
				return when(o.Text(id) != "", caveat(m))
			}})
		}
	}
	unlinked := func(m *qmgr.Manager) *attr.Caveat { return when(m.Cluster == nil, withoutLink) }
	always := func(caveat *attr.Caveat) func(*qmgr.Manager) *attr.Caveat {
		return func(*qmgr.Manager) *attr.Caveat { return caveat }
	}
	channels := []attr.Kind{attr.ClusterSender, attr.ClusterReceiver}
	clustered := append([]attr.Kind{attr.QLocal, attr.QAlias, attr.QRemote}, channels...)
	ifSet(mq.MQCA_CLUSTER_NAME, unlinked, append(clustered, attr.Topic)...)
	ifSet(mq.MQCA_CLUSTER_NAMELIST, unlinked, clustered...)
	ifSet(mq.MQCA_REPOSITORY_NAME, unlinked, attr.QMgr)
	ifSet(mq.MQCA_REPOSITORY_NAMELIST, unlinked, attr.QMgr)
	for _, id := range []int32{mq.MQCACH_SSL_CIPHER_SPEC, mq.MQCACH_SSL_PEER_NAME, mq.MQCACH_MCA_USER_ID} {
		ifSet(id, always(securedByLink), channels...)
	}
	for _, id := range []int32{mq.MQCACH_SEC_EXIT_NAME, mq.MQCACH_MSG_EXIT_NAME, mq.MQCACH_SEND_EXIT_NAME, mq.MQCACH_RCV_EXIT_NAME} {
		ifSet(id, always(noClusterExits), channels...)
	}
	return all
}
