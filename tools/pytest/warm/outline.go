package warm

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"patchpilot/tools/patch"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
)

// outline is a file's text and its functions, each before those inside it.
type outline struct {
	text      string
	module    bool // it is Python source, and it exists
	functions []function
}

func readOutline(ctx context.Context, code source.Code, path string) (*outline, error) {
	text, err := code.Text(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return &outline{}, nil
	}
	if err != nil || !strings.HasSuffix(path, ".py") {
		return &outline{text: text}, err
	}
	file, err := code.Parser.Parse(ctx, text)
	if err != nil {
		return nil, err
	}
	made := &outline{text: text, module: true}
	for node := range file.Root.All() {
		if node.IsFunction() {
			made.functions = append(made.functions, newFunction(text, node))
		}
	}
	return made, nil
}

// function is a def and the bytes that it takes up, in whole lines.
type function struct {
	node       *python.Node
	start, end int
	body       int // from here on, a change takes effect only when the function is called
	bodyLine   int
}

func newFunction(text string, node *python.Node) function {
	f := function{node: node, start: patch.LineStart(text, node.Start), end: min(patch.LineEnd(text, node.End)+1, len(text))}
	for range node.Line - node.FirstLine() {
		f.start = patch.LineStart(text, f.start-1)
	}
	first := node.Child("body")
	f.body, f.bodyLine = first.Start, first.FirstLine()
	switch {
	case first.Is(python.Expr) && first.Child("value").Attr("type") == "str":
		f.body = first.End // the docstring is kept outside the code
	case first.Child("decorator_list") != nil:
		f.body = endOfHeader(text, first.Child("decorator_list").Start)
	case indentAt(text, first.Start) == text[patch.LineStart(text, first.Start):first.Start]:
		f.body = endOfHeader(text, first.Start)
	}
	return f
}

// endOfHeader goes back from a block's first statement, over comments and empty lines.
func endOfHeader(text string, statement int) int {
	at := patch.LineStart(text, statement)
	for at > 0 {
		above := patch.LineStart(text, at-1)
		if line := strings.TrimSpace(text[above:at]); line != "" && line[0] != '#' {
			break
		}
		at = above
	}
	return at
}

func indentAt(text string, at int) string {
	return patch.Indent(text[patch.LineStart(text, at):])
}

// holders returns the functions whose bodies hold all that differs in edited, outermost first.
func (o *outline) holders(edited string) []function {
	same := commonPrefix(o.text, edited)
	var holders []function
	for _, f := range o.functions {
		// The prefix can run on past an insertion, so it says only where a holder's body may start.
		near := f.body <= same && same <= f.end+max(len(edited)-len(o.text), 0)
		if near && (len(holders) == 0 || f.end <= holders[0].end) && o.endsInside(f, edited) {
			holders = append(holders, f)
		}
	}
	if len(holders) == 0 || holders[0].node.EnclosingFunction() != nil {
		return nil
	}
	return holders
}

// endsInside reports whether edited is unchanged after f, and what comes before that still belongs to f.
func (o *outline) endsInside(f function, edited string) bool {
	head, unchanged := strings.CutSuffix(edited, o.text[f.end:])
	if !unchanged || len(head) < f.body || f.end < len(o.text) && !strings.HasSuffix(head, "\n") {
		return false
	}
	last := patch.LineStart(head, len(strings.TrimRight(head, " \t\r\n")))
	return last == f.start || head[last:] == o.text[patch.LineStart(o.text, f.end-1):f.end] ||
		len(indentAt(head, last)) > len(indentAt(o.text, f.start))
}

func commonPrefix(a, b string) int {
	const stride = 256
	n, most := 0, min(len(a), len(b))
	for n+stride <= most && a[n:n+stride] == b[n:n+stride] {
		n += stride
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}

// swap returns f as it is in edited, inside bare headers for the blocks around it. The classes
// among them decide how private names are mangled and what super() finds.
func (o *outline) swap(path string, f function, edited string) swap {
	var headers []string
	depth := len(indentAt(o.text, f.node.Start))
	for up := f.node.Parent; depth > 0 && !up.Is(python.ModuleRoot); up = up.Parent {
		indent := indentAt(o.text, up.Start)
		if len(indent) >= depth {
			continue
		}
		header := "if 1:\n"
		if up.Is(python.ClassDef) {
			header = "class " + up.Attr("name") + ":\n"
		}
		headers, depth = append(headers, indent+header), len(indent)
	}
	slices.Reverse(headers)
	return swap{
		Path: path, Name: f.node.Attr("name"), Line: f.node.FirstLine(), Padding: f.node.FirstLine() - 1 - len(headers),
		Source: strings.Join(headers, "") + edited[f.start:len(edited)-(len(o.text)-f.end)],
	}
}
