package tools

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/source"
)

var testName = regexp.MustCompile(`^def (\w+)`)

// AddTest appends a test function to a test file. It returns that revision with its full run, in
// which the new test, whose id it gives, and all the others pass. Only a person asks for it.
func (box *Toolbox) AddTest(ctx context.Context, now Situation, path, function string) (_ source.Code, _ *pytest.Run, id string, err error) {
	text, errText := now.Text(ctx, path)
	data, errData := now.Read(path)
	match := testName.FindStringSubmatch(function)
	switch err := errors.Join(errText, errData); {
	case err != nil:
		return now.Code, nil, "", err
	case match == nil || !strings.HasSuffix(path, ".py") || text != string(data):
		return now.Code, nil, "", fmt.Errorf("%s is not Python in plain UTF-8", path)
	}
	name := match[1]
	for n := 2; strings.Contains(text, name+"("); n++ {
		name = fmt.Sprintf("%s_%d", match[1], n)
	}
	added := "\n\n" + strings.Replace(function, match[1], name, 1)
	if !strings.HasSuffix(text, "\n") {
		added = "\n" + added
	}
	if strings.Contains(text, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	if now.Revision, err = now.WithTest(patch.Change{Path: path, Before: data, After: []byte(text + added)}); err != nil {
		return now.Code, nil, "", err
	}
	run, err := box.cold(ctx, now, nil)
	switch id = path + "::" + name; {
	case err != nil:
	case !run.Green():
		err = fmt.Errorf("%s would fail", domain.Few(domain.IDs(run.Failing())))
	case !slices.Contains(domain.IDs(run.Passing()), id):
		err = fmt.Errorf("pytest does not run %s with these arguments", id)
	}
	return now.Code, run, id, err
}
