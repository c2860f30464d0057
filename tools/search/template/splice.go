package template

import (
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

// Splice is the form in which every template gives its edits.
type Splice = patch.Splice

func replacing(start, end int, text string) Splice { return Splice{Start: start, End: end, Text: text} }
func over(n *python.Node, text string) Splice      { return replacing(n.Start, n.End, text) }
func insert(at int, text string) Splice            { return replacing(at, at, text) }
