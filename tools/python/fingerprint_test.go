package python

import (
	"fmt"
	"strings"
	"testing"

	"patchpilot/tools/patch"
)

func TestFingerprint(t *testing.T) {
	of := func(after string) string {
		return Fingerprint([]patch.Change{{Path: "a.py", Before: []byte("pass\n"), After: []byte(after)}})
	}
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"x = f(a, b)\n", "x=f( a,\n     b )  \r\n\n", true},
		{"if a:\n    b\nc\n", "if a :\n\tb\n\nc", true},
		{"x = a + b\n", "x = a + \\\n  b\n", true},
		{"a  # it's\nb = 1\n", "a #it's\nb=1\n", true},
		{"if a:\n    b\nc\n", "if a:\n    b\n    c\n", false},
		{"if a:\n    b\n    c\n", "if a:\n    b\n\tc\n", false},
		{"x = 'a b'\n", "x = 'a  b'\n", false},
		{"x = '\\' a'\n", "x = '\\'a'\n", false},
		{"x = '''\n a\n'''\n", "x = '''\n  a\n'''\n", false},
		{`f"{d["a b"]}"`, `f"{d["a  b"]}"`, false},
		{"not a\n", "nota\n", false},
		{"a\n(b)\n", "a(b)\n", false},
	} {
		if (of(c.a) == of(c.b)) != c.same {
			t.Errorf("%q and %q: want same = %t", c.a, c.b, c.same)
		}
	}
}
func BenchmarkFingerprint(b *testing.B) {
	for _, lines := range []int{5_000, 50_000} {
		before := strings.Repeat("    total = price + tax\n", lines)
		changes := []patch.Change{{Path: "a.py", Before: []byte(before), After: []byte(strings.Replace(before, "+", "-", 1))}}
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				Fingerprint(changes)
			}
		})
	}
}
