package mcpserver

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// A reply goes into a model's context, so its size must not depend on the project's.
const (
	largestReply = 16 << 10
	longestText  = 1000
	longestList  = 16
	longestDiff  = 6000
	mostOmitted  = 8
)

// cuts is part of every reply.
type cuts struct {
	Omitted []string `json:"omitted,omitempty" jsonschema:"what was cut to keep the reply small"`
}

// bounded cuts a reply's lists and texts, harder each time, until it fits.
func bounded[Reply any](reply Reply) (cut Reply, err error) {
	whole, err := json.Marshal(reply)
	for share := 1; err == nil; share *= 2 {
		var tree map[string]any
		if err = json.Unmarshal(whole, &tree); err != nil {
			break
		}
		c := cutter{list: longestList / share, text: longestText / share}
		if c.cut("", tree); len(c.omitted) > 0 {
			tree["omitted"] = c.omitted[:min(len(c.omitted), mostOmitted)]
		}
		var data []byte
		if data, err = json.Marshal(tree); err == nil && (len(data) <= largestReply || c.list == 0) {
			return cut, json.Unmarshal(data, &cut)
		}
	}
	return cut, err
}

type cutter struct {
	list, text int
	omitted    []string
}

func (c *cutter) cut(path string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			// Half a diff is worse than none.
			if diff, isText := value[key].(string); key != "diff" || !isText {
				value[key] = c.cut(path+"."+key, value[key])
			} else if quoted, _ := json.Marshal(diff); len(quoted) > longestDiff {
				value[key], c.omitted = "", slices.Insert(c.omitted, 0, "the diff, which is too long; its command writes it")
			}
		}
	case []any:
		if len(value) > c.list {
			c.omitted = append(c.omitted, fmt.Sprintf("%d more of %s", len(value)-c.list, path[1:]))
		}
		value = value[:min(len(value), c.list)]
		for i := range value {
			value[i] = c.cut(fmt.Sprintf("%s[%d]", path, i), value[i])
		}
		return value
	case string:
		return clip(value, c.text)
	}
	return value
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
