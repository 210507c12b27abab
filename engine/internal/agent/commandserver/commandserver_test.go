package commandserver

import (
	"testing"

	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestACommandBehindAnMQRFH2IsRunWithoutIt(t *testing.T) {
	md := mq.DefaultMD()
	mq.Pad(md.Format[:], mq.MQFMT_ADMIN)
	chain := header.Chain{Description: header.Of(&md), Headers: []header.Header{rfh2.Build([]byte("<jms><Dst>queue:///Q</Dst></jms>"))}, Rest: []byte("command")}
	description, data := chain.Join()
	description.Apply(&md)
	if got := withoutProperties(&md, data); string(got) != "command" || string(md.Format[:]) != mq.MQFMT_ADMIN {
		t.Errorf("got %q in the format %q", got, md.Format)
	}
}
