// Package fuzz tells rival patches apart on inputs that no test gives them. Mutate makes new calls
// from those that the tests made, and Compare finds where the rivals' answers differ and writes a
// regression test for each answer. It runs nothing: package warm does.
package fuzz

import (
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/domain"
)

// Comparison is how rival patches behave on inputs that no test gives them. In Crashes and Agrees,
// the index after the last rival's stands for the code as it is.
type Comparison struct {
	Inputs       int
	Crashes      []int               // inputs on which each raised or did not finish
	Agrees       [][]int             // inputs on which two gave the same answer
	Differs      []map[string]string // for each rival, by the ID of another, the smallest call that they answer differently
	Disagreement *domain.Disagreement
}

// table holds an outcome for each version of the code and each input.
type table struct {
	inputs   []Term
	outcomes [][]Outcome
}

// Compare reads a row of outcomes, one for each input, for each rival and then for the code as it is.
func Compare(rivals []domain.Candidate, inputs []Term, outcomes [][]Outcome) *Comparison {
	t := table{inputs, outcomes}
	c := &Comparison{Crashes: make([]int, len(t.outcomes))}
	for range t.outcomes {
		c.Agrees = append(c.Agrees, make([]int, len(t.outcomes)))
		c.Differs = append(c.Differs, map[string]string{})
	}
	var contested []int
	for n := range t.inputs {
		results := t.results(n)
		if t.cutShort(n) == len(rivals) {
			continue // the input is too large to say anything
		}
		c.Inputs++
		for i, result := range results {
			if !t.outcomes[i][n].Returned {
				c.Crashes[i]++
			}
			for j, other := range results {
				if result == other {
					c.Agrees[i][j]++
				} else if j < len(rivals) {
					if call, known := t.inputs[n].String(), c.Differs[i][rivals[j].ID]; known == "" || len(call) < len(known) {
						c.Differs[i][rivals[j].ID] = call
					}
				}
			}
		}
		if len(slices.Compact(results[:len(rivals)])) > 1 {
			contested = append(contested, n)
		}
	}
	if len(contested) > 0 {
		c.Disagreement = t.disagreement(rivals, slices.MinFunc(contested, func(a, b int) int {
			return slices.Compare(t.awkwardness(a), t.awkwardness(b))
		}))
	}
	return c
}

// awkwardness orders inputs by how poor a question they make. The best is one that a person might
// really ask, that every rival answers, and that tells the most of them apart.
func (t table) awkwardness(input int) []int {
	rivals := len(t.outcomes) - 1
	raises := 0
	if slices.ContainsFunc(t.outcomes[:rivals], func(outcomes []Outcome) bool { return !outcomes[input].Returned }) {
		raises = 1
	}
	answers := len(slices.Compact(slices.Sorted(slices.Values(t.results(input)[:rivals]))))
	// An answer that was cut short might have come, so any other disagreement is better.
	return []int{min(t.cutShort(input), 1), t.inputs[input].oddities(), raises, -answers, len(t.inputs[input].String())}
}

// oddities counts the values in a term that are empty, zero or negative, or have stray spaces.
func (t Term) oddities() int {
	count := 0
	switch t.Kind {
	case "int", "float":
		if number, _ := strconv.ParseFloat(t.Text, 64); number <= 0 {
			count++
		}
	case "str":
		if t.Text == "" || t.Text != strings.TrimSpace(t.Text) {
			count++
		}
	case "list", "set", "dict":
		if len(t.Items) == 0 {
			count++
		}
	}
	for _, item := range t.Items {
		count += item.oddities()
	}
	return count
}

func (t table) results(input int) []string {
	results := make([]string, len(t.outcomes))
	for i, outcomes := range t.outcomes {
		results[i] = outcomes[input].result(t.inputs[input])
	}
	return results
}

// cutShort counts the rivals that did not finish on an input.
func (t table) cutShort(input int) int {
	count := 0
	for _, outcomes := range t.outcomes[:len(t.outcomes)-1] {
		if outcomes[input].CutShort {
			count++
		}
	}
	return count
}

func (t table) disagreement(rivals []domain.Candidate, n int) *domain.Disagreement {
	changedByAny := func(operand string) bool {
		return slices.ContainsFunc(t.outcomes[:len(rivals)], func(outcomes []Outcome) bool {
			return outcomes[n].Answer != nil && outcomes[n].Answer.changes(operand)
		})
	}
	split := &domain.Disagreement{Call: t.inputs[n].String()}
	for i, result := range t.results(n)[:len(rivals)] {
		test := t.outcomes[i][n].Answer.test(t.inputs[n], changedByAny)
		split.Answers = append(split.Answers, domain.Answer{Candidate: rivals[i].ID, Result: shortened(result), Test: test})
	}
	return split
}
