package python

import (
	"slices"
	"strings"

	"patchpilot/tools/patch"
)

// Functions lists the defs of a text, each before those inside it, to tell which of them an edit changes.
type Functions struct {
	Text string
	all  []Function
}

// FunctionsOf lists the defs of a file. One that does not compile has none.
func FunctionsOf(file *File) *Functions {
	made := &Functions{Text: file.Text}
	for node := range file.Root.All() {
		if node.IsFunction() {
			made.all = append(made.all, newFunction(file.Text, node))
		}
	}
	return made
}

// Function is a def and the bytes that it takes up, in whole lines.
type Function struct {
	Node       *Node
	start, end int
	body       int // from here on, a change takes effect only when the function is called
	BodyLine   int
}

func newFunction(text string, node *Node) Function {
	f := Function{Node: node, start: patch.LineStart(text, node.Start), end: min(patch.LineEnd(text, node.End)+1, len(text))}
	for range node.Line - node.FirstLine() {
		f.start = patch.LineStart(text, f.start-1)
	}
	first := node.Child("body")
	f.body, f.BodyLine = first.Start, first.FirstLine()
	switch {
	case first.Is(Expr) && first.Child("value").Attr("type") == "str":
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

// Holders returns the functions whose bodies hold all that differs in edited, outermost first.
func (fs *Functions) Holders(edited string) []Function {
	same := patch.CommonPrefix(fs.Text, edited)
	var holders []Function
	for _, f := range fs.all {
		// The prefix can run on past an insertion, so it says only where a holder's body may start.
		near := f.body <= same && same <= f.end+max(len(edited)-len(fs.Text), 0)
		if near && (len(holders) == 0 || f.end <= holders[0].end) && fs.endsInside(f, edited) {
			holders = append(holders, f)
		}
	}
	if len(holders) == 0 || holders[0].Node.EnclosingFunction() != nil {
		return nil
	}
	return holders
}

// endsInside reports whether edited is unchanged after f, and what comes before that still belongs to f.
func (fs *Functions) endsInside(f Function, edited string) bool {
	head, unchanged := strings.CutSuffix(edited, fs.Text[f.end:])
	if !unchanged || len(head) < f.body || f.end < len(fs.Text) && !strings.HasSuffix(head, "\n") {
		return false
	}
	last := patch.LineStart(head, len(strings.TrimRight(head, " \t\r\n")))
	return last == f.start || head[last:] == fs.Text[patch.LineStart(fs.Text, f.end-1):f.end] ||
		len(indentAt(head, last)) > len(indentAt(fs.Text, f.start))
}

// Standalone returns f as it is in edited, inside bare headers for the blocks around it. The classes
// among them decide how private names are mangled and what super() finds. Padding is the
// number of empty lines that bring the def down to its own line.
func (fs *Functions) Standalone(f Function, edited string) (source string, padding int) {
	var headers []string
	depth := len(indentAt(fs.Text, f.Node.Start))
	for up := f.Node.Parent; depth > 0 && !up.Is(ModuleRoot); up = up.Parent {
		indent := indentAt(fs.Text, up.Start)
		if len(indent) >= depth {
			continue
		}
		header := "if 1:\n"
		if up.Is(ClassDef) {
			header = "class " + up.Attr("name") + ":\n"
		}
		headers, depth = append(headers, indent+header), len(indent)
	}
	slices.Reverse(headers)
	source = strings.Join(headers, "") + edited[f.start:len(edited)-(len(fs.Text)-f.end)]
	return source, f.Node.FirstLine() - 1 - len(headers)
}
