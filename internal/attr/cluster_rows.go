package attr

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
)

// ClusterQueue is the kind of status that describes an instance of a queue, as a cluster knows it.
const ClusterQueue Kind = 112

var clusterQMgrRows = slices.Concat([]Definition{
	reference(mq.MQCA_CLUSTER_Q_MGR_NAME, "CLUSQMGR").as(ObjectName),
	viaChannel.as(Identifier), viaAddress,
	day(mq.MQCA_CLUSTER_DATE, "CLUSDATE"),
	reference(mq.MQCA_CLUSTER_NAME, "CLUSTER").as(Identifier),
	clock(mq.MQCA_CLUSTER_TIME, "CLUSTIME"),
	choice(mq.MQIACF_Q_MGR_DEFINITION_TYPE, "DEFTYPE", Word{"CLUSRCVR", mq.MQQMDT_CLUSTER_RECEIVER}, Word{"CLUSSDR", mq.MQQMDT_EXPLICIT_CLUSTER_SENDER},
		Word{"CLUSSDRA", mq.MQQMDT_AUTO_CLUSTER_SENDER}, Word{"CLUSSDRB", mq.MQQMDT_AUTO_EXP_CLUSTER_SENDER}),
	text(mq.MQCA_Q_MGR_IDENTIFIER, "QMID", mq.MQ_Q_MGR_IDENTIFIER_LENGTH),
	choice(mq.MQIACF_Q_MGR_TYPE, "QMTYPE", Word{"NORMAL", mq.MQQMT_NORMAL}, Word{"REPOS", mq.MQQMT_REPOSITORY}),
	noYes(mq.MQIACF_SUSPEND, "SUSPEND"),
	text(mq.MQCA_VERSION, "VERSION", mq.MQ_VERSION_LENGTH),
}, borrowed(channelStatusRows, "STATUS", "XMITQ"), rowsOf(ClusterReceiver, channelRows, "CHANNEL", "CHLTYPE", "CLUSNL", "CLUSTER", "CONNAME", "RESETSEQ", "CERTLABL"))

// clusterQueueRows are what a cluster knows of a queue.
var clusterQueueRows = slices.Concat(
	[]Definition{queueRows[0], queueType.selector(ClusterQueue, mq.MQQT_CLUSTER)},
	borrowed(rowsOf(QLocal, queueRows), "ALTDATE", "ALTTIME", "CLUSNL", "CLUSTER", "CLWLPRTY", "CLWLRANK", "DEFBIND", "DEFPRESP", "DEFPRTY", "DEFPSIST", "DESCR", "PUT"),
	[]Definition{
		reference(mq.MQCA_CLUSTER_Q_MGR_NAME, "CLUSQMGR"),
		choice(mq.MQIA_CLUSTER_Q_TYPE, "CLUSQT", Word{"QLOCAL", mq.MQCQT_LOCAL_Q}, Word{"QALIAS", mq.MQCQT_ALIAS_Q},
			Word{"QREMOTE", mq.MQCQT_REMOTE_Q}, Word{"QMGR", mq.MQCQT_Q_MGR_ALIAS}),
	},
	borrowed(clusterQMgrRows, "CLUSDATE", "CLUSTIME", "QMID"),
)

// rowsOf returns the rows that one kind has in a table, apart from some keywords, for use in another kind's.
func rowsOf(kind Kind, table []Definition, except ...string) (rows []Definition) {
	for _, row := range table {
		if (row.kinds == nil || slices.Contains(row.kinds, kind)) && !slices.Contains(except, row.Keyword) {
			row.kinds, row.Caveat = nil, nil
			rows = append(rows, row)
		}
	}
	return rows
}

var clusterTopicRows = slices.Concat(
	topicRows[:1],
	[]Definition{choice(mq.MQIA_TOPIC_TYPE, "TYPE", Word{"CLUSTER", mq.MQTOPT_CLUSTER}).as(Identifier)},
	topicRows[1:],
	[]Definition{
		choice(mq.MQIA_CLUSTER_OBJECT_STATE, "CLSTATE", Word{"ACTIVE", mq.MQCLST_ACTIVE}, Word{"PENDING", mq.MQCLST_PENDING},
			Word{"INVALID", mq.MQCLST_INVALID}, Word{"ERROR", mq.MQCLST_ERROR}),
		reference(mq.MQCA_CLUSTER_Q_MGR_NAME, "CLUSQMGR").as(Identifier),
	},
	borrowed(clusterQMgrRows, "CLUSDATE", "CLUSTIME", "QMID"),
)

// CheckCluster refuses an object whose cluster attributes contradict each other.
func (o *Object) CheckCluster() mq.Result {
	set := func(id int32) bool { return o.Has(id) && o.Text(id) != "" }
	named, listed := set(mq.MQCA_CLUSTER_NAME), set(mq.MQCA_CLUSTER_NAMELIST)
	switch {
	case named && listed:
		return mq.Fail(mq.MQRCCF_CLUSTER_NAME_CONFLICT, "CLUSTER and CLUSNL cannot both be set; give one of them as ' '")
	case set(mq.MQCA_REPOSITORY_NAME) && set(mq.MQCA_REPOSITORY_NAMELIST):
		return mq.Fail(mq.MQRCCF_REPOS_NAME_CONFLICT, "REPOS and REPOSNL cannot both be set; give one of them as ' '")
	case (named || listed) && o.Has(mq.MQIA_USAGE) && o.Int(mq.MQIA_USAGE) == mq.MQUS_TRANSMISSION:
		return mq.Fail(mq.MQRCCF_CLUSTER_Q_USAGE_ERROR, "a queue with USAGE(XMITQ) cannot be in a cluster; give CLUSTER and CLUSNL as ' '")
	}
	return mq.OK
}
