package python

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// OppositeWords are words that get mixed up, alone or as a part of a longer name.
var OppositeWords = WordGroups(`min max, minimum maximum, left right, start end stop, begin end, first last, lower upper,
	lo hi, low high, prev next, previous next, head tail, before after, old new, src dst, source target dest, row col,
	rows cols columns, width height, x y, i j k, key value, keys values items, in out, input output,
	read write, encode decode, open close, push pop, get set, add remove, top bottom, up down, parent child, from to,
	prefix suffix, include exclude, included excluded, enable disable, load dump, loads dumps, and or, lt le gt ge, eq ne,
	major minor patch, year month day, hour minute second, hours minutes seconds days, true false, pre post`)

// SiblingFunctions are functions and methods of the standard library that take each other's place.
var SiblingFunctions = WordGroups(`any all, min max sum, sorted reversed list, list tuple set, int float round, floor ceil round trunc,
	str repr, ord chr, len sum, map filter, zip zip_longest, isinstance issubclass, getattr hasattr, copy deepcopy,
	bisect_left bisect_right, heappush heappop heappushpop heapreplace, permutations combinations product,
	takewhile dropwhile, nlargest nsmallest, sin cos tan, log log2 log10, mean median, range enumerate,
	append extend insert, append appendleft add, pop popleft, pop get setdefault, remove discard pop, add update,
	union intersection difference symmetric_difference, issubset issuperset isdisjoint, sort reverse, index count find,
	strip lstrip rstrip, lstrip removeprefix, rstrip removesuffix, split rsplit splitlines, partition rpartition,
	find rfind, index rindex, startswith endswith, lower upper casefold title capitalize, ljust rjust center zfill,
	isdigit isalpha isalnum isspace isdecimal, isupper islower, match search fullmatch, findall finditer, group groups,
	read readline readlines, basename dirname, exists isfile isdir, is_file is_dir, name stem suffix,
	seconds total_seconds days, weekday isoweekday, quote quote_plus unquote`)

// WordGroups splits a list at its commas, and each part into words.
func WordGroups(list string) [][]string {
	var all [][]string
	for group := range strings.SplitSeq(list, ",") {
		all = append(all, strings.Fields(group))
	}
	return all
}

// Alternatives returns the words that share a group with a word.
func Alternatives(among [][]string, word string) []string {
	var found []string
	for _, group := range among {
		if !slices.Contains(group, word) {
			continue
		}
		for _, other := range group {
			if other != word && !slices.Contains(found, other) {
				found = append(found, other)
			}
		}
	}
	return found
}

// NameSimilarity is how easily one name is typed for another, from 0 to 1.
func NameSimilarity(a, b string) float64 {
	partsA, partsB := NameParts(a), NameParts(b)
	shared, opposed := 0, false
	for _, part := range partsA {
		if slices.Contains(partsB, part) {
			shared++
		} else {
			opposed = opposed || slices.ContainsFunc(Alternatives(OppositeWords, part), func(word string) bool { return slices.Contains(partsB, word) })
		}
	}
	if opposed && shared == len(partsA)-1 {
		return 1
	}
	byParts := float64(shared) / float64(max(len(partsA), len(partsB), 1))
	if bySpelling := TextSimilarity(a, b); bySpelling > 0.5 {
		return max(byParts, 0.8*bySpelling)
	}
	return byParts
}

// NameParts returns the words of a name, in lower case.
func NameParts(name string) []string {
	return strings.FieldsFunc(strings.ToLower(LastPart(name)), func(r rune) bool { return r == '_' })
}

// TextSimilarity is the share of their letters that two texts have in common, in order and in any case.
func TextSimilarity(a, b string) float64 {
	distance := levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
	return 1 - float64(distance)/float64(max(len(a), len(b), 1))
}

// LastPart returns what follows the last dot.
func LastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

var wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|[0-9]+`)

// NameWords splits names in any style into lower-case words.
func NameWords(names string) []string {
	words := wordPattern.FindAllString(names, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

// WordOverlap is the share of a name's words that are among others, from 0 to 1. NameWords with one stem count as the same.
func WordOverlap(name string, others []string) float64 {
	own, shared := NameWords(name), 0
	for _, word := range own {
		if slices.ContainsFunc(others, func(other string) bool { return sameStem(word, other) }) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(own), 1))
}

func sameStem(a, b string) bool {
	const shortestStem = 4
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || b == a+"s" || len(a) >= shortestStem && strings.HasPrefix(b, strings.TrimSuffix(a, "e"))
}

// Misspells reports whether one name could be a slip of the finger for another.
func Misspells(a, b string) bool {
	distance := levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
	return distance <= 2 && 2*distance < max(len(a), len(b))
}

// RelatedNames reports whether two names get mixed up: they are siblings, opposites, or nearly the same.
func RelatedNames(a, b string) bool {
	return Misspells(a, b) || NameSimilarity(a, b) == 1 || slices.Contains(Alternatives(SiblingFunctions, a), b)
}
