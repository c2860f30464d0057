package workspace

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
)

const (
	// The rest of a repository is copied while that is cheap, since walks and writes do not follow links.
	neighbourEntries = 500
	repositoryBudget = 2000
	// Outside a repository, a folder with more entries than this is no part of the project's world.
	crowded = 200
)

var neighbourLimits = limits{
	entries: neighbourEntries, seen: neighbourEntries, dataEntries: neighbourEntries,
	codeBytes: defaultLimits.codeBytes, databaseBytes: 64 << 20, dataBytes: 16 << 20, dataFile: 4 << 20,
}

// surroundings is what tests find around the project's own files, and no patch can change: the
// folders above it, and git's.
type surroundings struct {
	top     string // the highest folder that a tree mirrors
	project string // relative to top
	above   *node  // top, without the project
	git     map[string]*node
}

func surround(ctx context.Context, project string, original *node, store *store) (*surroundings, error) {
	top, repository := extent(project)
	inside, _ := relativeTo(top, project)
	s := &surroundings{top: top, project: inside, above: newFolder(), git: map[string]*node{}}
	scan := &scanner{project: top, limits: neighbourLimits}
	budget := repositoryBudget
	for child := project; child != top; child = filepath.Dir(child) { // the nearest first
		dir := filepath.Dir(child)
		name, _ := relativeTo(top, dir)
		if _, shared := relativeTo(repository, dir); !shared || isPersonal(dir) {
			budget = 0
		}
		level := newFolder()
		entries, _ := os.ReadDir(dir) // what cannot be listed stays out
		for _, e := range entries {
			if e.Name() != filepath.Base(child) {
				level.children[e.Name()] = scan.neighbour(ctx, path.Join(name, e.Name()), e, &budget)
			}
		}
		if child != project {
			level.children[filepath.Base(child)] = s.above
		}
		s.above = level
	}
	if err := scan.read(ctx, s.above, store); err != nil {
		return nil, err
	}
	return s, s.addRepositories(ctx, original, store)
}

// neighbour returns a copy of something above the project if it is small, and otherwise a link.
func (s *scanner) neighbour(ctx context.Context, name string, e os.DirEntry, budget *int) *node {
	n, link := nodeFor(e), &node{kind: bulky, link: s.abs(name)}
	if n.kind == leftOut {
		return n
	}
	if *budget <= 0 {
		return link
	}
	s.seenSoFar, s.keptSoFar = 0, 0
	var err error
	if n.kind == folder {
		_, _, err = s.scan(ctx, name, n)
	}
	if *budget -= 1 + s.seenSoFar; err != nil {
		return link
	}
	return n
}

// extent returns the highest folder that tests may reach by going up from the project, and the root
// of the outermost repository on the way, if there is one.
func extent(project string) (top, repository string) {
	top, open := project, true
	for dir := project; dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, gitFolder)); err == nil && (open || repository == "") {
			top, repository = dir, dir
		}
		if open = open && !isPersonal(dir); open && dir != top {
			if entries, _ := os.ReadDir(dir); len(entries) <= crowded && filepath.Dir(top) == dir {
				top = dir
			}
		}
	}
	return top, repository
}

// isPersonal reports whether a folder is, or holds, the user's home or the temporary folder.
func isPersonal(dir string) bool {
	home, _ := os.UserHomeDir()
	return slices.ContainsFunc([]string{home, os.TempDir(), "/tmp"}, func(place string) bool {
		place, err := filepath.EvalSymlinks(place)
		_, inside := relativeTo(dir, place)
		return err == nil && inside
	})
}

// around returns all that a tree holds for a revision of the project.
func (s *surroundings) around(project *node) *node {
	top := project
	if s.project != "." {
		top = s.above.with(s.project, project)
	}
	for name, repository := range s.git {
		top = top.with(name, repository)
	}
	return top
}
