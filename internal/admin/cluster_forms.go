package admin

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// clusterQueueFields describe a queue that another member hosts.
var clusterQueueFields = []string{"CLUSDATE", "CLUSQMGR", "CLUSQT", "CLUSTIME", "QMID"}

// clusterForms are the commands about a cluster, which scripts and monitors send whether or not there is one.
func clusterForms() []*Form {
	cluster, namelist := genericName(mq.MQCA_CLUSTER_NAME, "CLUSTER"), genericName(mq.MQCA_CLUSTER_NAMELIST, "CLUSNL")
	mode := choice(mq.MQIACF_MODE, "MODE", attr.Word{Text: "QUIESCE", Value: mq.MQMODE_QUIESCE}, attr.Word{Text: "FORCE", Value: mq.MQMODE_FORCE})

	members := about("DISPLAY", attr.ClusterQMgr, mq.MQCMD_INQUIRE_CLUSTER_Q_MGR, "AMQ8441I: Display Cluster Queue Manager details.",
		all, cluster, attr.ClusterQMgr.Attribute(mq.MQCACH_CHANNEL_NAME))
	for _, row := range slices.Concat(attr.ClusterSender.Attributes(), attr.ClusterReceiver.Attributes()) {
		if members.Attribute(row.Keyword) == nil {
			members.Untracked = append(members.Untracked, row.Keyword)
		}
	}
	slices.Sort(members.Untracked)
	members.Untracked = slices.Compact(members.Untracked)

	queues := about("DISPLAY", attr.ClusterQueue, CodeDisplayClustered, "AMQ8409I: Display Queue details.", all, cluster, namelist, flag(mq.MQIACF_CLUSTER_INFO, "CLUSINFO"))
	for _, row := range attr.QLocal.Attributes() {
		if queues.Attribute(row.Keyword) == nil {
			queues.Untracked = append(queues.Untracked, row.Keyword)
		}
	}
	topics := about("DISPLAY", attr.ClusterTopic, CodeDisplayClustered, "AMQ8633I: Display topic details.", all, cluster)

	return []*Form{
		members, queues, topics,
		{
			Verb: "REFRESH", Object: "CLUSTER", Code: mq.MQCMD_REFRESH_CLUSTER, Name: cluster, Done: "AMQ8558I: IBM MQ Refresh Cluster accepted.",
			Options: []*attr.Definition{choice(mq.MQIACF_REFRESH_REPOSITORY, "REPOS", no, yes)},
		},
		{
			Verb: "RESET", Object: "CLUSTER", Code: mq.MQCMD_RESET_CLUSTER, Name: cluster, Done: "AMQ8559I: IBM MQ Reset Cluster accepted.",
			Options: []*attr.Definition{
				choice(mq.MQIACF_ACTION, "ACTION", attr.Word{Text: "FORCEREMOVE", Value: mq.MQACT_FORCE_REMOVE}),
				genericName(mq.MQCA_Q_MGR_NAME, "QMNAME"), genericName(mq.MQCA_Q_MGR_IDENTIFIER, "QMID"), choice(mq.MQIACF_REMOVE_QUEUES, "QUEUES", no, yes),
			},
		},
		{
			Verb: "SUSPEND", Object: "QMGR", Code: mq.MQCMD_SUSPEND_Q_MGR_CLUSTER, Done: "AMQ8557I: SUSPEND QUEUE MANAGER accepted.",
			Options: []*attr.Definition{cluster, namelist, mode},
		},
		{
			Verb: "RESUME", Object: "QMGR", Code: mq.MQCMD_RESUME_Q_MGR_CLUSTER, Done: "AMQ8556I: RESUME QUEUE MANAGER accepted.",
			Options: []*attr.Definition{cluster, namelist},
		},
	}
}
