package reply

import (
	"slices"
	"strings"

	"patchpilot/tools/python"
)

// printer writes a model's statements in the place of old ones. What they do is the model's; their
// bytes, wherever a statement is the same, and the comments and blank lines between them are the file's.
type printer struct {
	old, written []*python.Statement
	pairs        []pair
	step         string // the file's indent for one block
	moved        bool   // the model wrote at another margin
	margin       string
	indents      map[*python.Statement]string // of each statement written so far
	blocks       map[*python.Statement]string // of the block under each
	known        map[string]bool              // the old comments
	led          map[*python.Statement]bool   // the old statements whose comments have been written
	out          strings.Builder
}

// reprint takes two runs of statements as Whole gives them, and returns the text for the old ones' lines.
func reprint(old, written []*python.Statement, step string) string {
	w := newPrinter(old, written, old[0].Indent(), step)
	w.led[old[0]] = true // its comments are above the lines that are replaced
	return w.run()
}

// render writes a new statement and its block at an indent.
func render(written *python.Statement, indent, step string) string {
	return newPrinter(nil, written.Whole(), indent, step).run()
}

func newPrinter(old, written []*python.Statement, margin, step string) *printer {
	w := &printer{
		old: old, written: written, step: step, margin: margin, moved: margin != written[0].Indent(),
		indents: map[*python.Statement]string{}, blocks: map[*python.Statement]string{},
		known: map[string]bool{}, led: map[*python.Statement]bool{},
	}
	for _, statement := range old {
		for _, row := range slices.Concat(statement.Lead, statement.Rows) {
			w.known[row.Remark()] = true
		}
	}
	w.pairs = align(w.keys(old), w.keys(written))
	return w
}

func (w *printer) keys(statements []*python.Statement) []string {
	keys := make([]string, len(statements))
	for i, statement := range statements {
		keys[i] = key(statement.Tokens, w.moved)
	}
	return keys
}

func (w *printer) run() string {
	for at, p := range w.pairs {
		if p.new < 0 {
			w.keepComments(w.old[p.old])
			continue
		}
		written := w.written[p.new]
		indent := w.indentOf(written)
		w.indents[written] = indent
		if p.old < 0 {
			w.newLead(at, written, indent)
			w.rows(nil, written, indent)
			w.docstring(nil, written)
			continue
		}
		old := w.old[p.old]
		w.oldLead(old, indent)
		if p.same {
			w.rows(nil, old, indent)
		} else {
			w.newComments(written, indent)
			w.rows(old, written, indent)
		}
		w.docstring(old, written)
	}
	return w.out.String()
}

func (w *printer) indentOf(written *python.Statement) string {
	if _, inside := w.indents[written.Parent]; inside {
		return w.blockIndent(written.Parent)
	}
	return w.margin
}

// blockIndent is one step more than a statement's own indent, unless the file had that block at another.
func (w *printer) blockIndent(opener *python.Statement) string {
	if indent, settled := w.blocks[opener]; settled {
		return indent
	}
	outer := w.indents[opener]
	usual := outer + w.step
	var had []string
	for _, p := range w.pairs {
		if p.old < 0 || p.new < 0 || w.written[p.new].Parent != opener {
			continue
		}
		if old := w.old[p.old]; old.Parent.Indent() == outer && old.Parent.Keyword() == opener.Keyword() && len(old.Indent()) > len(outer) {
			had = append(had, old.Indent())
		}
	}
	if w.blocks[opener] = usual; len(had) > 0 && !slices.Contains(had, usual) {
		w.blocks[opener] = had[0]
	}
	return w.blocks[opener]
}

func (w *printer) oldLead(old *python.Statement, indent string) {
	if w.led[old] {
		return
	}
	w.led[old] = true
	for _, row := range old.Lead {
		if !row.Blank() && row.Indent == old.Indent() {
			row.Indent = indent
		}
		w.out.WriteString(row.String())
	}
}

// keepComments keeps what was said above a statement that is gone: it may be about those that follow.
func (w *printer) keepComments(old *python.Statement) {
	if slices.ContainsFunc(old.Lead, func(row python.Row) bool { return !row.Blank() }) {
		w.oldLead(old, old.Indent())
	}
}

// newLead writes what goes above a new statement.
func (w *printer) newLead(at int, written *python.Statement, indent string) {
	if at == 0 {
		return
	}
	// The model may have put the statement under the comment of the next old one.
	if next := slices.IndexFunc(w.pairs[at:], func(p pair) bool { return p.old >= 0 }); next >= 0 {
		old := w.old[w.pairs[at+next].old]
		for _, row := range old.Lead {
			if row.Remark() != "" && slices.ContainsFunc(written.Lead, func(r python.Row) bool { return r.Remark() == row.Remark() }) {
				w.oldLead(old, indent)
			}
		}
	}
	if w.old == nil && len(written.Lead) > 0 && written.Lead[0].Blank() {
		w.out.WriteString("\n")
	}
	w.newComments(written, indent)
}

func (w *printer) newComments(written *python.Statement, indent string) {
	if written == w.written[0] {
		return // what is said above the code is about the reply
	}
	for _, row := range written.Lead {
		if row.Remark() != "" && !w.known[row.Remark()] {
			w.out.WriteString(indent + row.Remark() + "\n")
		}
	}
}

// docstring writes the file's own under a definition, and the model's only under a new one.
func (w *printer) docstring(old, written *python.Statement) {
	doc := written.Doc
	if old != nil && old.IsDefinition() && (old.Doc != nil || len(written.Body) > 0) {
		doc = old.Doc
	}
	if doc == nil || !written.IsDefinition() || !written.Opens() {
		return
	}
	indent := w.blockIndent(written)
	w.oldLead(doc, indent)
	for _, row := range doc.Rows {
		row.Indent, row.Code = indent, strings.ReplaceAll(row.Code, "\n"+doc.Indent(), "\n"+indent)
		w.out.WriteString(row.String())
	}
}
