package template

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

var word = regexp.MustCompile(`[A-Za-z_]\w*`)

// addEntry adds what a table, a list of choices or a tuple of types leaves out.
func addEntry(s site, n *python.Node) {
	const idea = "add a missing entry"
	if symbolOf(n.Parent) == "==" && isString(n) && n.Field == "comparators" {
		for _, key := range s.absentKeys([]string{n.Attr("value")}) {
			choices := atom("(" + s.Source(n) + ", " + s.literal(key.text) + ")")
			s.replace(n.Parent, binary(s.term(n.Parent.Children[0]), "in", choices), idea, is("entry/for-equality"), key.features)
		}
	}
	keys := n.List("keys")
	if n.Is(python.List, python.Tuple, python.Set) {
		keys = items(n)
	}
	if len(keys) == 0 || !isString(keys[0]) || !isString(keys[len(keys)-1]) || !s.promising() {
		return
	}
	present := make([]string, len(keys))
	for i, key := range keys {
		present[i] = key.Attr("value")
	}
	for _, key := range s.absentKeys(present) {
		s, at := s.with(when(s.function() == nil, "entry/in-table")), placeInOrder(present, key.text)
		if !n.Is(python.Dict) {
			s.offer(idea, s.adding(n, at, s.literal(key.text)), is("entry/in-list"), key.features)
			continue
		}
		values := n.List("values")
		for _, value := range s.entryValues(values, key.text) {
			entry := s.literal(key.text) + ": " + value.text
			splice := insert(values[len(values)-1].End, s.comma(keys[len(keys)-1])+entry)
			if at < len(keys) {
				splice = insert(keys[at].Start, entry+s.comma(keys[at]))
			}
			s.offer(idea, splice, is("entry/in-dict"), key.features, value.features)
		}
	}
}

var builtinTypes = strings.Fields("tuple list float int str bytes set dict bool bytearray frozenset")

// addType lets isinstance, or a tuple of types, accept one more type, or another.
func addType(s site, n *python.Node) {
	listed := n.Is(python.Tuple) && n.Field != "slice" && slices.ContainsFunc(items(n), func(item *python.Node) bool { return slices.Contains(builtinTypes, item.Attr("id")) })
	if !listed && (n.Parent.LastName() != "isinstance" || n.Field != "args" || n.Sibling(-1) == nil) {
		return
	}
	for _, class := range slices.Concat(builtinTypes, s.namedTypes(n)) {
		if hasWord(s.Source(n), class) {
			continue
		}
		var imports []Splice
		if !s.knows(class) {
			splice, _ := s.importOf(class)
			imports = append(imports, splice)
		}
		named := when(s.clues.Say(class) || s.clues.Use(class), "type/named")
		s.offerAll("accept one more type", append(imports, over(n, "("+strings.Trim(s.Source(n), "(),")+", "+class+")")), named)
		if !listed || n.Parent.LastName() == "isinstance" {
			s.offerAll("test for another type", append(imports, s.put(n, atom(class))), named, is("type/replaced"))
		}
	}
}

// namedTypes are the classes that the tests speak of: the file's own, those that it imports, and the
// standard library's neighbours of those in a node.
func (s site) namedTypes(n *python.Node) (classes []string) {
	for _, definition := range s.definitions {
		if definition.Is(python.ClassDef) {
			classes = append(classes, definition.Attr("name"))
		}
	}
	classes = append(classes, lo.Filter(s.imported, func(name string, _ int) bool { return isConstantName(name[:1]) && !isConstantName(name) })...)
	for _, group := range standardNames {
		if slices.ContainsFunc(group[1:], func(name string) bool { return mentions(n, name) }) {
			classes = append(classes, group[1:]...)
		}
	}
	return lo.Filter(classes, func(name string, _ int) bool { return s.clues.Use(name) || s.clues.Say(name) })
}

// addMember adds to a list of a module's or an enum's members one more of them.
func addMember(s site, n *python.Node) {
	listed := n.List("elts")
	if len(listed) == 0 || n.Attr("ctx") == "Store" || !listed[len(listed)-1].Is(python.Attribute) {
		return
	}
	owner := listed[len(listed)-1].Child("value")
	names := slices.Concat(s.attributes[owner.LastName()], slices.Sorted(maps.Keys(s.clues.Names)))
	if class := s.definitionOf(owner); class != nil {
		names = slices.Concat(s.membersOf(class), s.attributes[owner.LastName()])
	}
	var others []term
	for _, name := range names {
		if name != "" && !hasWord(s.Source(n), name) && !isReceiver(owner) {
			alike := isConstantName(name[:1]) == isConstantName(listed[len(listed)-1].LastName()[:1])
			others = append(others, s.term(owner).then("."+name).with(when(s.clues.Use(name), "member/in-test"), when(!alike, "member/other-case")))
		}
	}
	for _, other := range s.project.likeliest(others, 2*mostItems) {
		s.offer("add a missing entry", s.adding(n, len(listed), other.text), other.features)
	}
}

// absentKeys are the words of the errors and the tests that a table lacks, in the case of its keys.
func (s site) absentKeys(keys []string) []term {
	all := strings.Join(keys, "")
	upper, lower := all == strings.ToUpper(all), all == strings.ToLower(all)
	var absent []term
	allWords := lo.EveryBy(keys, python.IsName)
	add := func(key, origin string) {
		hints := rank.Join(when(allWords && !python.IsName(key), "key/no-word"), when(origin == "key/word" && s.clues.Say(key), "key/in-failure"),
			when(isSpecial(key) != isSpecial(keys[0]), "key/other-shape"))
		if upper && !lower {
			key = strings.ToUpper(key)
		} else if lower && !upper {
			key = strings.ToLower(key)
		}
		if !slices.Contains(keys, key) && key != "" && len(key) < 30 {
			absent = append(absent, term{text: key}.with(is(origin), hints, when(len(key) == 1 && len(keys[0]) > 1, "key/too-short")))
		}
	}
	for _, key := range s.clues.Missing {
		add(key, "key/in-error")
	}
	for _, value := range s.clues.Strings {
		add(value, either(strings.Contains(value, " "), "key/phrase", "key/string"))
		for _, part := range word.FindAllString(value, 2*mostItems) {
			add(part, "key/word")
		}
	}
	if len(keys[0]) == 1 {
		for _, character := range s.clues.Characters() {
			add(character, "key/character")
		}
	}
	return s.project.likeliest(absent, 12)
}

// placeInOrder is where a key belongs if its neighbours are sorted, and otherwise the end.
func placeInOrder(keys []string, key string) int {
	ordered := 0
	for i := 1; i < len(keys); i++ {
		if keys[i-1] <= keys[i] {
			ordered++
		}
	}
	at := slices.IndexFunc(keys, func(other string) bool { return other > key })
	if at < 0 || ordered*10 < (len(keys)-1)*9 {
		return len(keys)
	}
	return at
}

// entryValues are the commonest values of a table, a variable named like the key, and the tests' values.
func (s site) entryValues(values []*python.Node, key string) []term {
	counts := map[string]int{}
	for _, value := range values {
		counts[s.Source(value)]++
	}
	var found []term
	for _, value := range values {
		found = append(found, atom(s.Source(value)).with(rank.Log("entry/share-of-values", float64(counts[s.Source(value)])/float64(len(values)))))
	}
	for _, v := range s.variables {
		if closeness := python.NameSimilarity(key, v.text); closeness > 0 {
			found = append(found, atom(v.text).with(rank.Log("entry/kinship", closeness)))
		}
	}
	switch s.scope.kindOf(values[0]) {
	case number:
		for _, value := range s.clues.Numbers {
			found = append(found, atom(value).with(is("entry/number-from-test")))
		}
	case text:
		for _, value := range s.clues.Strings {
			found = append(found, atom(s.literal(value)).with(is("entry/string-from-test")))
		}
	}
	return s.project.likeliest(found, mostItems)
}
