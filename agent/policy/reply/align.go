package reply

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"patchpilot/tools/python"
)

// separator ends each token of a key.
const separator = "\x00"

// pair joins an index of an old list with one of a new list. Either is absent if it is negative.
type pair struct {
	old, new int
	same     bool
}

// align lists the items of two lists in order. Where a run of items was replaced, each old item is
// paired with the new one that is most like it, as its correction.
func align(old, written []string) []pair {
	var pairs []pair
	i, j := 0, 0
	for _, d := range append(lcs.DiffLines(old, written), lcs.Diff{Start: len(old), End: len(old), ReplStart: len(written), ReplEnd: len(written)}) {
		for ; i < d.Start; i, j = i+1, j+1 {
			pairs = append(pairs, pair{i, j, true})
		}
		for i < d.End || j < d.ReplEnd {
			spareOld := (d.End - i) - (d.ReplEnd - j)
			switch {
			case spareOld > 0 && (j == d.ReplEnd || hasCloser(written[j], old[i:i+spareOld+1])):
				pairs, i = append(pairs, pair{old: i, new: -1}), i+1
			case spareOld < 0 && (i == d.End || hasCloser(old[i], written[j:j-spareOld+1])):
				pairs, j = append(pairs, pair{old: -1, new: j}), j+1
			default:
				pairs, i, j = append(pairs, pair{i, j, old[i] == written[j]}), i+1, j+1
			}
		}
	}
	return pairs
}

// hasCloser reports whether a later one of some keys has more tokens of key than the first has.
func hasCloser(key string, keys []string) bool {
	tokens := strings.Split(key, separator)
	shared := func(other string) int {
		return len(slices.DeleteFunc(strings.Split(other, separator), func(token string) bool { return !slices.Contains(tokens, token) }))
	}
	return slices.ContainsFunc(keys[1:], func(other string) bool { return shared(other) > shared(keys[0]) })
}

// key spells tokens without the differences of style that a model brings in as it copies them. If
// it moved the code to another margin, it is taken to have moved the lines inside strings too.
func key(tokens []string, moved bool) string {
	var out strings.Builder
	var callsOpen []bool // for each open bracket, whether a last comma in it means nothing
	for i, token := range tokens {
		switch python.Nesting(token) {
		case 1:
			callsOpen = append(callsOpen, commaIsIdle(tokens[:i], token))
		case -1:
			callsOpen = callsOpen[:max(0, len(callsOpen)-1)]
		}
		if token == "," && i+1 < len(tokens) && python.Nesting(tokens[i+1]) < 0 && len(callsOpen) > 0 && callsOpen[len(callsOpen)-1] {
			continue
		}
		if python.IsString(token) {
			token = plainString(token, moved)
		}
		out.WriteString(token + separator)
	}
	return out.String()
}

var beforeValue = strings.Fields("return yield in not and or is if elif else while for assert await raise except case del lambda")

// commaIsIdle reports whether a bracket opens a call, a list or a dict. In a group or a subscript a last comma makes a tuple.
func commaIsIdle(before []string, bracket string) bool {
	follows := false // the bracket follows a value
	if n := len(before); n > 0 {
		last := before[n-1]
		operator := strings.Trim(last, "+-*/%&|^~<>=!@:,;([{") == ""
		follows = !operator && !slices.Contains(beforeValue, last)
	}
	return bracket == "{" || (bracket == "(") == follows
}

func plainString(token string, moved bool) string {
	if moved {
		lines := strings.Split(token, "\n")
		for i := range lines {
			lines[i] = strings.TrimLeft(lines[i], " \t")
		}
		token = strings.Join(lines, "\n")
	}
	// Only where no quote is inside, since there the kind of quote matters.
	if strings.HasSuffix(token, "'") && !strings.Contains(token, `"`) && strings.Count(token, "'") == 2 {
		return strings.ReplaceAll(token, "'", `"`)
	}
	return token
}
