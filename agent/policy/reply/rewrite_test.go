package reply_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"patchpilot/agent/policy/reply"
	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

type project map[string]string

// task shows the model all of a.py, and lets it edit any file but a test.
func (p project) task() reply.Task {
	return reply.Task{
		Suspects: []reply.Target{{Path: "a.py", First: 1, Last: strings.Count(p["a.py"], "\n") + 1}},
		Paths:    slices.Sorted(maps.Keys(p)),
		Open: func(path string) *python.Outline {
			if text, ok := p[path]; ok && !strings.HasPrefix(path, "test") {
				return python.ParseOutline(path, text)
			}
			return nil
		},
	}
}

func (p project) after(task reply.Task, answer string) (project, error) {
	edits, err := task.Edits(answer)
	if err != nil {
		return nil, err
	}
	after := maps.Clone(p)
	for path, text := range p {
		own := slices.DeleteFunc(slices.Clone(edits), func(edit domain.Edit) bool { return edit.Path != path })
		if after[path], err = patch.Apply(text, own); err != nil {
			return nil, err
		}
	}
	return after, nil
}

func fence(code string) string { return "The bug is here.\n```python\n" + code + "```\n" }

const (
	sub = "def add(a, b):\n    return a - b\n"
	add = "def add(a, b):\n    return a + b\n"
)

func TestRepliesOfManyShapesGiveTheSameEdit(t *testing.T) {
	for name, answer := range map[string]string{
		"fence":             fence(add),
		"no language":       "```\n" + add + "```",
		"tildes":            "~~~py\n" + add + "~~~",
		"no fence":          "Here's the fix (it adds:\n\n" + add + "\nThat's all.",
		"CRLF":              strings.ReplaceAll(fence(add), "\n", "\r\n"),
		"in a list":         "1. Change it:\n   ```python\n   def add(a, b):\n       return a + b\n   ```\n",
		"fence after prose": "Fixed: ```python\n" + add + "```",
		"bug quoted first":  fence(sub) + "should be\n" + fence(add),
		"bug quoted last":   fence(add) + "It was\n" + fence(sub),
		"output quoted":     "```text\ndef add(a, b):\n    return 0\n```\n" + fence(add),
		"two spaces":        fence("def add( a,b ):\n  return a + b\n"),
		"new docstring":     fence("def add(a, b):\n    \"\"\"Add.\n\n    ```\n    add(1, 2)\n    ```\n    \"\"\"\n    return a + b\n"),
		"test file named":   "test_a.py fails because of the sign:\n" + fence(add),
		"rest of the file":  fence("# ... existing code ...\n" + add + "\n# ... rest of the file is unchanged\n"),
		"echoed test":       fence("import pytest\nfrom a import add\n\n" + add + "\n@pytest.mark.slow\ndef test_add():\n    assert add(1, 2) == 3\n\nclass TestAdd:\n    def test_one(self):\n        assert add(0, 1)\n"),
		"example calls":     fence(add + "\na = 1\nresult = add(a, 2)\nprint(result)\nif __name__ == '__main__':\n    print(add(1, 2))\n"),
	} {
		t.Run(name, func(t *testing.T) {
			p := project{"a.py": sub, "test_a.py": "def test_add():\n    assert add(1, 2) == 4\n"}
			edits, err := p.task().Edits(answer)
			want := []domain.Edit{{Path: "a.py", Line: 2, Old: "    return a - b\n", New: "    return a + b\n"}}
			if err != nil || !slices.Equal(edits, want) {
				t.Errorf("got %+v, %v", edits, err)
			}
		})
	}
}

func TestUnusableRepliesAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		answer string
		want   error
	}{
		"open fence":         {"```python\n" + add, reply.ErrCutOff},
		"second fence open":  {fence(add) + "```python\ndef helper(", reply.ErrCutOff},
		"prose":              {"I cannot help with that.", reply.ErrNoCode},
		"empty fence":        {fence(""), reply.ErrNoCode},
		"another function":   {fence("def plus(a, b):\n    return a + b\n"), reply.ErrNoMatch},
		"nonsense":           {fence(")))\n\t'''\n"), reply.ErrNoMatch},
		"same code":          {fence("def add(a,b):  # fixed\n  return a-b\n"), reply.ErrUnchanged},
		"stub":               {fence("def add(a, b):\n    pass\n"), reply.ErrPlaceholder},
		"dots":               {fence("def add(a, b):\n    ...\n    return a + b\n"), reply.ErrPlaceholder},
		"comment inside":     {fence("def add(a, b):\n    # ... existing code ...\n    return a + b\n"), reply.ErrPlaceholder},
		"comment at the end": {fence("def add(a, b):\n    b = -b\n    # rest unchanged\n"), reply.ErrPlaceholder},
		"comment after it":   {fence("def add(a, b):\n    b = -b\n# the rest of the function stays\n"), reply.ErrPlaceholder},
		"before another":     {fence("def add(a, b):\n    b = -b\n    # (remaining lines are the same)\n\ndef other():\n    return 1\n"), reply.ErrPlaceholder},
		"in a new helper":    {fence("def add(a, b):\n    return plus(a, b)\n\ndef plus(a, b):\n    # your code here\n    pass\n"), reply.ErrPlaceholder},
	} {
		t.Run(name, func(t *testing.T) {
			if edits, err := (project{"a.py": sub}).task().Edits(c.answer); !errors.Is(err, c.want) || edits != nil {
				t.Errorf("got %+v, %v; want %v", edits, err, c.want)
			}
		})
	}
}

func TestAReplyIsCompleteOnceNoMoreCodeIsLikely(t *testing.T) {
	one := project{"a.py": sub}.task()
	two := one
	two.Suspects = slices.Repeat(one.Suspects, 2)
	helper := fence("def add(a, b):\n    return plus(a, b)\n")
	for name, c := range map[string]struct {
		task  reply.Task
		soFar string
		want  bool
	}{
		"inside the fence":           {one, "```python\n" + add, false},
		"no fence yet":               {one, add, false},
		"the only suspect is done":   {one, "```python\n" + add + "```", true},
		"only the bug was quoted":    {one, fence(sub) + "This is wrong. Use:", false},
		"it goes on quoting":         {one, strings.Repeat(fence(sub), 3), true},
		"a helper may follow":        {one, helper + "Then add this helper:\n", false},
		"another suspect may follow": {two, fence(add) + "\nAnd in b.py:\n", false},
		"it turns to explaining":     {two, fence(add) + "### Explanation", true},
		"a sentence has ended":       {two, fence(add) + "That fixes it. Now", true},
	} {
		if got := c.task.Complete(c.soFar); got != c.want {
			t.Errorf("%s: complete = %v", name, got)
		}
	}
}

func TestSpelledOutEditsWithPlaceholdersAreNoticed(t *testing.T) {
	for written, want := range map[string]bool{
		"x = 2\n# ... rest unchanged\n": true,
		"# ... existing code ...":       true,
		"def f():\n    ...\n    x = 2":  true,
		"x = 2  # was 1":                false,
		"":                              false,
	} {
		if got := reply.Abridges(domain.Edit{Path: "a.py", Old: "x = 1\n", New: written}); got != want {
			t.Errorf("%q: got %v", written, got)
		}
	}
}
