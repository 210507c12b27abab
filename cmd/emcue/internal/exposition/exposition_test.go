package exposition

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/admin/metrics"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestOnlyTheFiguresOfMetricsAreRendered(t *testing.T) {
	figures, err := json.Marshal(metrics.Snapshot{
		QMgr:   metrics.QMgr{Name: "QM1"},
		Queues: []metrics.Queue{{Name: "Q", Description: "é\t\u0085\u200d\xff", RecentWait: 1500, SincePut: metrics.Unknown}},
	})
	testkit.Must(t, err)
	page := Show("emcue metrics", string(figures))
	const want = "# TYPE ibmmq_queue_average_queue_time_seconds gauge\nibmmq_queue_average_queue_time_seconds" +
		`{cluster="-",description="é\\x09\\xC285` + "\u200d" + `\\xFF",queue="Q",usage="NORMAL",platform="UNIX",qmgr="QM1"} 0.0015` + "\n"
	if !strings.Contains(page, want) || strings.Contains(page, "time_since_put") || strings.Contains(page, "ibmmq_channel") {
		t.Errorf("got\n%s", page)
	}
	for command, response := range map[string]string{"EMCUE SUBS": string(figures), "EMCUE METRICS": page} {
		if got := Show(command, response); got != response {
			t.Errorf("%s gave %.100q", command, got)
		}
	}
}
