package locate

import (
	"fmt"
	"math"
	"slices"

	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/report"
	"patchpilot/tools/syntax"
)

// The weights of the signals, against 1 for the line that the spectrum suspects most.
const (
	ranWeight       = 0.2  // for having run at all
	raisedWeight    = 0.45 // the function in which the exception was raised
	stackWeight     = 0.2  // another function in the traceback
	frameWeight     = 0.2  // the very line that the traceback shows
	duringWeight    = 0.25 // ran during the failing statement
	touchedWeight   = 0.25 // named by the failing statement
	usedWeight      = 0.1  // named elsewhere in the test
	titleWeight     = 0.4  // shares its name with the test
	suiteWeight     = 0.2  // shares its name, or its class's, with the test's class or file
	substanceWeight = 0.25 // a function that does much has more room for a fault
	recencyWeight   = 0.05

	substantialLines = 16
	headerShare      = 0.7 // of a function's score, for its defaults and decorators
)

// inquiry is the evidence that all failing tests share.
type inquiry struct {
	files     *files
	coverage  *warm.Coverage
	witnesses []report.Test
	failures  map[report.Place]int   // how many of the witnesses ran each line
	passes    map[string]map[int]int // and how many passing tests, by path and line
	untraced  int                    // passing tests that were not followed to their end
}

func newInquiry(files *files, coverage *warm.Coverage, witnesses []report.Test) *inquiry {
	q := &inquiry{files: files, coverage: coverage, witnesses: witnesses, failures: map[report.Place]int{}, passes: map[string]map[int]int{}}
	q.untraced = len(coverage.Unknown())
	for _, test := range witnesses {
		for _, place := range coverage.Lines(test.ID) {
			q.failures[place]++
			if q.passes[place.Path] == nil {
				q.passes[place.Path] = coverage.Passes(place.Path)
			}
		}
	}
	return q
}

func (q *inquiry) testimonies() []findings {
	var all []findings
	for _, test := range q.witnesses {
		t := testimony{inquiry: q, test: test, clues: readClues(q.files, test), found: findings{}}
		t.scoreLinesRun()
		t.scoreTraceback()
		t.scoreNamedInMessage()
		if len(t.found) == 0 {
			t.scoreByNameAlone()
		}
		t.scoreWhatIsRead()
		all = append(all, t.found)
	}
	return all
}

// ochiai is high for a line that many failing tests run and few passing ones.
func (q *inquiry) ochiai(place report.Place) float64 {
	failures := float64(q.failures[place])
	return failures / math.Sqrt(float64(len(q.witnesses))*(failures+float64(q.passes[place.Path][place.Line])))
}

// whoRuns does not take a test that was not traced for one that misses the line.
func (q *inquiry) whoRuns(place report.Place) string {
	failures, passes := q.failures[place], q.passes[place.Path][place.Line]
	switch {
	case q.untraced == 0:
		return fmt.Sprintf("run by %d failing and %d passing tests", failures, passes)
	case passes == 0:
		return fmt.Sprintf("run by %d failing tests, and perhaps by %d passing ones that were not traced", failures, q.untraced)
	}
	return fmt.Sprintf("run by %d failing and at least %d passing tests", failures, passes)
}

// testimony is one failing test's opinion of the lines.
type testimony struct {
	*inquiry
	clues
	test  report.Test
	found findings
}

// visit is the lines that a test ran in one function.
type visit struct {
	file  *file
	unit  *syntax.Node
	lines []report.Place
}

func (t *testimony) visits() (visits []visit, topOchiai float64) {
	for _, place := range t.coverage.Lines(t.test.ID) {
		file := t.files.editable(place.Path)
		if file == nil {
			continue
		}
		unit := file.unitAt(place.Line)
		// A module that the test imports late runs all its def lines, which says nothing about them.
		if unit == nil || unit.Is("ClassDef") || unit.IsFunction() && place.Line < unit.Child("body").FirstLine() {
			continue
		}
		if n := len(visits); n == 0 || visits[n-1].unit != unit {
			visits = append(visits, visit{file: file, unit: unit})
		}
		last := &visits[len(visits)-1]
		last.lines, topOchiai = append(last.lines, place), max(topOchiai, t.ochiai(place))
	}
	return visits, topOchiai
}

func (t *testimony) scoreLinesRun() {
	visits, topOchiai := t.visits()
	began, ended := t.failingSteps()
	for _, v := range visits {
		shared, reason := t.scoreFunction(v)
		var best float64
		for _, place := range v.lines {
			score := ranWeight + shared + t.ochiai(place)/topOchiai
			step := t.coverage.LastStep(t.test.ID, place)
			if step > began {
				score += duringWeight
			}
			score += recencyWeight * float64(step) / float64(max(ended, step, 1))
			why := t.whoRuns(place) + reason
			t.found.raise(place, finding{score, why, t.test.ID})
			best = max(best, score)
		}
		t.scoreHeader(v, best)
	}
}

// failingSteps returns the step after which the failing statement began, and the test's last step.
func (t *testimony) failingSteps() (began, ended int) {
	for _, place := range t.coverage.Lines(t.test.ID) {
		step := t.coverage.LastStep(t.test.ID, place)
		ended = max(ended, step)
		if t.statement != nil && place.Path == t.file.path && t.statement.Line <= place.Line && place.Line <= t.statement.EndLine &&
			(began == 0 || step < began) {
			began = step
		}
	}
	return began, ended
}

// scoreFunction weighs what holds for all of a function's lines, and words the best reason.
func (t *testimony) scoreFunction(v visit) (score float64, reason string) {
	var strongest float64
	add := func(weight float64, why string) {
		if score += weight; weight > strongest && why != "" {
			strongest, reason = weight, "; "+why
		}
	}
	add(substanceWeight*math.Log(float64(min(len(v.lines), substantialLines)))/math.Log(substantialLines), "")
	name := calledAs(v.unit)
	if t.touched[name] {
		add(touchedWeight, "the failing statement uses "+name)
	} else if t.used[name] {
		add(usedWeight, "the test uses "+name)
	}
	add(titleWeight*kinship(name, t.title), "named like the test")
	add(suiteWeight*max(kinship(name, t.suite), kinship(v.unit.Enclosing("ClassDef").Attr("name"), slices.Concat(t.suite, t.title))), "")
	frames := t.editableFrames()
	holds := func(frame report.Frame) bool { return frame.Path == v.file.path && v.file.unitAt(frame.Line) == v.unit }
	if len(frames) > 0 && holds(frames[len(frames)-1]) {
		add(raisedWeight, "the exception comes from this function")
	} else if slices.ContainsFunc(frames, holds) {
		add(stackWeight, "in the traceback")
	}
	return score, reason
}

func (t *testimony) scoreHeader(v visit, best float64) {
	arguments := v.unit.Child("args")
	for _, node := range slices.Concat(v.unit.List("decorator_list"), arguments.List("defaults"), arguments.List("kw_defaults")) {
		if node.Line > 0 {
			t.found.raise(v.file.place(node.Line), finding{score: headerShare * best, why: "a default or decorator of a suspect function"})
		}
	}
}

func (t *testimony) editableFrames() []report.Frame {
	return slices.DeleteFunc(slices.Clone(t.test.Frames), func(frame report.Frame) bool {
		return frame.Line == 0 || t.files.editable(frame.Path) == nil
	})
}

// scoreTraceback also finds the lines of a test that was not traced, such as a failed import.
func (t *testimony) scoreTraceback() {
	frames := t.editableFrames()
	seen := map[report.Place]bool{}
	for depth, frame := range slices.Backward(frames) {
		if seen[frame.Place] {
			continue
		}
		seen[frame.Place] = true
		found, ran := t.found[frame.Place]
		if !ran {
			found = finding{score: 1 + float64(depth+1)/float64(len(frames)), why: "in the traceback"}
		}
		found.score += frameWeight
		t.found[frame.Place] = found
		if !ran {
			t.scoreImportedAround(frame.Place, found.score)
		}
	}
}

// scoreImportedAround suspects the rest of a function that failed at import, or a file's syntax error.
func (t *testimony) scoreImportedAround(at report.Place, score float64) {
	file := t.files.editable(at.Path)
	if file.Err != nil {
		t.found[file.place(max(file.Err.Line, 1))] = finding{score: 2 * score, why: file.Err.Message}
		return
	}
	function := file.functionAt(at.Line)
	for line := function.Start; line <= function.End; line++ {
		if t.coverage.AtImport(file.place(line)) {
			t.found.raise(file.place(line), finding{score: headerShare * score, why: "ran just before the failure"})
		}
	}
}
