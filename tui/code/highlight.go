package code

import (
	"path"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"patchpilot/tui/text"
)

func highlight(name string, lines []string) []text.Line {
	lexer := lexers.Get("python")
	if path.Ext(name) != ".py" {
		if lexer = lexers.Match(name); lexer == nil {
			return nil
		}
	}
	source := make([]string, len(lines))
	for i, line := range lines {
		source[i] = shown(line)
	}
	tokens, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, strings.Join(source, "\n")+"\n")
	if err != nil {
		return nil
	}
	coloured := make([]text.Line, len(lines))
	row := 0
	for _, token := range tokens {
		for i, piece := range strings.Split(token.Value, "\n") {
			if row += min(i, 1); row < len(coloured) {
				coloured[row] = append(coloured[row], text.Of(ink(token.Type), piece)...)
			}
		}
	}
	return coloured
}

func ink(kind chroma.TokenType) text.Style {
	switch {
	case kind.InCategory(chroma.Comment), kind == chroma.LiteralStringDoc:
		return text.Muted
	case kind.InCategory(chroma.Keyword), kind == chroma.OperatorWord:
		return text.Keyword
	case kind.InSubCategory(chroma.LiteralString):
		return text.String
	case kind.InSubCategory(chroma.LiteralNumber):
		return text.Number
	case kind.InSubCategory(chroma.NameFunction), kind.InSubCategory(chroma.NameBuiltin),
		kind == chroma.NameClass, kind == chroma.NameDecorator, kind == chroma.NameException:
		return text.Name
	}
	return text.Plain
}
