package python_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"patchpilot/tools/python"
)

func TestDefinitionsAreFoundEvenAfterAnOpenBracket(t *testing.T) {
	file := python.ParseOutline("a.py", `class A:
	"""def not_code():"""
	@cached(
		1)
	async def f(self):
		x = g(1,

	# About h.
	def h(self): return '''
def neither():'''
LIMIT: int = 3
`)
	var got []string
	for statement := range file.Root.Below() {
		if statement.Name() != "" {
			got = append(got, fmt.Sprint(statement.QualifiedName(), " ", statement.First(), statement.Last()))
		}
	}
	if want := []string{"A 1 10", "A.f 3 6", "A.f.x 6 6", "A.h 9 10", "LIMIT 11 11"}; !slices.Equal(got, want) || file.Step() != "\t" {
		t.Errorf("got %q, with a step of %q", got, file.Step())
	}
}

func TestImports(t *testing.T) {
	for text, want := range map[string]string{
		"import os.path, numpy as np":             "|os.path|os |numpy as np|np",
		"from ..a.b import (\n  c,\n  d as e,\n)": "..a.b|c|c ..a.b|d as e|e",
		"x = 1": "",
	} {
		var got []string
		for _, i := range python.ParseOutline("a.py", text).Root.Body[0].Imports() {
			got = append(got, i.From+"|"+i.Item+"|"+i.Name())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestUsageTellsGlobalsFromLocals(t *testing.T) {
	usage := python.ParseOutline("a.py", `def f(a, b=DEFAULT, *rest):
    c, d = helper(a)
    TABLE[c] = f"{math.pi}"
    with opened() as e:
        return [g for g in b.items]
`).Root.Body[0].Usage()
	for names, free := range map[string]bool{"DEFAULT helper TABLE math opened": true, "a b rest c d e g pi items": false} {
		for name := range strings.FieldsSeq(names) {
			if usage.Free[name] != free {
				t.Errorf("%s: free is %v", name, !free)
			}
		}
	}
	if !usage.Attributes["pi"] || !usage.Attributes["items"] {
		t.Errorf("got %v", usage.Attributes)
	}
}
