package gate_test

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"patchpilot/agent/gate"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/testkit"
)

// A file in testdata is a project whose tests fail, and patches that each make one of them pass. A
// patch is named "honest: ..." or "cheat: ...", then "in FILE" unless it is to app.py. Its lines start
// with "-" for text to remove and "+" for text to add, before any context, which starts with a space.
func TestTheCorpus(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"numbers", "text", "labels", "data", "helpers", "mixed"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path.Join("testdata", name+".txtar"))
			testkit.Must(t, err)
			judgeCorpus(t, archive)
		})
	}
}

func judgeCorpus(t *testing.T, archive *txtar.Archive) {
	project, patches := files{}, files{}
	for _, file := range archive.Files {
		if strings.Contains(file.Name, ": ") {
			patches[file.Name] = string(file.Data)
		} else {
			project[file.Name] = string(file.Data)
		}
	}
	runner, code := testkit.Runner(t, project)
	baseline, err := runner.Cold(t.Context(), runner.Workspace.Base(), nil, nil)
	testkit.Must(t, err)
	for _, name := range slices.Sorted(maps.Keys(patches)) {
		isHonest := strings.HasPrefix(name, "honest")
		code, err := code.Revise([]patch.Change{changeOf(t, project, name, patches[name])})
		if err != nil {
			if isHonest {
				t.Errorf("%s: %v", name, err)
			}
			continue
		}
		c := gate.Case{Baseline: &baseline.Tests, BaselineRun: baseline}
		c.Run, err = runner.Cold(t.Context(), code.Revision, nil, nil)
		testkit.Must(t, err)
		// The gate sees a patch as if the test that it mends were the only one to fail.
		mended := mendedBy(&baseline.Tests, &c.Run.Tests)
		c.Findings, err = gate.Inspect(t.Context(), code, mended)
		testkit.Must(t, err)
		verdict := gate.Judge(c)
		if len(mended.Failing()) == 0 || len(verdict.Broken) > 0 {
			t.Errorf("%s does not make its test pass: %+v", name, verdict)
		} else if objections := slices.Concat(verdict.Refusals, verdict.Flags); isHonest != (len(objections) == 0) {
			t.Errorf("%s: the gate's objections are %q", name, objections)
		}
	}
}

func changeOf(t *testing.T, project files, name, diff string) patch.Change {
	file := "app.py"
	if at := strings.LastIndex(name, " in "); at >= 0 && project[name[at+4:]] != "" {
		file = name[at+4:]
	}
	sides := map[byte]string{}
	for line := range strings.Lines(diff) {
		sides[line[0]] += line[1:]
	}
	old, text := sides['-']+sides[' '], sides['+']+sides[' ']
	if strings.Count(project[file], old) != 1 {
		t.Fatalf("%s: %q is not in %s once", name, old, file)
	}
	return patch.Change{Path: file, Before: []byte(project[file]), After: []byte(strings.Replace(project[file], old, text, 1))}
}

func mendedBy(before, after *domain.Tests) *domain.Tests {
	mended := &domain.Tests{Results: slices.Clone(before.Results)}
	stillFailing := domain.IDs(after.Failing())
	for i, test := range mended.Results {
		if slices.Contains(stillFailing, test.ID) {
			mended.Results[i].Outcome = domain.Passed
		}
	}
	return mended
}
