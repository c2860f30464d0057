package python_test

import (
	"strings"
	"testing"

	"patchpilot/tools/python"
)

func TestTokensOfALineThatDoesNotCompile(t *testing.T) {
	for line, want := range map[string]string{
		`  if a.b =< 1.5 # why`: `if|a.b|=<|1.5`,
		`print("a b)`:           `print|(|"|a|b|)`,
		`x = f'a b`:             `x|=|f|'|a|b`,
		`g(r'#', "\"")`:         `g|(|r'#'|,|"\""|)`,
		"\t# nothing\r":         ``,
	} {
		var got []string
		for _, span := range python.Tokens(line) {
			got = append(got, line[span[0]:span[1]])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s gives %q, want %s", line, got, want)
		}
	}
}
