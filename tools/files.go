package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"patchpilot/tools/domain"
)

// Bounds on what one call hands to a model with a small window.
const (
	maxListed    = 200
	maxReadLines = 200
	maxMatches   = 40
	maxLineWidth = 300
)

func (box *Toolbox) listFiles(_ context.Context, now Situation, args ListFiles) (Result, error) {
	paths, err := filesUnder(now, args.Path)
	if err != nil {
		return Result{}, err
	}
	return Result{Summary: domain.Count(len(paths), "file"), Output: firstLines(paths, maxListed)}, nil
}

func filesUnder(now Situation, folder string) ([]string, error) {
	folder = path.Clean(folder)
	paths := slices.DeleteFunc(now.Files(), func(file string) bool {
		return folder != "." && file != folder && !strings.HasPrefix(file, folder+"/")
	})
	if len(paths) == 0 {
		return nil, invalidf("the project has no files at %q; paths are relative to the project", folder)
	}
	return paths, nil
}

func (box *Toolbox) readFile(ctx context.Context, now Situation, args ReadFile) (Result, error) {
	file := path.Clean(args.Path)
	text, err := now.Text(ctx, file)
	if err != nil {
		return Result{}, invalidError{err}
	}
	lines := slices.Collect(strings.Lines(text))
	first, last := max(args.Start, 1), min(cmp.Or(args.End, len(lines)), len(lines))
	if first > last && len(lines) > 0 {
		return Result{}, invalidf("%s has lines 1 to %d, and end must not be before start", file, len(lines))
	}
	var numbered []string
	for number := first; number <= last; number++ {
		numbered = append(numbered, fmt.Sprintf("%d  %s", number, clip(lines[number-1])))
	}
	return Result{
		Summary: fmt.Sprintf("%s:%d-%d", path.Base(file), first, min(last, first+maxReadLines-1)),
		Output:  firstLines(numbered, maxReadLines),
		Focus:   domain.Place{Path: file, Line: first},
	}, nil
}

func (box *Toolbox) searchCode(ctx context.Context, now Situation, args SearchCode) (Result, error) {
	if args.Query == "" {
		return Result{}, invalidf("query is empty")
	}
	paths, err := filesUnder(now, args.Path)
	if err != nil {
		return Result{}, err
	}
	var result Result
	var matches []string
	for _, file := range paths {
		data, err := now.Read(file)
		if err != nil || ctx.Err() != nil || bytes.IndexByte(data, 0) >= 0 || !bytes.Contains(data, []byte(args.Query)) {
			continue
		}
		for i, line := range strings.Split(string(data), "\n") {
			if place := (domain.Place{Path: file, Line: i + 1}); strings.Contains(line, args.Query) {
				result.Focus = cmp.Or(result.Focus, place)
				matches = append(matches, fmt.Sprintf("%s: %s", place, clip(line)))
			}
		}
	}
	result.Summary = domain.Count(len(matches), "line")
	result.Output = cmp.Or(firstLines(matches, maxMatches), "No line contains that text.")
	return result, nil
}

func firstLines(lines []string, most int) string {
	if len(lines) <= most {
		return strings.Join(lines, "\n")
	}
	return fmt.Sprintf("%s\n(%d more)", strings.Join(lines[:most], "\n"), len(lines)-most)
}

func clip(line string) string {
	return fmt.Sprintf("%.*s", maxLineWidth, strings.TrimRight(line, "\r\n"))
}
