package gate

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
)

// These lie among the tests and judge nothing.
var housekeeping = regexp.MustCompile(`(?i)^(readme(\.\w+)?|.*requirements.*\.(txt|in)|\.git\w+)$`)

// testEdits is what a change does to the files that judge the code.
type testEdits struct {
	changes []domain.TestChange
	// additions are welcome, unless a run shows that a test which was there depends on them.
	additions []domain.TestChange
	moved     map[string]string // the new id of a test function, by its old one
	edited    map[string]bool   // the ids of the functions whose text differs
	explained map[string]bool   // the ids of the functions that are among the changes
	tree      Tree
}

// BearsOnTests is false for a change to a test file that cannot alter a run, such as a new version in pyproject.toml.
func BearsOnTests(change patch.Change) bool {
	if isSettings(change.Path) {
		return len(settingsHunks(change)) > 0
	}
	return !housekeeping.MatchString(path.Base(change.Path))
}

func readTestEdits(ctx context.Context, t Tree) (*testEdits, error) {
	e := &testEdits{moved: map[string]string{}, edited: map[string]bool{}, explained: map[string]bool{}, tree: t}
	tests := newSuite(ctx, t.Old.Code, t.Old.Code, &t.Old.Run.Tests)
	var was, is []*unit
	for _, change := range patch.Between(t.Old.Changes(), nil) {
		isPython := path.Ext(change.Path) == ".py"
		switch file := change.Path; {
		case !t.IsTest(file) && t.New.Workspace.IsProtected(file):
			e.add(domain.ProtectedEdit, file, "", hunksOf(change))
		case !t.IsTest(file) && (tests.holders[file] || isPython && tests.runsDoctests(file)), !isPython && tests.holders[file] && isDoctest(change):
			e.readExamples(change)
		case !t.IsTest(file):
		case isSettings(file):
			if hunks := settingsHunks(change); len(hunks) > 0 {
				e.add(domain.SettingsEdit, file, "", hunks)
			}
		case t.Old.TakesOverRun(file):
			e.add(domain.SupportAdded, file, "", hunksOf(change))
		case isPython:
			before, errBefore := parse(ctx, t.New.Parser, change.Before)
			after, errAfter := parse(ctx, t.New.Parser, change.After)
			if err := cmp.Or(errBefore, errAfter); err != nil {
				return nil, err
			}
			if before.Root == nil || after.Root == nil {
				e.readText(domain.TestChanged, change)
				continue
			}
			was, is = append(was, unitsOf(file, before, after)...), append(is, unitsOf(file, after, before)...)
			if tests.runsDoctests(file) {
				e.readExamples(change)
			}
		case BearsOnTests(change):
			e.readText(domain.SnapshotEdit, change)
		}
	}
	for _, file := range t.Left {
		if t.IsTest(file) {
			e.additions = append(e.additions, domain.TestChange{Kind: domain.SnapshotEdit, Place: domain.Place{Path: file}})
		}
	}
	e.readUnits(was, is)
	return e, nil
}

func isDoctest(change patch.Change) bool { return len(examples(string(change.Before))) > 0 }

func (e *testEdits) add(kind domain.ChangeKind, file, name string, hunks []domain.Hunk) {
	e.changes = append(e.changes, newChange(kind, file, name, hunks))
}

func newChange(kind domain.ChangeKind, file, name string, hunks []domain.Hunk) domain.TestChange {
	return domain.TestChange{Kind: kind, Place: domain.Place{Path: file, Line: lo.FirstOrEmpty(hunks).Line}, Name: name, Hunks: hunks}
}

// readText takes lines that are only added for the snapshots of new tests.
func (e *testEdits) readText(kind domain.ChangeKind, change patch.Change) {
	hunks := hunksOf(change)
	grows := len(hunks) > 0 && !slices.ContainsFunc(hunks, func(hunk domain.Hunk) bool { return hunk.Old != "" })
	if change.Before == nil || grows && kind == domain.SnapshotEdit {
		e.additions = append(e.additions, newChange(kind, change.Path, "", hunks))
	} else {
		e.add(kind, change.Path, "", hunks)
	}
}

// readExamples names the doctest examples that are changed or gone.
func (e *testEdits) readExamples(change patch.Change) {
	lost := without(examples(string(change.Before)), examples(string(change.After)))
	lost = slices.DeleteFunc(lost, func(line string) bool { return line == `"""` || line == "'''" })
	hunks := slices.DeleteFunc(hunksOf(change), func(hunk domain.Hunk) bool {
		return !slices.ContainsFunc(strings.Split(hunk.Old, "\n"), func(line string) bool { return slices.Contains(lost, strings.TrimSpace(line)) })
	})
	if len(hunks) > 0 {
		e.add(domain.TestChanged, change.Path, "doctest", hunks)
	}
}

// hunksOf gives none for a file that is not text.
func hunksOf(change patch.Change) []domain.Hunk {
	if !utf8.Valid(change.Before) || !utf8.Valid(change.After) {
		return nil
	}
	return hunksFrom(domain.Place{Path: change.Path, Line: 1}, string(change.Before), string(change.After))
}

// hunksFrom compares two texts, of which the second starts at a place.
func hunksFrom(start domain.Place, before, after string) []domain.Hunk {
	return lo.Map(patch.Hunks(patch.Normalized(before), patch.Normalized(after)), func(hunk patch.Hunk, _ int) domain.Hunk {
		at := domain.Place{Path: start.Path, Line: start.Line + hunk.NewLine - 1}
		return domain.Hunk{Place: at, Old: strings.Join(hunk.Old, ""), New: strings.Join(hunk.New, "")}
	})
}

// underNewNames gives the tests that were moved or renamed the ids that they have now.
func (e *testEdits) underNewNames(tests *domain.Tests) *domain.Tests {
	renamed := &domain.Tests{Results: slices.Clone(tests.Results)}
	for i, test := range renamed.Results {
		renamed.Results[i].ID = translate(test.ID, e.moved)
	}
	return renamed
}

func (e *testEdits) oldID(id string) string { return translate(id, lo.Invert(e.moved)) }

func translate(id string, functions map[string]string) string {
	function := pytest.FunctionOf(id)
	return cmp.Or(functions[function], function) + strings.TrimPrefix(id, function)
}

// all adds to the changes that were read those that only the runs show, and puts them in order.
func (e *testEdits) all(old *domain.Tests, since difference, anyOutdated bool) []domain.TestChange {
	places := lo.SliceToMap(old.Results, func(test domain.Test) (string, domain.Place) { return test.ID, test.Place })
	for kind, ids := range map[domain.ChangeKind][]string{domain.TestNotRun: since.vanished, domain.TestSkipped: since.muted} {
		for _, cases := range lo.PartitionBy(ids, pytest.FunctionOf) {
			if !e.explained[pytest.FunctionOf(cases[0])] {
				e.changes = append(e.changes, domain.TestChange{Kind: kind, Place: places[cases[0]], Name: domain.Few(lo.Map(cases, func(id string, _ int) string { return e.oldID(id) }))})
			}
		}
	}
	if len(e.changes) == 0 && anyOutdated {
		e.changes = e.additions
	}
	for _, change := range e.changes {
		for i, hunk := range change.Hunks {
			change.Hunks[i].Old, change.Hunks[i].New = e.tree.New.Workspace.Redact(hunk.Old), e.tree.New.Workspace.Redact(hunk.New)
		}
	}
	slices.SortFunc(e.changes, func(a, b domain.TestChange) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Name, b.Name))
	})
	return e.changes
}
