package python_test

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchpilot/tools/python"
	_ "patchpilot/tools/testkit/seeded"
)

func newParser(t *testing.T) *python.Parser {
	parser := python.NewParser("python3")
	t.Cleanup(parser.Close)
	return parser
}

func TestBytesSurviveDecodingAndEncoding(t *testing.T) {
	parser := newParser(t)
	for name, file := range map[string]struct{ data, text string }{
		"empty":   {"", ""},
		"UTF-8":   {"x = 'é'", "x = 'é'"},
		"BOM":     {"\xef\xbb\xbfx = 1\r\n", "x = 1\r\n"},
		"Latin-1": {"# coding: latin-1\nx = '\xe9'\n", "# coding: latin-1\nx = 'é'\n"},
	} {
		text, encoding, err := parser.Decode(t.Context(), []byte(file.data))
		if err != nil || text != file.text {
			t.Errorf("%s: decoded to %q, %v", name, text, err)
		}
		if data, err := parser.Encode(t.Context(), text, encoding); err != nil || data == nil || !bytes.Equal(data, []byte(file.data)) {
			t.Errorf("%s: encoded to %q, %v", name, data, err)
		}
	}
	if _, _, err := parser.Decode(t.Context(), []byte("\n\nx = '\xe9'\n")); err == nil || !strings.Contains(err.Error(), "utf-8") {
		t.Errorf("undeclared Latin-1 gave %v", err)
	}
}

func TestTreeHasPythonsNamesAndFields(t *testing.T) {
	file, err := newParser(t).Parse(t.Context(), "class Cart:\n    @cached\n    def total(self, *, tax=None):\n        return 0 < os.path.sep <= {**a, 'k': 1}\n")
	if err != nil {
		t.Fatal(err)
	}
	method := file.Root.Child("body").Child("body")
	if method.QualifiedName() != "Cart.total" || method.FirstLine() != 2 || method.Line != 3 {
		t.Errorf("the method is %s on lines %d and %d", method.QualifiedName(), method.FirstLine(), method.Line)
	}
	comparison := method.Child("body").Child("value")
	if comparison.Attr("ops") != "Lt,LtE" || comparison.Child("comparators").DottedName() != "os.path.sep" || comparison.Enclosing(python.ClassDef) == nil {
		t.Errorf("the comparison is %+v", comparison)
	}
	if keys := comparison.List("comparators")[1].List("keys"); len(keys) != 2 || !keys[0].Is(python.Absent) || keys[1].Attr("value") != "k" {
		t.Errorf("the keys are %+v", keys)
	}
}

func TestSyntaxErrorsAreFindings(t *testing.T) {
	parser := newParser(t)
	for text, line := range map[string]int{"x = 1\ndef f(:\n": 2, "\n\nreturn 1\n": 3} {
		file, err := parser.Parse(t.Context(), text)
		if err != nil || file.Root != nil || file.Err.Line != line {
			t.Errorf("%q gave %+v, %v", text, file, err)
		}
	}
}

func TestParserOutlivesACancelledCall(t *testing.T) {
	parser := newParser(t)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := parser.Parse(cancelled, "x = 1\n"); err == nil {
		t.Error("a cancelled call succeeded")
	}
	if file, err := parser.Parse(t.Context(), "x = 1\n"); err != nil || file.Root == nil {
		t.Errorf("the next call gave %+v, %v", file, err)
	}
}

func TestOffsetsPointAtTheSourceWhateverComesBefore(t *testing.T) {
	parser := newParser(t)
	rapid.Check(t, func(rt *rapid.T) {
		var text strings.Builder
		for range rapid.IntRange(1, 6).Draw(rt, "lines") {
			filler := rapid.StringOf(rapid.SampledFrom([]rune("a é\u2028\f\u0085😀\t"))).Draw(rt, "filler")
			text.WriteString("x = ['" + filler + "', größe]  # " + filler + rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(rt, "end"))
		}
		file, err := parser.Parse(t.Context(), text.String())
		if err != nil || file.Err != nil {
			rt.Fatalf("%v, %+v", err, file)
		}
		for node := range file.Root.All() {
			if node.Is(python.Name) && file.Source(node) != node.Attr("id") {
				rt.Fatalf("%s is at %q", node.Attr("id"), file.Source(node))
			}
		}
	})
}
