package template_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchpilot/tools/patch"
	"patchpilot/tools/search/rank"
	_ "patchpilot/tools/testkit/seeded"
)

// awkward holds code whose layout or syntax trips up an edit that assumes too much.
var awkward = []string{
	"def f(a): return a; pass",
	"def f(a):\n    if a: return 1\n    else: return (\n        a  # why\n        + 2\n    )",
	"def f(é):\n    return f'{é!r:>{é}} ü' 'more' + '%s' % é",
	"def f(a, *rest, key=None, **named):\n    return {**named, 'a': [*rest][a:], (1, 2): lambda b=a: b}",
	"def f(a):\n    x: int\n    x = y = a[1:2, ::3], -1.5e3, 2j, b'\\0', ...\n    del x\n    return",
	"async def f(a):\n    async with a as b, a:\n        async for c in b:\n            yield await c",
	"def f(a):\n    try:\n        a()\n    except:\n        raise\n    else:\n        pass\n    finally:\n        a = not(a)",
	"@wrap(1)\nclass A(B, meta=C):\n    x = ()\n    @staticmethod\n    def f(): return A\n    class D: pass",
	"def f(a):\n    while (b := a.pop()):\n        continue\n    else:\n        assert a, 'm'\n    return sum(c for d in a for c in d if c if d)",
	"from . import a as b\nimport c.d\nT = {\n" + strings.Repeat("    'k': 1,\n", 40) + "    **b,\n}\nif T:\n    isinstance(*T)",
	"def f(a):\n    return a \\\n        if a is not None and a not in {1} \\\n        else str().join(a).replace('', \"\"\"\n\"\"\")",
}

// Any fix, to any text, with any failure, must be an edit that the rest of the program can apply.
func TestEveryFixIsAnEditThatApplies(t *testing.T) {
	parse := newParser(t)
	codes := awkward
	for _, b := range bugs {
		faulty, _, _ := b.texts()
		codes = append(codes, faulty)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom(codes).Draw(t, "first") + "\n" + rapid.SampledFrom(awkward).Draw(t, "second")
		if rapid.IntRange(0, 4).Draw(t, "damage") == 0 {
			letters := []rune(text)
			at := rapid.IntRange(0, len(letters)-1).Draw(t, "at")
			text = string(letters[:at]) + string(letters[at+1:])
		}
		line := rapid.IntRange(1, 1+strings.Count(text, "\n")).Draw(t, "line")
		fixes := fixesOf(rank.Default(), parse(text), rapid.SampledFrom(bugs).Draw(t, "failure").clues(line, parse), nil)
		for i := 0; i < len(fixes); i += 1 + len(fixes)/300 {
			fix := fixes[i]
			applied, err := patch.Apply(text, patch.LineEdits("a.py", text, fix.Splices))
			if want := apply(text, fix.Splices); err != nil || applied != want || !(fix.Prior(rank.Default()) > 0) {
				t.Fatalf("%+v gives %q, %v; want %q", fix, applied, err, want)
			}
		}
	})
}
