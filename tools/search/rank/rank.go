// Package rank turns named features into a score. The model is log-linear, and all its weights are
// in weights.json: those of suspect lines and those of candidate fixes.
package rank

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"sync"
)

// Weights is the content of a weights file.
type Weights struct {
	// Factors holds what a feature of value 1 multiplies a score by. One that is left out has no effect.
	Factors map[string]float64 `json:"factors"`
	// Ceilings holds, for a costly template, about the most that its features multiply a score by.
	// The template is skipped where even that would not be enough.
	Ceilings map[string]float64 `json:"ceilings"`
}

// Ranker scores features. It is safe for concurrent use.
type Ranker struct {
	logs    map[string]float64
	weights Weights
}

//go:embed weights.json
var builtIn []byte

// Default returns the ranker of weights.json.
var Default = sync.OnceValue(func() *Ranker {
	ranker, err := Parse(builtIn)
	if err != nil {
		panic(err) // the file is part of the program, and tested
	}
	return ranker
})

// Parse reads a weights file.
func Parse(data []byte) (*Ranker, error) {
	var weights Weights
	if err := json.Unmarshal(data, &weights); err != nil {
		return nil, fmt.Errorf("reading weights: %w", err)
	}
	r := &Ranker{logs: make(map[string]float64, len(weights.Factors)), weights: weights}
	for name, factor := range weights.Factors {
		if factor <= 0 {
			return nil, fmt.Errorf("reading weights: the factor of %q must be above 0", name)
		}
		r.logs[name] = math.Log(factor)
	}
	return r, nil
}

// Weights returns what the ranker was made from.
func (r *Ranker) Weights() Weights { return r.weights }

// JSON spells a weights file.
func (w Weights) JSON() []byte {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(w) // it holds only numbers that were read as JSON, or are finite
	return file.Bytes()
}

// Score multiplies the factors of the features, each raised to its value.
func (r *Ranker) Score(vectors ...Features) float64 {
	var sum float64
	for _, vector := range vectors {
		for _, feature := range vector {
			sum += r.logs[feature.Name] * feature.Value
		}
	}
	if sum == 0 {
		return 1
	}
	const precision = 1e12 // so that equal products tie, whatever the order of their factors
	return math.Round(math.Exp(sum)*precision) / precision
}

// Best returns the vector with the higher score, or the first if they tie.
func (r *Ranker) Best(a, b Features) Features {
	if r.Score(b) > r.Score(a) {
		return b
	}
	return a
}

// Ceiling returns that of a template, or infinity if it has none.
func (r *Ranker) Ceiling(template string) float64 {
	if ceiling, ok := r.weights.Ceilings[template]; ok {
		return ceiling
	}
	return math.Inf(1)
}

// Knows reports whether a feature has a weight.
func (r *Ranker) Knows(name string) bool {
	_, ok := r.logs[name]
	return ok
}
