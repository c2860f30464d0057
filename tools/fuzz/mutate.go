package fuzz

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Mutate returns up to n different calls: the seeds, and others like them. The same seeds always give
// the same calls. Types and shapes are kept, and a number turns negative only if some seed has one.
func Mutate(seeds []Term, n int) []Term {
	v := mutator{random: rand.New(rand.NewPCG(1, 2)), seen: map[string][]Term{}}
	for _, seed := range seeds {
		v.learn(seed)
	}
	var calls []Term
	known := map[string]bool{}
	add := func(call Term) {
		if text := call.String(); !known[text] && len(calls) < n {
			known[text], calls = true, append(calls, call)
		}
	}
	for _, seed := range seeds[:min(len(seeds), max(n/4, 1))] {
		add(seed)
	}
	for try := 0; try < 10*n && len(calls) > 0 && len(calls) < n; try++ {
		call := seeds[try%len(seeds)]
		for range 1 + v.random.IntN(3) {
			call = v.change(call)
		}
		add(call)
	}
	return calls
}

// Neighbours returns up to n calls that are a seed with one whole number one less or one more. A patch that only
// moves a boundary shows itself there, and chance seldom finds such a call.
func Neighbours(seeds []Term, n int) (calls []Term) {
	for _, seed := range seeds {
		for i, argument := range seed.Items {
			if value, err := strconv.ParseInt(argument.Text, 10, 64); argument.Kind == "int" && err == nil && value > smallNumber {
				for _, next := range []int64{value - 1, value + 1} {
					argument.Text = strconv.FormatInt(next, 10)
					calls = append(calls, seed.with(i, argument))
				}
			}
		}
	}
	return calls[:min(len(calls), n)]
}

// smallNumber is the largest whose neighbours Mutate tends to reach.
const smallNumber = 3

type mutator struct {
	random   *rand.Rand
	seen     map[string][]Term // the seeds' scalars, by kind
	negative bool
}

func (v *mutator) learn(t Term) {
	if t.isScalar() {
		v.seen[t.Kind] = append(v.seen[t.Kind], t)
		v.negative = v.negative || t.Kind != "str" && strings.HasPrefix(t.Text, "-")
	}
	for _, item := range t.Items {
		v.learn(item)
	}
}

func (t Term) isScalar() bool {
	return t.Kind == "int" || t.Kind == "float" || t.Kind == "str" || t.Kind == "bool"
}

// resizable leaves out tuples, which are usually records.
func (t Term) resizable() bool {
	return (t.Kind == "list" || t.Kind == "set" || t.Kind == "dict") && len(t.Items) > 0
}

func (t Term) variable() bool {
	return t.isScalar() || t.resizable() || slices.ContainsFunc(t.Items, Term.variable)
}

func pick[T any](v *mutator, choices ...T) T { return choices[v.random.IntN(len(choices))] }

// change alters one place in a term.
func (v *mutator) change(t Term) Term {
	if t.isScalar() {
		return v.changeScalar(t)
	}
	var places []int
	for i, item := range t.Items {
		if item.variable() {
			places = append(places, i)
		}
	}
	if t.resizable() && (len(places) == 0 || v.random.IntN(2) == 0) {
		return v.rearrange(t)
	}
	if len(places) == 0 {
		return t
	}
	i := pick(v, places...)
	if t.Kind == "pair" {
		i = places[len(places)-1] // keys are usually names that the code knows
	}
	return t.with(i, v.change(t.Items[i]))
}

func (v *mutator) rearrange(t Term) Term {
	t.Items = reshaped(v, t.Items, t.Kind == "list")
	return t
}

// reshaped returns a shorter sequence or, if order and repeats count, perhaps a shuffled or longer one.
func reshaped[T any](v *mutator, items []T, ordered bool) []T {
	items = slices.Clone(items)
	i, j := v.random.IntN(len(items)), v.random.IntN(len(items))
	switch choice := v.random.IntN(6); {
	case choice == 0:
		return items[:min(i, 2)]
	case choice == 1:
		return items[i:]
	case choice == 2 && ordered:
		return slices.Insert(items, i, items[i])
	case choice == 3 && ordered:
		items[i], items[j] = items[j], items[i]
		return items
	case choice == 4 && ordered:
		return append(items, items[i])
	}
	return slices.Delete(items, i, i+1)
}

func (v *mutator) changeScalar(t Term) Term {
	if t.Kind != "bool" && v.random.IntN(4) == 0 {
		return pick(v, v.seen[t.Kind]...)
	}
	switch t.Kind {
	case "bool":
		t.Text = map[string]string{"True": "False", "False": "True"}[t.Text]
	case "int":
		n, _ := strconv.ParseInt(t.Text, 10, 64)
		t.Text = strconv.FormatInt(signed(v, pick(v, n+1, n-1, n+2, n/2, 0, 1, 2, 3, -n)), 10)
	case "float":
		x, _ := strconv.ParseFloat(t.Text, 64)
		t.Text = strconv.FormatFloat(signed(v, pick(v, x+1, x-1, x/2, x+0.5, 0, 1, -x)), 'g', 12, 64)
		if !strings.ContainsAny(t.Text, ".e") {
			t.Text += ".0"
		}
	case "str":
		t.Text = v.changeText(t.Text)
	}
	return t
}

func signed[N int64 | float64](v *mutator, n N) N {
	if n == 0 || n < 0 && !v.negative {
		return max(-n, 0)
	}
	return n
}

func (v *mutator) changeText(text string) string {
	if text == "" {
		return pick(v, "a", " ")
	}
	switch v.random.IntN(8) {
	case 0:
		return pick(v, strings.ToUpper(text), strings.ToLower(text))
	case 1:
		return pick(v, " "+text, text+" ")
	case 2:
		return strings.Join(reshaped(v, strings.Split(text, " "), true), " ")
	}
	return string(reshaped(v, []rune(text), true))
}
