package announce

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestEveryCauseHasAMessageAFixAndAReason(t *testing.T) {
	message := regexp.MustCompile(`^AMQ9\d{3}[IWE]: [^<]+$`)
	for cause := mca.Broken; cause <= mca.TooManyChannels; cause++ {
		for _, remote := range []bool{false, true} {
			words := Explain(Subject{Channel: "C", Host: "h"}, &mca.Ending{Cause: cause, Remote: remote, Why: "why"})
			if !message.MatchString(words.Message) || words.Fix == "" || strings.Contains(words.Fix, "<") || words.Reason == 0 {
				t.Errorf("cause %d, remote %t: %+v", cause, remote, words)
			}
		}
	}
}

func TestTheWordsFitTheDetails(t *testing.T) {
	for want, why := range map[string]mca.Ending{
		"AMQ9558E":                     {Cause: 9999, Remote: true}, // from a later release
		"AMQ9549E":                     {Cause: mca.QueueUnusable, Reason: mq.MQRC_GET_INHIBITED},
		"AMQ9531E":                     {Cause: mca.QueueUnusable, Reason: mq.MQRC_XMIT_Q_USAGE_ERROR},
		"AMQ9208E":                     {Cause: mca.Broken, Why: "read: connection reset by peer"},
		"The cause: read: broken pipe": {Cause: mca.Broken, Why: "read tcp 127.0.0.1:50123->127.0.0.1:1414: broken pipe"},
	} {
		if words := Explain(Subject{}, &why); !strings.HasPrefix(words.Message, want) && !strings.HasPrefix(words.Cause, want) {
			t.Errorf("got %+v, want %s", words, want)
		}
	}
}

func TestAFloodHidesNeitherAnotherGroupNorTheNextInterval(t *testing.T) {
	var q quota
	now, taken := time.Now(), 0
	for i := range 1000 {
		taken += q.count("flood", fmt.Sprint(i), now)
	}
	if taken != quotaEntries || q.count("flood", "0", now) != 2 || q.count("other", "new", now) != 1 || q.count("flood", "new", now.Add(quotaInterval)) != 1 {
		t.Errorf("%d entries were taken, and the counts are %v", taken, q.seen)
	}
}
