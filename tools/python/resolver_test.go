package python_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"patchpilot/tools/python"
	"patchpilot/tools/testkit"
)

func TestNamesAreResolvedThroughImports(t *testing.T) {
	parser := python.NewParser(testkit.Python(t).Path)
	defer parser.Close()
	for code, want := range map[string]string{
		"from shop import RATE\nRATE":       "src/shop/tax.py:1",
		"from shop.tax import RATE as R\nR": "src/shop/tax.py:1",
		"from .tax import *\nCart":          "src/shop/tax.py:2",
		"from . import tax\ntax.RATE":       "src/shop/tax.py:1",
		"import shop.tax\nshop.tax.RATE":    "src/shop/tax.py:1",
		"import shop.tax as t\nt.Cart":      "src/shop/tax.py:2",
		"cart.size":                         "src/shop/tax.py:3",
		"A = []\nA.append(1)\nA":            "src/shop/main.py:1 src/shop/main.py:2",
		"class A:\n    size = 1\nsize":      "",
		"from os import sep\nsep":           "",
		"from .main import loop\nloop":      "",
		"from .broken import name\nname":    "",
	} {
		files := map[string]string{
			"src/shop/__init__.py": "from .tax import RATE\n", "src/shop/tax.py": "RATE = 1\nclass Cart:\n    size = 0\n",
			"src/shop/broken.py": "name = (\n", "src/shop/main.py": code,
		}
		resolver := python.NewResolver(slices.Sorted(maps.Keys(files)), func(path string) *python.File {
			file, err := parser.Parse(t.Context(), files[path])
			testkit.Must(t, err)
			return file
		})
		main := resolver.Module("src/shop/main.py")
		read := main.Root.Children[len(main.Root.Children)-1].Child("value")
		var got []string
		for _, d := range resolver.Resolve(main, read, []*python.Module{resolver.Import("shop.tax")}) {
			got = append(got, fmt.Sprintf("%s:%d", d.Module.Path, d.Node.Line))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q resolves to %v, want %q", code, got, want)
		}
	}
}
