package blame

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

const (
	mostSingles = 16
	mostTrials  = 300
)

// minimise returns a smallest set of hunks that it finds, without which as many failing tests pass as
// can, and those tests. To undo the whole change need not help: a test may use something new.
func (f *finder) minimise(ctx context.Context, hunks []domain.Hunk) (guilty []domain.Hunk, fixed []string, err error) {
	if len(hunks) == 0 {
		return nil, nil, nil
	}
	f.Progress(domain.Progress{Text: "undoing hunks, to find the guilty ones"})
	// One hunk that the tests run is the usual answer, and the cheapest to try.
	run := f.run(hunks)
	singles := func(hunks []domain.Hunk) [][]domain.Hunk { return lo.Chunk(hunks[:min(len(hunks), mostSingles)], 1) }
	rounds := [][][]domain.Hunk{singles(run), {run}, {hunks}}
	for _, round := range rounds {
		if len(round) == 0 || len(round[0]) == 0 {
			continue
		}
		results, err := f.try(ctx, round...)
		if err != nil {
			return nil, nil, err
		}
		for i, result := range results {
			if len(result.Fixed) > len(fixed) {
				guilty, fixed = round[i], result.Fixed
			}
		}
		if len(fixed) == len(f.failing) {
			break
		}
	}
	willDo := func(hunks []domain.Hunk) (bool, error) {
		results, err := f.try(ctx, hunks)
		return err == nil && lo.Every(results[0].Fixed, fixed), err
	}
	// Hunks of one file often need each other, so whole files are left out first, and then one hunk may do.
	if len(guilty) > 1 {
		byFile := lo.PartitionBy(guilty, func(hunk domain.Hunk) string { return hunk.Path })
		if byFile, err = reduce(byFile, func(files [][]domain.Hunk) (bool, error) { return willDo(lo.Flatten(files)) }); err != nil {
			return nil, nil, err
		}
		guilty = lo.Flatten(byFile)
		for _, one := range singles(lo.Without(guilty, run...)) {
			if enough, _ := willDo(one); enough {
				return one, fixed, ctx.Err()
			}
		}
	}
	if guilty, err = reduce(guilty, willDo); err != nil {
		return nil, nil, err
	}
	if wider := f.withCallees(guilty, hunks); len(wider) > len(guilty) {
		if enough, _ := willDo(wider); enough {
			guilty = wider
		}
	}
	return guilty, fixed, ctx.Err()
}

var definedName = regexp.MustCompile(`(?m)^\s*(?:async def|def|class) (\w+)`)

// withCallees adds the new functions that guilty hunks call and the failing tests run. To undo the
// call is enough for the tests, but the slip may as well be in the function.
func (f *finder) withCallees(guilty, all []domain.Hunk) []domain.Hunk {
	guilty = slices.Clone(guilty)
	for i := 0; i < len(guilty); i++ {
		for _, hunk := range all {
			called := slices.ContainsFunc(definedName.FindAllStringSubmatch(hunk.New, -1), func(defined []string) bool {
				return strings.Contains(guilty[i].New, defined[1]+"(") && !strings.Contains(hunk.Old, defined[0])
			})
			if called && f.isRun(hunk) && !slices.Contains(guilty, hunk) {
				guilty = append(guilty, hunk)
			}
		}
	}
	return guilty
}

func (f *finder) run(hunks []domain.Hunk) []domain.Hunk {
	return lo.Filter(hunks, func(hunk domain.Hunk, _ int) bool { return f.isRun(hunk) })
}

func (f *finder) isRun(hunk domain.Hunk) bool { return f.lastStep(hunk) > 0 }

// isData reports whether a hunk lies within a table or a constant of a module.
func (f *finder) isData(ctx context.Context, hunk domain.Hunk) bool {
	file, err := f.Code.File(ctx, hunk.Path)
	if err != nil || file.Root == nil {
		return false
	}
	statement := file.Root.StatementAt(hunk.Line)
	return statement.Is(python.Assign, python.AnnAssign) && statement.EnclosingFunction() == nil && hunk.Line+patch.LineCount(hunk.New)-1 <= statement.EndLine
}

// lastStep returns how late a failing test runs a hunk's lines, or the line on either side of them, or 0.
func (f *finder) lastStep(hunk domain.Hunk) (step int) {
	for line := hunk.Line - 1; line <= hunk.Line+strings.Count(hunk.New, "\n"); line++ {
		for _, test := range f.failing {
			step = max(step, f.coverage.LastStep(test, domain.Place{Path: hunk.Path, Line: line}))
		}
	}
	return step
}

// suspect ranks the hunks that the failing tests run: the nearer to the failure, the likelier.
func (f *finder) suspect(hunks []domain.Hunk) {
	run := f.run(hunks)
	slices.SortStableFunc(run, func(a, b domain.Hunk) int { return f.lastStep(b) - f.lastStep(a) })
	for i, hunk := range hunks {
		hunks[i].Suspicion = 1 + slices.Index(run, hunk)
	}
}

// reduce is delta debugging: it leaves out ever smaller parts of a set for as long as the rest will do.
func reduce[T any](items []T, willDo func([]T) (bool, error)) ([]T, error) {
	trials := 0
	for size := (len(items) + 1) / 2; len(items) > 1; size = (min(size, len(items)) + 1) / 2 {
		for at := 0; at < len(items) && trials < mostTrials; trials++ {
			rest := slices.Concat(items[:at], items[min(at+size, len(items)):])
			if len(rest) == 0 {
				break
			}
			enough, err := willDo(rest)
			switch {
			case err != nil:
				return nil, err
			case enough:
				items = rest
			default:
				at += size
			}
		}
		if size == 1 {
			break
		}
	}
	return items, nil
}
