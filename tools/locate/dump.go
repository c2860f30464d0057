package locate

import (
	"encoding/json"
	"io"

	"patchpilot/tools/domain"
)

// DumpedLine is a line of Locate's dump. It is described in docs/search.md.
type DumpedLine struct {
	Kind     string `json:"kind"`
	Revision string `json:"revision"`
	domain.Frame
	Features map[string]float64 `json:"features"`
	Score    float64            `json:"score"`
}

func dumpLines(dump io.Writer, revision string, lines []domain.Suspect, found suspects) {
	for _, line := range lines {
		record := DumpedLine{Kind: "line", Revision: revision, Frame: line.Frame, Features: found[line.Place].features.Map(), Score: line.Score}
		_ = json.NewEncoder(dump).Encode(record) // the writer's owner reports its errors
	}
}
