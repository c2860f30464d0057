package locate

import (
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/python"
)

// vocabulary weighs the words of a failure by how few of the functions that its test ran have them.
type vocabulary map[string]float64

// stemSet holds the first letters of words.
type stemSet = map[string]struct{}

func stems(text string) stemSet {
	const stemLength = 5
	return lo.Keyify(lo.Map(python.NameWords(text), func(word string, _ int) string { return lo.Substring(strings.TrimSuffix(word, "s"), 0, stemLength) }))
}

// stemsOf returns those of a function's source, with its comments and docstring.
func (f *files) stemsOf(v visit) stemSet {
	if f.stems[v.function] == nil {
		f.stems[v.function] = stems(v.module.Source(v.function))
	}
	return f.stems[v.function]
}

func (f *files) stemsOn(m *python.Module, line int) stemSet {
	return stems(strings.Join(lo.Map(f.readsOn(m, line), func(n *python.Node, _ int) string { return n.LastName() }), " "))
}

// vocabularyOf is scaled so that the function which shares most scores 1.
func (t *testRanking) vocabularyOf(visits []visit, words ...[]string) vocabulary {
	weights := vocabulary{}
	for stem := range stems(strings.Join(slices.Concat(words...), " ")) {
		if holders := lo.CountBy(visits, func(v visit) bool { return lo.HasKey(t.files.stemsOf(v), stem) }); holders > 0 && len(stem) > 1 {
			weights[stem] = math.Log(float64(len(visits)+1) / float64(holders))
		}
	}
	best := lo.Max(lo.Map(visits, func(v visit, _ int) float64 { return weights.score(t.files.stemsOf(v)) }))
	return lo.MapValues(weights, func(weight float64, _ string) float64 { return weight / best })
}

func (v vocabulary) score(stems stemSet) float64 {
	const precision = 1e6 // so that the order of a sum breaks no tie
	var sum float64
	for stem, weight := range v {
		if lo.HasKey(stems, stem) {
			sum += weight
		}
	}
	return math.Round(sum*precision) / precision
}
