package exposition

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/admin/metrics"
)

func TestLabelsAreEscapedAndUnknownFiguresAreLeftOut(t *testing.T) {
	figures := &metrics.Snapshot{
		QMgr:   metrics.QMgr{Name: "QM1"},
		Queues: []metrics.Queue{{Name: "Q", Description: "é\t\u0085\u200d\xff", RecentWait: 1500, SincePut: metrics.Unknown}},
	}
	page, fits := Render(figures, 1<<20)
	const want = "# TYPE ibmmq_queue_average_queue_time_seconds gauge\nibmmq_queue_average_queue_time_seconds" +
		`{cluster="-",description="é\\x09\\xC285` + "\u200d" + `\\xFF",queue="Q",usage="NORMAL",platform="UNIX",qmgr="QM1"} 0.0015` + "\n"
	if !fits || !strings.Contains(page, want) || strings.Contains(page, "time_since_put") || strings.Contains(page, "ibmmq_channel") {
		t.Errorf("got\n%s", page)
	}
	if cut, fits := Render(figures, 100); fits || len(cut) >= len(page) {
		t.Errorf("under a limit of 100 bytes, %d of %d were written, and fits is %v", len(cut), len(page), fits)
	}
}
