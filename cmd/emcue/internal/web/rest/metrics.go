package rest

import (
	"compress/gzip"
	"io"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/exposition"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
)

// scrapeSlots bounds the figures that are being gathered, since their size is known, and counted, only afterwards.
var scrapeSlots = make(chan struct{}, 2)

func (c *call) figures() (string, *web.Problem) {
	scrapeSlots <- struct{}{}
	defer func() { <-scrapeSlots }()
	return c.respond("EMCUE METRICS QUEUES(" + mqsc.Quote(c.query.Get("queues")) + ")")
}

func scrape(c *call) *web.Problem {
	const copies = 5 // about what the response, its decoded form and their labels take together
	figures, problem := c.figures()
	if problem == nil {
		problem = c.Hold(copies * len(figures))
	}
	if problem != nil {
		return problem
	}
	c.w.Header().Set("Content-Type", exposition.ContentType)
	var out io.Writer = c.w
	if strings.Contains(c.r.Header.Get("Accept-Encoding"), "gzip") {
		c.w.Header().Set("Content-Encoding", "gzip")
		packer, _ := gzip.NewWriterLevel(c.w, gzip.BestSpeed) // the level is valid
		defer func() { _ = packer.Close() }()
		out = packer
	}
	_ = exposition.Write(out, figures) // only the connection can fail, and then nobody is left to tell
	return nil
}
