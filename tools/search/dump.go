package search

import (
	"encoding/json"

	"patchpilot/tools/domain"
)

// dumpedCandidate is a line of Request.Dump. It is described in docs/search.md.
type dumpedCandidate struct {
	Kind     string `json:"kind"`
	Revision string `json:"revision"`
	domain.Place
	On       string             `json:"on,omitempty"`
	Template string             `json:"template"`
	Edits    []domain.Edit      `json:"edits"`
	Features map[string]float64 `json:"features"`
	Score    float64            `json:"score"`
	Result   string             `json:"result"`
	Fixed    int                `json:"fixed"`
}

func (r *run) dump(v *variant, a *attempt) {
	if r.Dump == nil {
		return
	}
	record := dumpedCandidate{
		Kind: "candidate", Revision: r.code.ID(), Place: a.site.Place, Template: a.fix.Template, Edits: a.edits,
		Features: a.site.features.Plus(a.fix.Features).Map(), Score: a.score, Result: r.outcome(a), Fixed: a.gains(),
	}
	if v.base != nil {
		record.On = v.base.ID
	}
	_ = json.NewEncoder(r.Dump).Encode(record) // the writer's owner reports its errors
}

func (r *run) outcome(a *attempt) string {
	switch {
	case r.isComplete(a):
		return "complete"
	case a.survives():
		return "partial"
	case a.result.Invalid:
		return "invalid"
	case a.result.Broke != "":
		return "breaks"
	case a.isIntermediate:
		return "further"
	case a.result.Exhausted:
		return "cut_short"
	case a.gains() > 0:
		return "outdone"
	}
	return "fails"
}
