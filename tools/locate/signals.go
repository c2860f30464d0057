package locate

import (
	"slices"

	"patchpilot/tools/domain"
	"patchpilot/tools/failure"
	"patchpilot/tools/python"
	"patchpilot/tools/search/rank"
)

// substantialLines is the size beyond which a function has no more room for a fault.
const substantialLines = 16

// testRanking is how one failing test ranks the lines.
type testRanking struct {
	*spectrum
	files  *files
	test   domain.Test
	clues  *failure.Clues
	frames []domain.Frame // of its traceback, in files that may be edited
	found  suspects
}

func rankFor(test domain.Test, files *files, spectrum *spectrum) suspects {
	t := testRanking{spectrum: spectrum, files: files, test: test, clues: failure.Read(files.Resolver, test), found: suspects{}}
	t.frames = slices.DeleteFunc(slices.Clone(test.Frames), func(frame domain.Frame) bool {
		return frame.Line == 0 || files.editable(frame.Path) == nil
	})
	t.scoreLinesRun()
	t.scoreTraceback()
	t.scoreNamedInMessage()
	if len(t.found) == 0 {
		t.scoreByNameAlone()
	}
	t.scoreWhatIsRead()
	return t.found
}

// visit is the lines that a test ran in one function.
type visit struct {
	module   *python.Module
	function *python.Node
	lines    []domain.Place
}

func (t *testRanking) visits() (visits []visit, topOchiai float64) {
	for _, place := range t.coverage.Lines(t.test.ID) {
		module := t.files.editable(place.Path)
		if module == nil {
			continue
		}
		outer := module.OuterAt(place.Line)
		// A module that the test imports late runs all its def lines, which says nothing about them.
		if outer == nil || outer.Is(python.ClassDef) || outer.IsFunction() && place.Line < outer.Child("body").FirstLine() {
			continue
		}
		if n := len(visits); n == 0 || visits[n-1].function != outer {
			visits = append(visits, visit{module: module, function: outer})
		}
		last := &visits[len(visits)-1]
		last.lines, topOchiai = append(last.lines, place), max(topOchiai, t.ochiai(place))
	}
	return visits, topOchiai
}

func (t *testRanking) scoreLinesRun() {
	visits, topOchiai := t.visits()
	began, ended := t.failingSteps()
	for _, v := range visits {
		shared, reason := t.functionFeatures(v)
		var best suspect
		for _, place := range v.lines {
			step := t.coverage.LastStep(t.test.ID, place)
			found := suspect{features: shared, why: t.whoRuns(place) + reason, test: t.test.ID}.with(
				rank.Value("line/ochiai", t.ochiai(place)/topOchiai),
				rank.When(step > began, "line/during-failing-statement"),
				rank.Value("line/recency", float64(step)/float64(max(ended, step, 1))))
			t.found.raise(place, found)
			best = likelier(best, found)
		}
		arguments := v.function.Child("args")
		for _, n := range slices.Concat(v.function.List("decorator_list"), arguments.List("defaults"), arguments.List("kw_defaults")) {
			if n.Line > 0 {
				t.found.raise(lineOf(v.module, n.Line), best.derive("a default or decorator of a suspect function", rank.Is("line/header")))
			}
		}
	}
}

// failingSteps returns the step after which the failing statement began, and the test's last step.
func (t *testRanking) failingSteps() (began, ended int) {
	statement := t.clues.Statement
	for _, place := range t.coverage.Lines(t.test.ID) {
		step := t.coverage.LastStep(t.test.ID, place)
		ended = max(ended, step)
		if statement != nil && place.Path == t.clues.Module.Path && statement.Line <= place.Line && place.Line <= statement.EndLine &&
			(began == 0 || step < began) {
			began = step
		}
	}
	return began, ended
}

// functionFeatures returns what holds for all of a function's lines, and words the best reason.
func (t *testRanking) functionFeatures(v visit) (features rank.Features, reason string) {
	strongest := 1.0
	add := func(feature rank.Features, why string) {
		features = features.Plus(feature)
		if score := rank.Default().Score(feature); score > strongest {
			strongest, reason = score, "; "+why
		}
	}
	name, class, c := calledAs(v.function), v.function.Enclosing(python.ClassDef).Attr("name"), t.clues
	add(rank.When(c.Touched[name], "line/in-failing-statement"), "the failing statement uses "+name)
	add(rank.When(c.Names[name] && !c.Touched[name], "line/in-test"), "the test uses "+name)
	add(rank.Value("line/like-title", python.WordOverlap(name, c.Title)), "named like the test")
	holds := func(frame domain.Frame) bool {
		return frame.Path == v.module.Path && v.module.OuterAt(frame.Line) == v.function
	}
	if len(t.frames) > 0 && holds(t.frames[len(t.frames)-1]) {
		add(rank.Is("line/function-raised"), "the exception comes from this function")
	} else {
		add(rank.When(slices.ContainsFunc(t.frames, holds), "line/function-in-traceback"), "in the traceback")
	}
	return features.Plus(
		rank.Log("line/function-size", float64(min(len(v.lines), substantialLines))),
		rank.Value("line/like-suite", max(python.WordOverlap(name, c.Suite), python.WordOverlap(class, slices.Concat(c.Suite, c.Title)))),
	), reason
}

// calledAs returns the name by which a test would use a function: a class's, for its special methods.
func calledAs(function *python.Node) string {
	name := function.Attr("name")
	if owner := function.Enclosing(python.ClassDef); owner != nil && slices.Contains([]string{"__init__", "__new__", "__post_init__", "__call__"}, name) {
		return owner.Attr("name")
	}
	return name
}

// scoreTraceback also finds the lines of a test that was not traced, such as a failed import.
func (t *testRanking) scoreTraceback() {
	seen := map[domain.Place]bool{}
	for depth, frame := range slices.Backward(t.frames) {
		if seen[frame.Place] {
			continue
		}
		seen[frame.Place] = true
		found, ran := t.found[frame.Place]
		if !ran {
			found = found.derive("in the traceback", rank.Is("line/untraced-frame"), rank.Value("line/depth", float64(depth+1)/float64(len(t.frames))))
		}
		t.found[frame.Place] = found.with(rank.Is("line/in-traceback"))
		if !ran {
			t.scoreImportedAround(frame.Place)
		}
	}
}

// scoreImportedAround suspects the rest of a function that failed at import, or a file's syntax error.
func (t *testRanking) scoreImportedAround(at domain.Place) {
	module, found := t.files.Module(at.Path), t.found[at]
	if module.Err != nil {
		t.scoreSyntaxError(module, found)
		return
	}
	function := t.files.functionAt(at)
	for line := function.Start; line <= function.End; line++ {
		if place := lineOf(module, line); t.coverage.AtImport(place) {
			t.found.raise(place, found.derive("ran just before the failure", rank.Is("line/before-failed-import")))
		}
	}
}

func (t *testRanking) scoreSyntaxError(module *python.Module, from suspect) {
	t.found.raise(lineOf(module, max(module.Err.Line, 1)), from.derive(module.Err.Message, rank.Is("line/syntax-error")))
}
