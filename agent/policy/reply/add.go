package reply

import (
	"slices"
	"strings"

	"patchpilot/tools/python"
)

// addition is an import, a helper or a constant of a reply that the project does not have.
type addition struct {
	written *python.Statement
	code    *python.Outline // the snippet that holds it
	class   site            // the class in which the reply put it, if any
}

// addWhatIsUsed adds to files what their code needs, and so leaves out echoed tests and examples.
func (m *merge) addWhatIsUsed(files []*python.Outline) error {
	for i := range files {
		// One addition may call for another, so start again after each that is taken.
		left := slices.Clone(m.additions)
		for n := 0; n < len(left); n++ {
			a := left[n]
			line, code := m.place(a, files[i], files)
			if code == "" {
				continue
			}
			if isStub(a.written) || abridged(a.code, []*python.Statement{a.written}, files[i]) {
				return ErrPlaceholder
			}
			files[i], left, n = inserted(files[i], line, code), slices.Delete(left, n, n+1), -1
		}
	}
	return nil
}

func inserted(file *python.Outline, line int, code string) *python.Outline {
	before := file.Text(1, line-1)
	if before != "" && !strings.HasSuffix(before, "\n") {
		before += "\n"
	}
	return python.ParseOutline(file.Path, before+code+file.Text(line, len(file.Lines)))
}

// place returns an addition's text and the line before which it goes, or "" if the file has no use for it.
func (m *merge) place(a addition, file *python.Outline, files []*python.Outline) (int, string) {
	name := a.written.Name()
	switch {
	case a.written.IsImport():
		return m.placeImport(a.written, file)
	case a.class.file != nil || a.written.TakesSelf():
		return m.placeMember(a, file, files)
	case gives(file.Root, name):
		return 0, ""
	}
	code := render(a.written, "", file.Step())
	if user := firstUser(file, name); user != nil {
		if !a.written.IsDefinition() && !usesLaterNames(a.written, file) {
			return afterImports(file, code)
		}
		return startWithComments(user), code + "\n\n"
	}
	// What only the tests or another file ask for goes where the reply said, or else to the first file.
	home := file.Path == a.code.Path || a.code.Path == "" && file == files[0]
	if home && (slices.Contains(m.Missing, name) || importedByAny(files, name)) {
		return len(file.Lines) + 1, "\n\n" + code
	}
	return 0, ""
}

func (m *merge) placeImport(written *python.Statement, file *python.Outline) (int, string) {
	var have []python.ImportItem
	for _, statement := range file.Root.Members() {
		have = append(have, statement.Imports()...)
	}
	var items []string
	prefix := "import "
	for _, imported := range written.Imports() {
		submodule := strings.HasPrefix(imported.Item, imported.Name()+".") && !slices.Contains(have, imported)
		if (submodule || !gives(file.Root, imported.Name())) && firstUser(file, imported.Name()) != nil {
			items = append(items, imported.Item)
		}
		if imported.From != "" {
			prefix = "from " + imported.From + " import "
		}
	}
	if items == nil {
		return 0, ""
	}
	code := prefix + strings.Join(items, ", ") + "\n"
	if last := lastImport(file); last != nil {
		return last.Last() + 1, code
	}
	return afterImports(file, code)
}

// placeMember puts a method or an attribute into its class, or into the class that uses it.
func (m *merge) placeMember(a addition, file *python.Outline, files []*python.Outline) (int, string) {
	name := a.written.Name()
	uses := func(s *python.Statement) bool { return s.Usage().Attributes[name] }
	asked := slices.Contains(m.Missing, name) || strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
	for class := range file.Root.Below() {
		if !class.IsClass() || len(class.Body) == 0 {
			continue
		}
		fits := (asked || uses(class)) && m.holdsSuspect(file, class)
		if a.class.file != nil {
			used := asked || a.class.isSuspect(m.Task) || slices.ContainsFunc(files, func(f *python.Outline) bool { return uses(f.Root) })
			fits = used && a.class.file.Path == file.Path && a.class.QualifiedName() == class.QualifiedName()
		}
		if !fits {
			continue
		}
		if gives(class, name) {
			break
		}
		code := render(a.written, class.Body[0].Indent(), file.Step())
		firstMethod := slices.IndexFunc(class.Body, (*python.Statement).IsDefinition)
		switch {
		case a.written.IsDefinition():
			return class.Last() + 1, "\n" + code
		case firstMethod == 0:
			return startWithComments(class.Body[0]), code + "\n"
		case firstMethod > 0:
			return class.Body[firstMethod-1].Last() + 1, code
		}
		return class.Last() + 1, code
	}
	return 0, ""
}

// holdsSuspect reports whether a class, as the file first had it, held code that was shown or replaced.
func (m *merge) holdsSuspect(file *python.Outline, class *python.Statement) bool {
	targets := slices.Clone(m.Suspects)
	for _, r := range m.replacements {
		targets = append(targets, r.Target)
	}
	return slices.ContainsFunc(targets, func(t Target) bool {
		if t.Path != file.Path {
			return false
		}
		at := m.Open(t.Path).At(t.First)
		return at != nil && strings.HasPrefix(at.QualifiedName()+".", class.QualifiedName()+".")
	})
}

func gives(owner *python.Statement, name string) bool {
	return slices.ContainsFunc(owner.Members(), func(s *python.Statement) bool { return s.Gives(name) })
}

func importedByAny(files []*python.Outline, name string) bool {
	return slices.ContainsFunc(files, func(file *python.Outline) bool {
		return slices.ContainsFunc(file.Root.Members(), func(s *python.Statement) bool { return s.IsImport() && s.Gives(name) })
	})
}

// firstUser returns the first top-level statement that reads a global name, or nil.
func firstUser(file *python.Outline, name string) *python.Statement {
	var reads func(s *python.Statement) bool
	reads = func(s *python.Statement) bool {
		// Each method has its own locals.
		return s.Usage().Free[name] || s.IsClass() && slices.ContainsFunc(s.Body, reads)
	}
	var opener *python.Statement
	for _, statement := range file.Root.Body {
		if opener == nil || !statement.IsClause() {
			opener = statement
		}
		if !statement.IsImport() && reads(statement) {
			return opener
		}
	}
	return nil
}

// usesLaterNames reports whether a statement needs something that the file gives after its imports.
func usesLaterNames(written *python.Statement, file *python.Outline) bool {
	free := written.Usage().Free
	return slices.ContainsFunc(file.Root.Members(), func(s *python.Statement) bool { return free[s.Name()] })
}

// lastImport returns the last of the imports with which a file begins, or nil.
func lastImport(file *python.Outline) (last *python.Statement) {
	for _, statement := range file.Root.Body {
		if statement.IsDefinition() || last != nil && !statement.IsImport() {
			break
		}
		if statement.IsImport() {
			last = statement
		}
	}
	return last
}

// afterImports places code at the head of a file, as a paragraph of its own.
func afterImports(file *python.Outline, code string) (int, string) {
	if last := lastImport(file); last != nil {
		return last.Last() + 1, "\n" + code
	}
	if file.Root.Doc != nil {
		return file.Root.Doc.Last() + 1, "\n" + code
	}
	return startWithComments(file.Root.Body[0]), code + "\n\n"
}

// startWithComments returns the line on which a statement starts, with the comments just above it
// but never a shebang or a coding line.
func startWithComments(s *python.Statement) int {
	line := s.First()
	for _, row := range slices.Backward(s.Whole()[0].Lead) {
		if row.Remark() == "" || row.Line <= 2 && (strings.HasPrefix(row.Remark(), "#!") || strings.Contains(row.Remark(), "coding")) {
			break
		}
		line = row.Line
	}
	return line
}
