package python

import (
	"slices"
	"strings"
)

// word returns the nth token, not counting a leading async, or "".
func (s *Statement) word(n int) string {
	if len(s.Tokens) > 0 && s.Tokens[0] == "async" {
		n++
	}
	if n >= len(s.Tokens) {
		return ""
	}
	return s.Tokens[n]
}

// Keyword returns the statement's first token, not counting async.
func (s *Statement) Keyword() string { return s.word(0) }

// IsFunction reports whether the statement is a def.
func (s *Statement) IsFunction() bool { return s.Keyword() == "def" }

// IsClass reports whether the statement is a class.
func (s *Statement) IsClass() bool { return s.Keyword() == "class" }

// IsDefinition reports whether the statement is a def or a class.
func (s *Statement) IsDefinition() bool { return s.IsFunction() || s.IsClass() }

// TakesSelf reports whether the statement is a def that is written as a method.
func (s *Statement) TakesSelf() bool {
	return s.IsFunction() && (s.word(3) == "self" || s.word(3) == "cls")
}

// IsImport reports whether the statement is an import of either form.
func (s *Statement) IsImport() bool {
	return s.Keyword() == "import" || s.Keyword() == "from" && slices.Contains(s.Tokens, "import")
}

var clauses = strings.Fields("else elif except finally")

// IsClause reports whether the statement only carries on the one before it, as else does.
func (s *Statement) IsClause() bool { return slices.Contains(clauses, s.Keyword()) }

// Name returns the name that a def, a class or a plain assignment gives, or "".
func (s *Statement) Name() string {
	switch {
	case s.IsDefinition():
		return s.word(1)
	case s.word(1) == "=", s.word(1) == ":" && !s.Opens() && !s.IsClause() && s.Keyword() != "try":
		return s.word(0)
	}
	return ""
}

// QualifiedName joins the names of the definitions down to this one, as in Cart.total.
func (s *Statement) QualifiedName() string {
	if owner := s.Owner(); owner.Parent != nil {
		return owner.QualifiedName() + "." + s.Name()
	}
	return s.Name()
}

// Owner returns the def or class that holds the statement, or else the file's root.
func (s *Statement) Owner() *Statement {
	owner := s.Parent
	for owner.Parent != nil && !owner.IsDefinition() {
		owner = owner.Parent
	}
	return owner
}

// Members returns the statements that s owns: those in its block, but not those in an inner def or class.
func (s *Statement) Members() []*Statement {
	var members []*Statement
	for _, child := range s.Body {
		members = append(members, child)
		if !child.IsDefinition() {
			members = append(members, child.Members()...)
		}
	}
	return members
}

// ImportItem is one name that an import statement brings in.
type ImportItem struct {
	From string // "" for a plain import
	Item string // as in "a.b" or "a as b"
}

// Name returns the name by which code uses the import.
func (i ImportItem) Name() string {
	words := strings.Fields(i.Item)
	name, _, _ := strings.Cut(words[len(words)-1], ".")
	return name
}

// Imports returns what an import statement brings in, and nothing for any other statement.
func (s *Statement) Imports() []ImportItem {
	if !s.IsImport() {
		return nil
	}
	at := slices.Index(s.Tokens, "import")
	from := strings.Join(s.Tokens[min(1, at):at], "")
	tidy := strings.NewReplacer(" . ", ".", "(", "", ")", "")
	var imports []ImportItem
	for item := range strings.SplitSeq(tidy.Replace(strings.Join(s.Tokens[at+1:], " ")), ",") {
		if item = strings.TrimSpace(item); item != "" {
			imports = append(imports, ImportItem{From: from, Item: item})
		}
	}
	return imports
}

// Gives reports whether the statement defines, assigns or imports a name.
func (s *Statement) Gives(name string) bool {
	return s.Name() == name || slices.ContainsFunc(s.Imports(), func(i ImportItem) bool { return i.Name() == name })
}

// Usage is the names that some code mentions.
type Usage struct {
	Free       map[string]bool // read, and not bound in that code
	Attributes map[string]bool // after a dot
}

// Usage looks through the statement and all inside it. It goes by tokens, so it is a good guess.
func (s *Statement) Usage() Usage {
	usage := Usage{Free: map[string]bool{}, Attributes: map[string]bool{}}
	var bound []string
	for _, statement := range s.Whole() {
		bound = append(bound, statement.bindings()...)
		usage.add(statement.Tokens)
	}
	for _, name := range bound {
		delete(usage.Free, name)
	}
	return usage
}

func (u Usage) add(tokens []string) {
	for i, token := range tokens {
		switch {
		case IsString(token) && strings.ContainsAny(token[:strings.IndexAny(token, `"'`)], "fF"):
			for _, field := range strings.Split(token, "{")[1:] {
				expression, _, _ := strings.Cut(field, "}")
				row, _ := cutRow(expression)
				u.add(row.Tokens)
			}
		case i > 0 && tokens[i-1] == ".":
			u.Attributes[token] = true
		default:
			u.Free[token] = true
		}
	}
}

// bindings returns the names that the statement itself binds, parameters and loop variables too.
func (s *Statement) bindings() []string {
	names := []string{s.Name()}
	for _, imported := range s.Imports() {
		names = append(names, imported.Name())
	}
	depth, inTargets := 0, false
	for i, token := range s.Tokens {
		depth += Nesting(token)
		inTargets = token == "for" || inTargets && token != "in"
		if i == 0 {
			continue
		}
		before := s.Tokens[i-1]
		parameter := s.IsFunction() && depth == 1 && slices.Contains([]string{"(", ",", "*", "**"}, before)
		switch {
		case inTargets, parameter, before == "as":
			names = append(names, token)
		case token == "=" && depth == 0 && !slices.ContainsFunc(s.Tokens[:i], isAccess):
			names = append(names, s.Tokens[:i]...)
		}
	}
	return names
}

// isAccess reports whether a token before an equals sign shows that the names there are not all targets.
func isAccess(token string) bool { return token == "." || token == "[" || token == ":" || token == "=" }
