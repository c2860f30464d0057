package template

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/python"
)

// This file finds what a name is now called, from the error's own words or from the installed package.

const (
	mostSubjects   = 4
	mostLikeNames  = 5
	mostParameters = 24
)

func followAdvice(a *adviser) { a.follow(a.test.Message) }

// follow reports whether a text gives advice on something in the code.
func (a *adviser) follow(text string) bool {
	_, said, _ := strings.Cut(text, a.test.Exception+": ")
	advice := failure.ReadAdvice(cmp.Or(said, text))
	if len(advice.Instead) == 0 {
		return false
	}
	subjects := a.subjectsOf(advice)
	for _, subject := range subjects {
		for i, instead := range advice.Instead {
			a.offer("use "+instead+" for "+subject.name()+", as the error says", a.replaced(subject, instead, text), choiceAfter(i))
		}
	}
	return len(subjects) > 0
}

// subjectsOf returns what some advice may be about: what it quotes, or else mentions, or else resembles.
func (a *adviser) subjectsOf(advice failure.Advice) []use {
	instead := python.LastPart(advice.Instead[0])
	near := advice.Quoted
	if len(near) == 0 {
		near = append(slices.Clone(advice.Words), instead[:(len(instead)+1)/2])
	}
	culprits := lo.Filter(a.culprits(near...), func(u use, _ int) bool {
		return u.name() != "" && (!u.node.Is(python.Name) || a.qualified(u) != "")
	})
	for _, isSubject := range []func(name string) bool{
		func(name string) bool { return slices.Contains(advice.Quoted, name) },
		func(name string) bool { return slices.Contains(advice.Words, name) },
		func(name string) bool { return nameLikeness(name, instead) > 0 },
	} {
		subjects := lo.Filter(culprits, func(u use, _ int) bool {
			isOwner := u.node.Parent.Is(python.Attribute) && isSubject(u.node.Parent.LastName()) || u.node.Is(python.Name) && !strings.Contains(a.qualified(u), ".")
			return isSubject(u.name()) && !isOwner
		})
		if len(subjects) > 0 {
			return lo.Slice(lo.UniqBy(subjects, a.identity), 0, mostSubjects)
		}
	}
	return nil
}

// name is what advice would call a node: a keyword, an attribute, an imported name or a string argument.
func (u use) name() string {
	switch n := u.node; {
	case n.Is(python.Keyword):
		return n.Attr("arg")
	case n.Is(python.Alias):
		return n.Attr("name")
	case isString(n) && n.Parent.Is(python.Keyword, python.Call):
		return n.Attr("value")
	case n.IsRead():
		return n.LastName()
	}
	return ""
}

// replaced writes what an error advises in the place of its subject.
func (a *adviser) replaced(subject use, instead, text string) draft {
	old := a.qualified(subject)
	switch {
	case subject.node.Is(python.Keyword):
		return a.renameKeyword(subject, python.LastPart(instead))
	case isString(subject.node):
		return a.replaceArgument(subject, instead)
	case old == "":
		return a.renameMember(subject, python.LastPart(instead), strings.Contains(text, instead+" attribute"))
	}
	name, negated := strings.CutPrefix(instead, "-")
	head, rest, dotted := strings.Cut(name, ".")
	switch {
	case !dotted && slices.Contains(builtins, name) && strings.Contains(strings.ReplaceAll(text, "built-in", "builtin"), "builtin"):
		name = "builtins." + name
	case !dotted:
		name = ownerOf(old) + "." + name
	case strings.Contains(text, head+"."+python.LastPart(old)) && !strings.HasPrefix(old, head+"."): // the error's own short name for the owner
		name = ownerOf(old) + "." + rest
	case python.LastPart(name) == python.LastPart(old), strings.Contains(text, name+"("):
	case a.inspect(domain.Query{Owner: name, Name: python.LastPart(old)}).Found: // it names only the new module
		name += "." + python.LastPart(old)
	}
	return a.requalify(map[string]string{old: onlyIf(negated, "-") + name})
}

// consultInstalled looks for a name that is not there in the package that should have it.
func consultInstalled(a *adviser) {
	absent, ok := failure.ReadAbsence(a.test.Message)
	switch {
	case !ok, isCircular(a.test.Message), absent.Class == "NoneType":
	case absent.Keyword:
		a.findKeyword(absent)
	case absent.Module != "" && a.isOwn(absent.Module):
		a.findInProject(absent)
	default:
		culprits := lo.Filter(a.culprits(cmp.Or(absent.Name, absent.Module)), func(u use, _ int) bool {
			if absent.Name == "" {
				return u.node.Is(python.Alias) && strings.HasPrefix(a.qualified(u), absent.Module+".")
			}
			return u.node.Is(python.Alias, python.Attribute) && u.name() == absent.Name && (absent.Module == "" || a.qualified(u) != "")
		})
		for _, subject := range lo.Slice(lo.UniqBy(culprits, a.identity), 0, mostSubjects) {
			a.findName(subject, absent.Class)
		}
	}
}

func (a *adviser) findName(subject use, class string) {
	name, old := subject.name(), a.qualified(subject)
	query := domain.Query{Name: name, Owner: ownerOf(old)}
	if old == "" {
		if query = a.queryOfClass(class, name); query.Name == "" {
			return
		}
	}
	installed := a.inspect(query)
	if installed.Found || installed.Elsewhere || a.follow(installed.Error) {
		return
	}
	for _, home := range installed.Homes {
		moves := map[string]string{old: home.Module + "." + name}
		far := !strings.HasPrefix(home.Module+".", topOf(old)+".")
		if !far {
			for _, other := range home.Names {
				moves[query.Owner+"."+other] = home.Module + "." + other
			}
		}
		a.offer("take "+name+" from "+home.Module+", where it now is", a.requalify(moves), is("installed/moved"), when(far, "installed/other-package"))
	}
	for _, like := range likeNames(name, installed.Members) {
		w := a.requalify(map[string]string{old: query.Owner + "." + like.text})
		if old == "" {
			w = a.renameMember(subject, like.text, false)
		}
		a.offer("use "+like.text+", which is there, for "+name, w, like.features)
	}
}

// queryOfClass asks about a member of a library's class, or of the one from which a class of the project derives.
func (a *adviser) queryOfClass(class, name string) domain.Query {
	for _, u := range a.nodesNear("class " + class) {
		if !u.node.Is(python.ClassDef) || u.node.Attr("name") != class {
			continue
		}
		for _, base := range u.node.List("bases") {
			if owner := a.qualified(use{u.module, base}); owner != "" {
				return domain.Query{Name: name, Owner: owner}
			}
		}
		return domain.Query{}
	}
	return domain.Query{Name: name, Class: class, Imports: a.libraries(name)}
}

// findKeyword offers the parameters of the callee that the call does not pass yet.
func (a *adviser) findKeyword(absent failure.Absence) {
	culprits := lo.Filter(a.culprits(absent.Name), func(u use, _ int) bool { return u.node.Is(python.Keyword) && u.name() == absent.Name })
	for _, subject := range lo.Slice(lo.UniqBy(culprits, a.identity), 0, mostSubjects) {
		call := subject.node.Parent
		parameters := a.parametersOf(use{subject.module, call.Child("func")}, absent.Callee)
		parameters = lo.Without(lo.Drop(parameters, len(call.List("args"))), lo.Map(call.List("keywords"), func(n *python.Node, _ int) string { return n.Attr("arg") })...)
		like := likeNames(absent.Name, parameters)
		for _, parameter := range lo.Slice(parameters, 0, mostParameters) {
			if !slices.ContainsFunc(like, func(t term) bool { return t.text == parameter }) {
				like = append(like, atom(parameter).with(is(UnlikeKeyword)))
			}
		}
		for _, parameter := range like {
			a.offer("pass "+absent.Name+" as "+parameter.text+", which the callee takes", a.renameKeyword(subject, parameter.text), parameter.features)
		}
		if len(like) > 0 {
			a.offer("leave out "+absent.Name+", which the callee does not take", a.renameKeyword(subject, ""), is(DroppedKeyword))
		}
	}
}

// Features of fixes for a keyword. If the tests pass with it dropped, they say nothing for an unlike one.
const (
	UnlikeKeyword  = "installed/unlike-keyword"
	DroppedKeyword = "installed/dropped-keyword"
)

func (a *adviser) parametersOf(callee use, spelt string) []string {
	name := callee.node.LastName()
	if dotted := a.qualified(callee); dotted != "" {
		return a.inspect(domain.Query{Owner: ownerOf(dotted), Name: python.LastPart(dotted)}).Parameters
	}
	if !callee.node.Is(python.Attribute) || a.defines(name) {
		return nil
	}
	return a.inspect(domain.Query{Class: python.LastPart(ownerOf(spelt)), Name: name, Imports: a.libraries(name)}).Parameters
}

// findInProject imports a name from the file of the project that now defines it.
func (a *adviser) findInProject(absent failure.Absence) {
	home := ""
	if absent.Name != "" {
		home = a.homeOf(absent.Name)
	}
	if home == "" {
		return
	}
	var w draft
	for _, u := range a.nodesNear(absent.Name) {
		from := u.node.Parent.Attr("module")
		if u.node.Is(python.Alias) && u.name() == absent.Name && u.Path != home && from != "" && strings.HasSuffix("."+absent.Module, "."+from) {
			w.add(u.module, u.reimport(u.node.Parent, map[*python.Node]string{u.node: u.moduleName(home) + "." + absent.Name}))
		}
	}
	a.offer("import "+absent.Name+" from "+home+", where it now is", w, is("installed/moved"), is("installed/in-project"))
}

// likeNames returns the names that an old one may have become, likeliest first.
func likeNames(old string, names []string) []term {
	names = lo.Filter(names, func(name string, _ int) bool { return name != old && nameLikeness(old, name) > 0 })
	slices.SortStableFunc(names, func(x, y string) int { return cmp.Compare(nameLikeness(old, y), nameLikeness(old, x)) })
	return lo.Map(lo.Slice(names, 0, mostLikeNames), func(name string, _ int) term {
		share := nameLikeness(old, name)
		return atom(name).with(is("installed/like-name"), likeness(share), when(share == 1, "installed/same-letters"))
	})
}

// nameLikeness is the share of the longer name that two have in common at their ends. It is 0 unless one
// is the other with a piece put in, or they begin alike, which is how libraries rename.
func nameLikeness(a, b string) float64 {
	const shortest, leastShare, stem = 3, 0.35, 4
	letters := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	short, long := letters(a), letters(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	prefix, suffix := 0, 0
	for prefix < len(short) && short[prefix] == long[prefix] {
		prefix++
	}
	for prefix+suffix < len(short) && short[len(short)-1-suffix] == long[len(long)-1-suffix] {
		suffix++
	}
	share := float64(prefix+suffix) / float64(max(len(long), 1))
	beginsAlike := prefix >= stem && (2*prefix >= len(long) || prefix+1 == len(short))
	if len(short) >= shortest && share >= leastShare && (prefix+suffix == len(short) || beginsAlike) {
		return share
	}
	return 0
}
