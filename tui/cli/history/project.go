package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"patchpilot/agent/event"
)

// A folder that holds one of these is a project of its own, whatever lies above it.
var projectMarks = []string{".git", ".hg", ".jj", "pyproject.toml", "setup.py"}

// Holds reports whether the folder here is part of a project, and of no other one inside that.
func Holds(project, here string) bool {
	for dir := here; dir != project; dir = filepath.Dir(dir) {
		marked := slices.ContainsFunc(projectMarks, func(mark string) bool {
			_, err := os.Lstat(filepath.Join(dir, mark))
			return err == nil
		})
		if marked || dir == filepath.Dir(dir) {
			return false
		}
	}
	return project != ""
}

// OfProject returns the runs of the innermost project that holds the folder here, newest first.
func (s Store) OfProject(here string) ([]string, error) {
	var project string
	var paths []string
	for _, path := range s.List() {
		started, err := event.ReadStart(path)
		switch {
		case err != nil || !Holds(started.Project, here):
		case len(started.Project) > len(project):
			project, paths = started.Project, []string{path}
		case started.Project == project:
			paths = append(paths, path)
		}
	}
	if paths == nil {
		return nil, fmt.Errorf("there are no past runs of %s; go to the run's project, or name the run: patchpilot runs lists them", here)
	}
	return paths, nil
}

// Newest returns the first of the runs that OfProject gave.
func Newest(paths []string) string { return paths[0] }

// LastWritten returns the run whose patch was written last and not undone, or else the newest.
// That need not be the last to have started: any run can be applied later.
func LastWritten(paths []string) string {
	last, when := Newest(paths), time.Time{}
	for _, path := range paths {
		trace, err := event.ReadTrace(path)
		if err != nil {
			continue
		}
		for _, e := range slices.Backward(trace.Events) {
			if written, ok := e.Body.(event.Written); ok {
				if !written.Undone && e.Time.After(when) {
					last, when = path, e.Time
				}
				break
			}
		}
	}
	return last
}
