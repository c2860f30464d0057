package prompt

import (
	"slices"

	"patchpilot/model"
	"patchpilot/tools/python"
)

// related returns what the suspects lean on: imports, constants, their class's set-up, and what they call.
func (s *Builder) related(suspects []excerpt) []excerpt {
	var found []excerpt
	room := s.share(relatedShare)
	for _, suspect := range suspects {
		for _, needed := range s.neededBy(suspect) {
			needed = briefly(needed)
			if cost := model.Tokens(listing([]excerpt{needed})); cost <= room && !slices.ContainsFunc(slices.Concat(suspects, found), needed.overlaps) {
				found, room = append(found, needed), room-cost
			}
		}
	}
	return found
}

// briefly stands a long class in by its set-up, and a long function by its signature.
func briefly(e excerpt) excerpt {
	const longestShown = 150
	if head := e.statements[0]; head.IsClass() && e.size() > longestShown {
		if at := slices.IndexFunc(head.Body, func(m *python.Statement) bool { return m.Name() == "__init__" }); at >= 0 {
			e.statements = head.Body[at : at+1]
		}
	}
	e.headOnly = e.size() > longestShown && e.statements[0].IsDefinition()
	return e
}

func (s *Builder) neededBy(suspect excerpt) []excerpt {
	usage := (&python.Statement{Body: suspect.statements}).Usage()
	var needed []excerpt
	add := func(file *python.Outline, owner *python.Statement, wanted func(*python.Statement) bool) {
		for _, member := range owner.Members() {
			if wanted(member) {
				needed = append(needed, excerpt{file: file, statements: []*python.Statement{member}})
			}
		}
	}
	for class := suspect.statements[0].Owner(); class.Parent != nil; class = class.Owner() {
		if class.IsClass() {
			add(suspect.file, class, func(m *python.Statement) bool { return usage.Attributes[m.Name()] || m.Name() == "__init__" })
		}
	}
	add(suspect.file, suspect.file.Root, func(m *python.Statement) bool {
		return usage.Free[m.Name()] || slices.ContainsFunc(m.Imports(), func(i python.ImportItem) bool { return usage.Free[i.Name()] })
	})
	for _, file := range s.otherFilesRun(suspect.file) {
		add(file, file.Root, func(m *python.Statement) bool { return m.IsDefinition() && usage.Free[m.Name()] })
	}
	return needed
}

// otherFilesRun returns the first few other files that the failing tests reach.
func (s *Builder) otherFilesRun(except *python.Outline) []*python.Outline {
	const most = 6
	var files []*python.Outline
	for _, place := range s.places() {
		if len(files) == most {
			break
		}
		if file := s.editable(place.Path); file != nil && file != except && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}
