package summary

import (
	"bytes"
	_ "embed"
	"encoding/xml"
	"fmt"
	"math"
	"strings"
	"text/template"

	"patchpilot/tools/safe"
)

//go:embed chart.svg.tmpl
var chartTemplate string

// The edges of the plot, which the template also draws to.
const (
	plotLeft, plotRight = 64.0, 560.0
	plotTop, plotBottom = 72.0, 372.0
)

// inks are Okabe and Ito's, which colour-blind readers can tell apart. Dashes show lines that coincide.
var (
	inks   = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"}
	dashes = []string{"none", "9 4", "3 3"}
)

type tick struct {
	At    float64
	Label string
}

type curve struct {
	Name, Ink, Dashes, Path string
	Repaired                Ratio
	LegendY                 float64
}

// scales has seconds on a logarithmic axis, since a search takes one and a model hundreds.
type scales struct {
	firstDecade, lastDecade int
	tasks                   int
}

// chart draws how many tasks each condition had repaired within a given time.
func (s *Summary) chart() ([]byte, error) {
	scale := s.scales()
	var curves []curve
	for i, c := range s.Conditions {
		curves = append(curves, curve{c.Name, inks[i%len(inks)], dashes[i%len(dashes)], scale.steps(c.repairSeconds), c.Repaired, plotTop + 8 + 24*float64(i)})
	}
	drawing, err := template.New("chart").Funcs(template.FuncMap{"text": xmlText}).Parse(chartTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = drawing.Execute(&out, map[string]any{
		"Subject": s.subject(), "Curves": curves, "Times": scale.timeTicks(), "Counts": scale.countTicks(),
		"Left": plotLeft, "Right": plotRight, "Top": plotTop, "Bottom": plotBottom,
	})
	return out.Bytes(), err
}

func (s *Summary) scales() scales {
	scale := scales{firstDecade: -1, lastDecade: 1, tasks: 1}
	for _, c := range s.Conditions {
		scale.tasks = max(scale.tasks, c.Repaired.Of)
		if n := len(c.repairSeconds); n > 0 {
			scale.lastDecade = max(scale.lastDecade, int(math.Ceil(math.Log10(max(c.repairSeconds[n-1], 1)))))
		}
	}
	return scale
}

func (s scales) x(seconds float64) float64 {
	decades := max(math.Log10(seconds)-float64(s.firstDecade), 0)
	return plotLeft + (plotRight-plotLeft)*decades/float64(s.lastDecade-s.firstDecade)
}

func (s scales) y(count int) float64 {
	return plotBottom - (plotBottom-plotTop)*float64(count)/float64(s.tasks)
}

func (s scales) steps(times []float64) string {
	path := fmt.Appendf(nil, "M%g %g", plotLeft, plotBottom)
	for i, seconds := range times {
		path = fmt.Appendf(path, "H%.1fV%.1f", s.x(seconds), s.y(i+1))
	}
	return fmt.Sprintf("%sH%g", path, plotRight)
}

func (s scales) timeTicks() (ticks []tick) {
	for decade := s.firstDecade; decade <= s.lastDecade; decade++ {
		for _, factor := range []float64{1, 3} {
			if seconds := factor * math.Pow10(decade); factor == 1 || decade < s.lastDecade {
				ticks = append(ticks, tick{s.x(seconds), fmt.Sprintf("%.6g s", seconds)})
			}
		}
	}
	return ticks
}

// countTicks are at round numbers, and at the number of tasks.
func (s scales) countTicks() (ticks []tick) {
	step := 1
	for i := 0; step*6 < s.tasks; i++ {
		step = step * []int{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, 20...
	}
	for count := 0; count+step/2 < s.tasks; count += step {
		ticks = append(ticks, tick{s.y(count), fmt.Sprint(count)})
	}
	return append(ticks, tick{s.y(s.tasks), fmt.Sprint(s.tasks)})
}

func xmlText(text string) (string, error) {
	var out strings.Builder
	err := xml.EscapeText(&out, []byte(safe.Line(text)))
	return out.String(), err
}
