package reply

import (
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/python"
)

// The likenesses below which code is not taken for a correction.
const (
	recognisable = 0.5 // of code that the model has not seen
	faint        = 0.2 // of the lines that it was asked for; less is an example or a test
)

var exampleHeading = regexp.MustCompile(`(?i)^#+ *(example|usage|test|sample)`)

// merge gathers what a reply does to the project.
type merge struct {
	Task
	replacements []replacement
	additions    []addition
	matched      bool // some of the reply stood for code of the project
	sawStub      bool
}

// replacement is new text for some lines of a file.
type replacement struct {
	Target
	text string
}

// read takes in one snippet, whose Path is the file that the reply named for it.
func (m *merge) read(code *python.Outline) error {
	statements := code.Root.Body
	if m.Part {
		var err error
		if statements, err = m.readPart(code); err != nil {
			return err
		}
	}
	inExamples := false
	for _, written := range statements {
		inExamples = inExamples || slices.ContainsFunc(written.Lead, func(row python.Row) bool { return exampleHeading.MatchString(row.Remark()) })
		old, found := m.counterpart(written, code.Path)
		switch {
		case inExamples && !written.IsDefinition() && !old.isSuspect(m.Task):
		case found:
			if err := m.replace(code, written, old); err != nil {
				return err
			}
		case written.Name() != "" || written.IsImport():
			m.additions = append(m.additions, addition{written: written, code: code})
		}
	}
	return nil
}

func (s site) isSuspect(t Task) bool { return s.file != nil && s.within(t.Suspects) }

func (m *merge) replace(code *python.Outline, written *python.Statement, old site) error {
	m.matched = true
	if written.IsClass() {
		return m.replaceMembers(code, written, old)
	}
	if isStub(written) && !isStub(old.Statement) {
		m.sawStub = true
		return nil
	}
	// A model that was not shown a helper often makes one up, only to have its example run.
	if !m.shows(old) && likeness(written.Whole(), old.Whole()) < recognisable {
		return nil
	}
	if abridged(code, []*python.Statement{written}, old.file) {
		return ErrPlaceholder
	}
	m.record(old.file, keptDecorators(old.Statement, written, old.Whole()), written.Whole())
	return nil
}

// keptDecorators leaves a definition's decorators out of what is replaced if the model wrote none.
func keptDecorators(old, written *python.Statement, statements []*python.Statement) []*python.Statement {
	if len(written.Decorators) == 0 {
		return statements[len(old.Decorators):]
	}
	return statements
}

// replaceMembers changes only the members that the reply has, since models leave out the rest.
func (m *merge) replaceMembers(code *python.Outline, written *python.Statement, class site) error {
	forgotBases := slices.Contains(class.Tokens, "(") && !slices.Contains(written.Tokens, "(")
	if written.Opens() && len(class.Body) > 0 && !forgotBases {
		m.record(class.file, keptDecorators(class.Statement, written, header(class.Statement)), header(written))
	}
	for _, member := range written.Body {
		if member.Name() == "" {
			continue
		}
		var namesakes []site
		for _, old := range class.Members() {
			if sameName(member, old) {
				namesakes = append(namesakes, site{class.file, old})
			}
		}
		if old, found := m.likeliest(member, namesakes, ""); !found {
			m.additions = append(m.additions, addition{written: member, code: code, class: class})
		} else if err := m.replace(code, member, old); err != nil {
			return err
		}
	}
	return nil
}

// header returns a definition's decorators and its first statement, cut off from its block.
func header(definition *python.Statement) []*python.Statement {
	bare := *definition
	bare.Doc, bare.Body = nil, nil
	return bare.Whole()
}

// readPart takes the statements that stand for a part of a long function, and returns the others.
func (m *merge) readPart(code *python.Outline) (others []*python.Statement, err error) {
	target := m.Suspects[0]
	file := m.Open(target.Path)
	var old, written []*python.Statement
	for statement := range file.Root.Below() {
		if statement.First() >= target.First && statement.Last() <= target.Last && (old == nil || statement.Parent == old[0].Parent) {
			old = append(old, statement)
		}
	}
	if old == nil {
		return code.Root.Body, nil
	}
	function := old[0].Owner()
	for _, statement := range unwrapped(code.Root.Body, function) {
		inPart := slices.ContainsFunc(old, func(o *python.Statement) bool {
			return o.Keyword() == statement.Keyword() && o.Name() == statement.Name()
		})
		switch {
		case sameName(statement, function) && likeness(whole(statement.Body), whole(old)) > likeness(statement.Whole(), function.Whole()):
			written = append(written, statement.Body...) // the part, under the function's signature
		case !inPart && (statement.IsDefinition() || statement.IsImport()):
			others = append(others, statement)
		default:
			written = append(written, statement)
		}
	}
	if likeness(whole(written), whole(old)) < faint {
		return others, nil
	}
	if abridged(code, written, file) {
		return nil, ErrPlaceholder
	}
	m.matched = true
	m.record(file, whole(old), whole(written))
	return others, nil
}

// unwrapped takes a method out of the class that a reply put around it.
func unwrapped(statements []*python.Statement, function *python.Statement) []*python.Statement {
	if len(statements) == 1 && function.Parent != nil && sameName(statements[0], function.Owner()) {
		return statements[0].Body
	}
	return statements
}

func whole(statements []*python.Statement) []*python.Statement {
	var all []*python.Statement
	for _, statement := range statements {
		all = append(all, statement.Whole()...)
	}
	return all
}

// record notes the replacement of some statements. The last version that differs wins, since a
// model may quote the faulty code before its correction or after it.
func (m *merge) record(file *python.Outline, old, written []*python.Statement) {
	next := replacement{Target{file.Path, old[0].Line(), old[len(old)-1].Last()}, reprint(old, written, file.Step())}
	if strings.TrimSuffix(next.text, "\n") == strings.TrimSuffix(file.Text(next.First, next.Last), "\n") {
		return
	}
	m.replacements = append(slices.DeleteFunc(m.replacements, func(r replacement) bool {
		return r.Path == next.Path && r.First <= next.Last && next.First <= r.Last
	}), next)
}

// results returns the files that the reply may have changed, as it leaves them.
func (m *merge) results() ([]*python.Outline, error) {
	var paths []string
	for _, r := range m.replacements {
		paths = append(paths, r.Path)
	}
	for _, a := range m.additions {
		if a.class.file != nil {
			paths = append(paths, a.class.file.Path)
		}
		paths = append(paths, a.code.Path)
	}
	slices.SortFunc(m.replacements, func(a, b replacement) int { return b.First - a.First })
	files := m.files(paths...)
	for i, file := range files {
		lines := slices.Clone(file.Lines)
		for _, r := range m.replacements {
			if r.Path == file.Path {
				lines = slices.Replace(lines, r.First-1, r.Last, r.text)
			}
		}
		files[i] = python.ParseOutline(file.Path, strings.Join(lines, ""))
	}
	return files, m.addWhatIsUsed(files)
}
