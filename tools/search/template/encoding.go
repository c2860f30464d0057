package template

import (
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
)

// changeEncoding converts between text and bytes, when an error is about the difference.
func changeEncoding(s site, n *python.Node) {
	if !s.clues.Raise("TypeError") || !slices.ContainsFunc([]string{"bytes", "encoded", "buffer"}, s.clues.Say) {
		return
	}
	s = s.with(when(!s.onStack(), "encoding/elsewhere"))
	switch mode := n.Attr("value"); {
	case isString(n) && (n.Parent.LastName() == "open" || n.Parent.Attr("arg") == "mode") && mode != "" && strings.Trim(mode, "rwaxbt+") == "":
		other := either(strings.Contains(mode, "b"), strings.ReplaceAll(mode, "b", ""), strings.ReplaceAll(mode, "t", "")+"b")
		s.replace(n, atom(s.literal(other)), "open it for the other of text and bytes", is("encoding/mode"))
	case isString(n) && strings.ContainsAny(s.Source(n)[:1], `'"`):
		s.replace(n, atom("b"+s.Source(n)), "write it as bytes", is("encoding/literal"))
	case n.Is(python.Constant) && n.Attr("type") == "bytes":
		s.replace(n, atom(strings.TrimPrefix(s.Source(n), "b")), "write it as text", is("encoding/literal"))
	case s.isWrappable(n) || n.Is(python.JoinedStr):
		s = s.with(when(n.Field != "args" && !n.Parent.Is(python.Keyword), "encoding/not-argument"))
		s = s.with(when(n.Is(python.Call) && ownerKinds[n.LastName()] == text, "encoding/after-text-method"))
		for _, method := range []string{"encode", "decode"} {
			s.renames = nil
			if n.Is(python.Call) { // to a diff of trees, the method takes the place of the callee
				s.renames = []domain.Rename{{Old: n.LastName(), New: method}}
			}
			s.replace(n, s.term(n).then("."+method+"()"), method+" it, as the error asks")
		}
	}
}
