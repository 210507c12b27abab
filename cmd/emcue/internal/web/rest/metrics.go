package rest

import (
	"compress/gzip"
	"io"
	"strings"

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
	figures, problem := c.figures()
	if problem == nil {
		problem = c.Hold(len(figures))
	}
	if problem != nil {
		return problem
	}
	c.w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	var out io.Writer = c.w
	if strings.Contains(c.r.Header.Get("Accept-Encoding"), "gzip") {
		c.w.Header().Set("Content-Encoding", "gzip")
		packer, _ := gzip.NewWriterLevel(c.w, gzip.BestSpeed) // the level is valid
		defer func() { _ = packer.Close() }()
		out = packer
	}
	writeInPieces(out, figures)
	return nil
}
