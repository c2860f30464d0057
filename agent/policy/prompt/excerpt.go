package prompt

import (
	"cmp"
	"slices"
	"strings"

	"patchpilot/model"
	"patchpilot/tools/domain"
	"patchpilot/tools/python"
)

// docstringTokens is enough for what a docstring promises, without pages of examples.
const docstringTokens = 160

// excerpt is neighbouring statements of a file.
type excerpt struct {
	file       *python.Outline
	statements []*python.Statement
	headOnly   bool // show a definition's signature alone
}

func (e excerpt) first() int { return e.statements[0].First() }
func (e excerpt) last() int  { return e.statements[len(e.statements)-1].Last() }
func (e excerpt) size() int  { return model.Tokens(e.text()) }

func (e excerpt) holds(place domain.Place) bool {
	return place.Path == e.file.Path && e.first() <= place.Line && place.Line <= e.last()
}

func (e excerpt) overlaps(other excerpt) bool {
	return e.file == other.file && e.first() <= other.last() && other.first() <= e.last()
}

// part reports whether the excerpt is some of a function's body.
func (e excerpt) part() bool {
	head := e.statements[0]
	return head.Owner().IsFunction() && (len(e.statements) > 1 || !head.IsFunction())
}

func (e excerpt) name() string {
	switch head := e.statements[0]; {
	case e.part():
		return head.Owner().QualifiedName()
	case head.Name() != "":
		return head.QualifiedName()
	default:
		const longest = 15
		return clip(head.Rows[0].Code, longest)
	}
}

func (e excerpt) text() string {
	head := e.statements[0]
	if e.headOnly {
		return e.file.Text(head.First(), head.HeadEnd()) + head.Indent() + e.file.Step() + "...\n"
	}
	var out strings.Builder
	next := e.first()
	for _, top := range e.statements {
		for _, statement := range top.Whole() {
			if doc := statement.Doc; doc != nil && model.Tokens(e.file.Text(doc.Line(), doc.Last())) > docstringTokens {
				out.WriteString(e.file.Text(next, doc.Line()-1) + shortened(doc))
				next = doc.Last() + 1
			}
		}
	}
	return strings.TrimSuffix(out.String()+e.file.Text(next, e.last()), "\n") + "\n"
}

// shortened returns the start of a docstring. The file keeps all of it, whatever the model writes.
func shortened(doc *python.Statement) string {
	literal := doc.Tokens[0]
	start := clip(literal, docstringTokens)
	if end := strings.LastIndexByte(start, '\n'); end > 0 {
		start = start[:end]
	}
	closing := literal[len(strings.TrimRight(literal, literal[len(literal)-1:])):]
	return doc.Indent() + strings.TrimRight(start, " \n") + "\n" + doc.Indent() + closing + "\n"
}

// listing shows excerpts file by file, in the files' own order, with methods under their classes.
func listing(excerpts []excerpt) string {
	rank := func(e excerpt) int {
		return slices.IndexFunc(excerpts, func(o excerpt) bool { return o.file == e.file })
	}
	sorted := slices.SortedStableFunc(slices.Values(excerpts), func(a, b excerpt) int { return cmp.Or(rank(a)-rank(b), a.first()-b.first()) })
	var out strings.Builder
	opened := map[*python.Statement]bool{}
	for i, e := range sorted {
		newFile := i == 0 || sorted[i-1].file != e.file
		if i > 0 && (newFile || e.statements[0].IsDefinition() || sorted[i-1].statements[0].IsDefinition()) {
			out.WriteString("\n")
		}
		if newFile {
			out.WriteString("# file: " + e.file.Path + "\n")
		}
		if class := e.statements[0].Owner(); class.IsClass() && !opened[class] {
			opened[class] = true
			out.WriteString(e.file.Text(class.First(), class.HeadEnd()))
		}
		out.WriteString(e.text())
	}
	return out.String()
}
