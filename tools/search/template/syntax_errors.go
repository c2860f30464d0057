package template

import (
	"strings"

	"patchpilot/tools/patch"
	"patchpilot/tools/python"
)

var (
	keywords = strings.Fields(`and as assert async await break class continue def del elif else except finally for from
		global if import in is lambda nonlocal not or pass raise return try while with yield`)

	// foreignSyntax is what other languages, and older Pythons, spell differently.
	foreignSyntax = []rewrite{
		rewriting(`([^=!<>])=([^=])`, `${1}==${2}`), rewriting(`===`, `==`), rewriting(`!==|<>|=!`, `!=`),
		rewriting(`=>`, `>=`), rewriting(`=<`, `<=`), rewriting(`&&`, `and`), rewriting(`\|\|`, `or`),
		rewriting(`!([\w(])`, `not ${1}`), rewriting(`\belse if\b|\belseif\b`, `elif`), rewriting(`\belse( .+:)`, `elif${1}`),
		rewriting(`\+\+`, ` += 1`), rewriting(`--`, ` -= 1`), rewriting(`;$`, `:`), rewriting(`\bprint (.+)`, `print(${1})`),
		rewriting(`except (\w+), (\w+):`, `except ${1} as ${2}:`, `except (${1}, ${2}):`), rewriting(`^(\s*)def (\w+):`, `${1}def ${2}():`),
		rewriting(`[)\]}]`, `)`, `]`, `}`), rewriting(`['"]`, `'`, `"`), rewriting(`""`, `"""`),
	}
)

const linesAbove = 3

// Mend gives the sink fixes for a file that does not compile. Most will not compile either.
func (p *Project) Mend(file *python.Module, sink Sink) {
	lines := strings.SplitAfter(file.Text, "\n")
	blamed := min(max(file.Err.Line, 1), len(lines))
	s := site{module: &module{Module: file, step: "    "}, project: p, sink: sink, score: 1}.using("syntax")
	if strings.Contains(file.Text, "\n\t") && !strings.Contains(file.Text, "\n    ") {
		s.step = "\t"
	}
	start := len(strings.Join(lines[:blamed-1], ""))
	// The interpreter may notice a mistake some lines after it, or blame the line that opened a bracket.
	for at, seen := start, 0; seen <= linesAbove; at = patch.LineStart(file.Text, at-1) {
		if s.with(position(float64(seen))).mendLine(at) {
			seen++
		}
		if at == 0 {
			break
		}
	}
	for at, seen := patch.LineEnd(file.Text, start)+1, 1; at < len(file.Text) && seen <= 2*linesAbove; at, seen = patch.LineEnd(file.Text, at)+1, seen+1 {
		s.with(is("syntax/below"), position(float64(seen-1))).mendLine(at)
	}
}

// mendLine offers fixes for the line that starts at an offset, and reports whether it holds code.
func (s site) mendLine(start int) bool {
	const idea = "mend the syntax"
	line := s.Text[start:patch.LineEnd(s.Text, start)]
	spans := python.Tokens(line)
	if len(spans) == 0 {
		return false
	}
	line = line[:spans[len(spans)-1][1]]
	s.applyRewrites(literal{start: start, body: line}, foreignSyntax, idea)
	for i, span := range spans {
		from, to, last := start+span[0], start+span[1], i == len(spans)-1
		for _, mark := range []string{":", ")", "]", "}", ",", `"`, "'", "):", "))", "(", "["} {
			s.offer(idea, insert(to, mark), s.variant("add "+mark), when(last, "syntax/at-end"), when(i == len(spans)-2, "syntax/near-end"))
		}
		for _, mark := range []string{"(", "[", `"`, "'", "= ", "+ ", "in ", "def "} {
			s.offer(idea, insert(from, mark), is("syntax/opened"))
		}
		token := s.Text[from:to]
		s.offer(idea, replacing(from, to, ""), is("syntax/dropped"), when(python.IsWordByte(token[0]) || len(token) > 2, "syntax/dropped-word"))
		for _, keyword := range s.nearest(token, keywords) {
			s.offer(idea, replacing(from, to, keyword.text), is("syntax/keyword"), keyword.features)
		}
	}
	s.mendIndent(start, line)
	return true
}

// mendIndent lines a line up with those above it, alone or with the rest of its block.
func (s site) mendIndent(start int, line string) {
	own := patch.Indent(line)
	end := patch.LineEnd(s.Text, start)
	for end < len(s.Text) && strings.HasPrefix(s.Text[end+1:], own) && own != "" {
		end = patch.LineEnd(s.Text, end+1)
	}
	var levels []string
	for at := start; at > 0 && len(levels) < mostItems; {
		at = patch.LineStart(s.Text, at-1)
		if above := s.Text[at:patch.LineEnd(s.Text, at)]; strings.TrimSpace(above) != "" {
			if strings.HasSuffix(above, ":") {
				levels = appendNew(levels, patch.Indent(above)+s.step)
			}
			if levels = appendNew(levels, patch.Indent(above)); patch.Indent(above) == "" {
				break
			}
		}
	}
	for i, level := range levels {
		s := s.with(is("syntax/indent"), when(strings.Contains(s.Err.Message, "indent"), "syntax/indent-in-error"), position(float64(i)))
		s.offer("mend the indentation", replacing(start, start+len(own), level))
		s.offer("mend the indentation", replacing(start, end, patch.Reindent(s.Text[start:end], own, level)), is("syntax/indent-block"))
	}
}
