package blame

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/python"
)

const mostChangedTests = 24 // passing ones, that are followed to see if they run a hunk

// testsChanged reports whether a test that fails, or one that runs some hunks, has been written or changed since a commit.
func (f *finder) testsChanged(ctx context.Context, good string, hunks []domain.Hunk) bool {
	if len(f.changedSince(ctx, good, f.Tests.Repairable())) > 0 {
		return true
	}
	if len(hunks) == 0 {
		return false
	}
	changed := domain.IDs(lo.Slice(warm.Spread(f.changedSince(ctx, good, f.Tests.Passing()), 1), 0, mostChangedTests))
	if len(changed) == 0 {
		return false
	}
	ran, _ := f.Pool.LinesRun(ctx, changed) // tests that cannot be followed state no intent
	return slices.ContainsFunc(hunks, func(hunk domain.Hunk) bool {
		return slices.ContainsFunc(lo.RangeFrom(hunk.Line, max(patch.LineCount(hunk.New), 1)), func(line int) bool {
			return ran[domain.Place{Path: hunk.Path, Line: line}]
		})
	})
}

// changedSince returns those of some tests that have been written or changed since a commit.
func (f *finder) changedSince(ctx context.Context, good string, tests []domain.Test) []domain.Test {
	files := lo.Uniq(lo.Map(tests, func(test domain.Test, _ int) string { return pytest.FileOf(test.ID) }))
	before, after := f.changedBetween(ctx, good, "", lo.Filter(files, func(file string, _ int) bool { return f.Code.Workspace.IsTest(file) }))
	return lo.Filter(tests, func(test domain.Test, _ int) bool {
		file := pytest.FileOf(test.ID)
		if before[file] == after[file] {
			return false
		}
		now, err := f.Code.Parser.Parse(ctx, after[file])
		if err != nil || now.Root == nil || test.Cause == domain.Collection {
			return true
		}
		// A case may come from a table anywhere in the file.
		def := now.Root.StatementAt(test.Place.Line)
		return def == nil || test.Outcome == domain.Failed && strings.HasSuffix(test.ID, "]") || !strings.Contains(before[file], now.Source(def))
	})
}

// crashes reports whether the source ends a failing test in a way that no raise or assert of its own asks for.
func (f *finder) crashes(ctx context.Context) bool {
	return slices.ContainsFunc(f.failing, func(id string) bool {
		test := f.test(id)
		if len(test.Frames) == 0 || test.Cause == domain.Hang {
			return test.Cause == domain.Hang
		}
		last := test.Frames[len(test.Frames)-1]
		file, err := f.Code.File(ctx, last.Path)
		if err != nil || f.Code.Workspace.IsTest(last.Path) {
			return false
		}
		return file.Root == nil || !file.Root.StatementAt(last.Line).Is(python.Raise, python.Assert)
	})
}

var comment = regexp.MustCompile(`(?m)(?:^|\s)#\s*(\S.*)$`)

// intent says why the guilty hunks look meant: all that they change is a constant, a message or a
// format, and something else agrees with the new value.
func (f *finder) intent(ctx context.Context, found *domain.Blame, good, commit string) string {
	values, described := f.newValues(ctx, found.Guilty())
	if len(values) == 0 {
		return ""
	}
	agrees := func(text string) bool {
		return slices.ContainsFunc(values, func(value string) bool {
			return regexp.MustCompile(`(?:^|[^\w.])` + regexp.QuoteMeta(value) + `(?:$|\W)`).MatchString(text)
		})
	}
	for _, hunk := range found.Hunks {
		if remark := comment.FindStringSubmatch(hunk.New); remark != nil && !strings.Contains(hunk.Old, remark[1]) && (hunk.Guilty || agrees(remark[1])) {
			return fmt.Sprintf("a new comment says %.80q", remark[1])
		}
		if !hunk.Guilty && agrees(hunk.New) && !agrees(hunk.Old) {
			return fmt.Sprintf("%s agrees with it", hunk.Place)
		}
	}
	prose := slices.DeleteFunc(f.Code.Files(), func(file string) bool { return !isProse(file) })
	prose = prose[:min(len(prose), mostDataFiles)]
	before, after := f.changedBetween(ctx, good, commit, prose)
	for _, file := range prose {
		if slices.ContainsFunc(patch.Edits(file, before[file], after[file]), func(edit domain.Edit) bool { return agrees(edit.New) && !agrees(edit.Old) }) {
			return file + " agrees with it"
		}
	}
	if found.Commit != nil && agrees(found.Commit.Subject) {
		return "the commit's message agrees with it"
	}
	return described
}

// newValues returns the literals that hunks bring in, or nothing if they change more than literals. If
// the kind of literal is enough to show intent, described says so.
func (f *finder) newValues(ctx context.Context, hunks []domain.Hunk) (values []string, described string) {
	files, err := f.Code.Compare(ctx, domain.Undo(hunks))
	if err != nil || len(files) == 0 {
		return nil, ""
	}
	for _, file := range files {
		if file.Before == nil || file.Before.Root == nil || file.After.Root == nil {
			return nil, ""
		}
		for _, d := range python.Diff(file.After.Root, file.Before.Root) {
			if !isLiteral(d) || losesPrefix(d) {
				return nil, ""
			}
			for _, n := range d.New {
				value := strings.TrimSpace(n.Attr("value"))
				if value != "" {
					values = append(values, value)
				}
				switch name := assignedName(n); {
				case len(d.Old) == 1 && n.Attr("type") == "str" && python.Misspells(value, d.Old[0].Attr("value")):
				case name != "" && name == strings.ToUpper(name):
					described = "it gives the constant " + name + " a new value"
				case strings.Contains(value, " "):
					described = "it rewords a message"
				}
			}
		}
	}
	return values, described
}

// isLiteral reports whether a difference is one of constants alone, in an f-string or not.
func isLiteral(d python.Difference) bool {
	return !slices.ContainsFunc(slices.Concat(d.Old, d.New), func(n *python.Node) bool {
		return n.Enclosing(python.JoinedStr) == nil && !n.Is(python.JoinedStr) && n.Has(func(part *python.Node) bool {
			return !part.Is(python.Constant, python.UnaryOp, python.BinOp, python.Tuple, python.List, python.Set, python.Dict)
		})
	})
}

// losesPrefix reports whether an f-string has become a plain one that still has its fields.
func losesPrefix(d python.Difference) bool {
	return len(d.Old) == 1 && len(d.New) == 1 && d.Old[0].Is(python.JoinedStr) && strings.Contains(d.New[0].Attr("value"), "{")
}

// assignedName returns the variable to which the statement around a node assigns, or "".
func assignedName(n *python.Node) string {
	if statement := n.Enclosing(python.Assign, python.AnnAssign); statement != nil {
		return statement.Children[0].Attr("id")
	}
	return ""
}
