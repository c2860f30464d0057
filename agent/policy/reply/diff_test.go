package reply_test

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchpilot/agent/policy/reply"
)

const (
	clamp   = "def clamp(n, most):\n    if n < 0:\n        return 0\n\n    if n < most:\n        return 0\n    return n\n"
	clamped = "def clamp(n, most):\n    if n < 0:\n        return 0\n\n    if n > most:\n        return most\n    return n\n"
)

func diff(lines string) string { return "```diff\n" + lines + "```\n" }

func TestDiffsOfManyShapesGiveTheSameEdit(t *testing.T) {
	for name, answer := range map[string]string{
		"exact":        "-    if n < most:\n-        return 0\n+    if n > most:\n+        return most\n",
		"no margin":    "- if n<most:\n-     return 0\n+  if n > most:\n+     return most\n",
		"line by line": "-    if n < most:\n+    if n > most:\n@@\n     if n < most:\n-        return 0\n+        return most\n",
		"headers":      "--- a/a.py\n+++ b/a.py\n@@ -70,2 +70,2 @@\n-    if n < most:\n+    if n > most:\n-        return 0\n+        return most\n     return n\n",
		"interleaved":  "-    if n < most:\n+    if n > most:\n-        return 0\n+        return most\n",
		"made-up hunk": "-    if n < most:\n-        return 0\n+    if n > most:\n+        return most\n@@\n-    print(n)\n+    pass\n",
	} {
		for _, style := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("    ", "\t", "\n", "\r\n")} {
			p := project{"a.py": style.Replace(clamp)}
			if got, err := p.after(p.task(), diff(answer)); err != nil || got["a.py"] != style.Replace(clamped) {
				t.Errorf("%s: got %q, %v", name, got, err)
			}
		}
	}
}

func TestADiffInsertsBesideItsContext(t *testing.T) {
	p := project{"a.py": sub}
	for _, answer := range []string{" def add(a, b):\n+    b = -b\n", "+    b = -b\n     return a - b\n"} {
		if got, err := p.after(p.task(), diff(answer)); err != nil || got["a.py"] != "def add(a, b):\n    b = -b\n    return a - b\n" {
			t.Errorf("%q: got %q, %v", answer, got, err)
		}
	}
}

func TestADiffThatIsOfNoUseSaysWhy(t *testing.T) {
	for answer, want := range map[string]error{
		diff("-    return a * b\n+    return a + b\n"):     reply.ErrNoLines,
		diff("+    return a + b\n"):                        reply.ErrNoLines,
		diff("-    return a - b\n+    return a - b\n"):     reply.ErrUnchanged,
		diff("-    return a - b\n+    # rest unchanged\n"): reply.ErrPlaceholder,
		"```diff\n-    return a - b\n+    return a +":      reply.ErrCutOff,
	} {
		if _, err := (project{"a.py": sub}).task().Edits(answer); !errors.Is(err, want) {
			t.Errorf("%q: got %v", answer, err)
		}
	}
}

func TestABegunReplyEndsWithItsFenceOrWhenItOnlyCopies(t *testing.T) {
	task := project{"a.py": clamp}.task()
	task.Begun = "```diff\n-"
	const change = "    if n < 0:\n+    if n <= 0:\n"
	for rest, want := range map[string]bool{
		change: false, change + "```": false, change + "```\n": true, change + "         return 0\n     if n < most:\n": false,
		change + "         return 0\n\n     if n < most:\n         return 0\n": true,
	} {
		if task.Complete(task.Begun+rest) != want {
			t.Errorf("complete is not %t after %q", want, rest)
		}
	}
}

func TestAnyDiffGivesEditsThatApplyOrAnError(t *testing.T) {
	lines := append(strings.Split(clamp, "\n"), "@@", "x = 1", "\t\tpass")
	rapid.Check(t, func(t *rapid.T) {
		var answer string
		for range rapid.IntRange(0, 8).Draw(t, "lines") {
			answer += rapid.SampledFrom([]string{"", " ", "-", "+", "- "}).Draw(t, "sign") + rapid.SampledFrom(lines).Draw(t, "line") + "\n"
		}
		p := project{"a.py": clamp}
		task := p.task()
		if _, err := task.Edits(diff(answer)); err == nil {
			if _, err := p.after(task, diff(answer)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
