package python

import (
	"iter"
	"slices"
	"strings"

	"patchpilot/tools/patch"
)

// Outline is Python text split into nested statements by brackets and indentation alone. Unlike a
// File, it keeps comments and exists for any text: a fragment in a model's reply, or a file that
// does not compile.
type Outline struct {
	Path  string
	Lines []string   // each ends in \n, but for the last of a file that does not
	Root  *Statement // its Body is the top-level statements
	Tail  []Row      // the comments and blank rows after the last statement
}

// Statement is one logical line, with the block under it.
type Statement struct {
	Lead       []Row // the comments, blank rows and stray strings before it
	Rows       []Row
	Tokens     []string
	Decorators []*Statement
	Doc        *Statement // the docstring, which is not in Body
	Body       []*Statement
	Parent     *Statement
}

// ParseOutline outlines a text, whose line endings it reads as \n.
func ParseOutline(path, text string) *Outline {
	text = patch.Normalized(text)
	file := &Outline{Path: path, Lines: slices.Collect(strings.Lines(text)), Root: &Statement{}}
	previous := file.Root
	for rows := splitRows(text); len(rows) > 0; {
		if rows[0].Code == "" {
			file.Tail, rows = append(file.Tail, rows[0]), rows[1:]
			continue
		}
		n := statementLength(rows)
		statement := &Statement{Lead: file.Tail, Rows: rows[:n], Parent: previous}
		for _, row := range statement.Rows {
			statement.Tokens = append(statement.Tokens, row.Tokens...)
		}
		for statement.Parent != file.Root && IndentWidth(statement.Parent.Indent()) >= IndentWidth(statement.Indent()) {
			statement.Parent = statement.Parent.Parent
		}
		if rows = rows[n:]; statement.isAside(rows) {
			file.Tail = append(file.Tail, statement.Rows...)
			continue
		}
		statement.Parent.adopt(statement)
		previous, file.Tail = statement, nil
		if statement.Parent.Doc == statement { // which can hold no block
			previous = statement.Parent
		}
	}
	return file
}

func (s *Statement) isString() bool { return len(s.Tokens) == 1 && IsString(s.Tokens[0]) }

// isAside reports whether the statement is a string that serves as a comment on the next one.
func (s *Statement) isAside(following []Row) bool {
	if !s.isString() || s.Parent.Doc == nil && len(s.Parent.Body) == 0 {
		return false
	}
	next := slices.IndexFunc(following, func(row Row) bool { return row.Code != "" })
	return next >= 0 && following[next].Indent == s.Indent()
}

func (s *Statement) adopt(child *Statement) {
	documents := child.isString() && (s.Parent == nil || s.IsDefinition())
	if documents && s.Doc == nil && len(s.Body) == 0 {
		s.Doc = child
		return
	}
	n := len(s.Body)
	for child.IsDefinition() && n > 0 && s.Body[n-1].Keyword() == "@" && s.Body[n-1].Body == nil {
		n--
	}
	child.Decorators = slices.Clone(s.Body[n:])
	s.Body = append(s.Body[:n], child)
}

// Text returns the lines from first to last.
func (f *Outline) Text(first, last int) string {
	return strings.Join(f.Lines[max(0, min(first-1, len(f.Lines))):max(0, min(last, len(f.Lines)))], "")
}

// At returns the innermost statement whose block holds a line, or nil.
func (f *Outline) At(line int) *Statement {
	var found *Statement
	for statement := range f.Root.Below() {
		if statement.First() <= line && line <= statement.Last() {
			found = statement
		}
	}
	return found
}

// Step returns the indent that the file adds for each block.
func (f *Outline) Step() string {
	for statement := range f.Root.Below() {
		if len(statement.Body) > 0 && statement.Opens() {
			if step, ok := strings.CutPrefix(statement.Body[0].Indent(), statement.Indent()); ok {
				return step
			}
		}
	}
	return "    "
}

// Below yields the statements inside s at any depth, in order, without decorators and docstrings.
func (s *Statement) Below() iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) { s.walk(yield) }
}

func (s *Statement) walk(yield func(*Statement) bool) bool {
	for _, child := range s.Body {
		if !yield(child) || !child.walk(yield) {
			return false
		}
	}
	return true
}

// Whole returns the statement's decorators, the statement, and all inside it but docstrings, in order.
func (s *Statement) Whole() []*Statement {
	whole := append(slices.Clone(s.Decorators), s)
	for _, child := range s.Body {
		whole = append(whole, child.Whole()...)
	}
	return whole
}

// Indent returns the indent of the statement's first row.
func (s *Statement) Indent() string {
	if len(s.Rows) == 0 {
		return ""
	}
	return s.Rows[0].Indent
}

// Line returns the line on which the statement itself starts.
func (s *Statement) Line() int { return s.Rows[0].Line }

// First returns the statement's first line, decorators included.
func (s *Statement) First() int {
	if len(s.Decorators) > 0 {
		return s.Decorators[0].Line()
	}
	return s.Line()
}

// HeadEnd returns the statement's last line, without its block.
func (s *Statement) HeadEnd() int { return s.Rows[len(s.Rows)-1].lastLine() }

// Last returns the last line of the statement's block.
func (s *Statement) Last() int {
	switch {
	case len(s.Body) > 0:
		return s.Body[len(s.Body)-1].Last()
	case s.Doc != nil:
		return s.Doc.Last()
	}
	return s.HeadEnd()
}

// Opens reports whether the statement ends in a colon, and so needs a block.
func (s *Statement) Opens() bool { return len(s.Tokens) > 0 && s.Tokens[len(s.Tokens)-1] == ":" }
