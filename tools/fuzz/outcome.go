package fuzz

import (
	"fmt"
	"unicode/utf8"
)

const longestResult = 200

// Outcome is how one version of the code fared on one input.
type Outcome struct {
	Returned bool    // without an exception
	CutShort bool    // it ran out of steps or time
	Answer   *Answer // nil if it crashed or was cut short
}

// Answer is what a call returned or raised, as the probe reports it.
type Answer struct {
	described
	Through string               `json:"through"` // how a lazy result was run: list, islice or await
	Changed map[string]described `json:"changed"` // by operand
	Raises  string               `json:"raises"`
	Module  string               `json:"module"` // of the exception
}

type described struct {
	Text string `json:"text"`
	Form string `json:"form"` // literal, repr, or empty if no test can spell it
}

// result says in words what a call did. Two calls agree if their results are the same.
func (o Outcome) result(input Term) string {
	switch {
	case o.CutShort:
		return "does not finish"
	case o.Answer == nil:
		return "crashes"
	case o.Answer.Raises != "":
		return "raises " + o.Answer.Raises
	}
	text := o.Answer.Text
	if o.Answer.Through == "list" || o.Answer.Through == "islice" {
		text = "yields " + text
	}
	_, operands := input.hoist(o.Answer.changes)
	for _, operand := range operands {
		text += fmt.Sprintf(", and turns %s into %s", operand.value, o.Answer.Changed[operand.name].Text)
	}
	return text
}

func (a *Answer) changes(operand string) bool {
	_, changed := a.Changed[operand]
	return changed
}

func shortened(text string) string {
	if utf8.RuneCountInString(text) <= longestResult {
		return text
	}
	return string([]rune(text)[:longestResult-1]) + "…"
}
