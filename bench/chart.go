package main

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// The chart paints its own background, so that it is readable even if the page's theme is not the system's.
const chartStyle = `<style>
text { font: 13px sans-serif; fill: #1f2328 } .title { font-weight: bold } .page { fill: #fff } .ours { fill: #0969da } .peer { fill: #8c959f }
@media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .page { fill: #0d1117 } .ours { fill: #4493f8 } .peer { fill: #6e7681 } }
</style>
`

const (
	chartMargin, panelWidth = 16, 420
	labelWidth, barWidth    = 125, 215
	lineHeight              = 20
)

// chart draws a panel of bars for each request/reply workload, two abreast. It is empty if none ran.
func chart(results []result) string {
	panels := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return !r.charted })
	if len(panels) == 0 {
		return ""
	}
	var body strings.Builder
	top := chartMargin + 2*lineHeight
	for pair := range slices.Chunk(panels, 2) {
		lines := 0
		for column, panel := range pair {
			drawPanel(&body, panel, chartMargin+column*panelWidth, top)
			lines = max(lines, len(panel.rows))
		}
		top += (lines + 2) * lineHeight
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">
%s<rect class="page" width="100%%" height="100%%" rx="6"/>
<text x="%d" y="%d">Round trips a second, 2 KB each way. Longer is better. Each panel has its own scale, from zero.</text>
%s</svg>
`, 2*chartMargin+2*panelWidth, top, chartStyle, chartMargin, chartMargin+14, body.String())
}

func drawPanel(svg *strings.Builder, panel result, left, top int) {
	fmt.Fprintf(svg, `<text class="title" x="%d" y="%d">%s</text>`+"\n", left, top+14, html.EscapeString(panel.title))
	var longest float64
	for _, r := range panel.rows {
		longest = max(longest, r.value)
	}
	for i, r := range panel.rows {
		class, y, length := "peer", top+(i+1)*lineHeight, max(1, int(barWidth*r.value/longest))
		if isEmcue(r.name) {
			class = "ours"
		}
		fmt.Fprintf(svg, `<text x="%d" y="%d">%s</text>`, left, y+14, html.EscapeString(r.name))
		fmt.Fprintf(svg, `<rect class="%s" x="%d" y="%d" width="%d" height="14"/>`, class, left+labelWidth, y+3, length)
		fmt.Fprintf(svg, `<text x="%d" y="%d">%s</text>`+"\n", left+labelWidth+length+6, y+14, figure(r.value))
	}
}
