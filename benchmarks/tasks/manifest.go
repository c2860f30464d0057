package tasks

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const manifestName = "task.json"

// manifest is a task.json file.
type manifest struct {
	ID          string   `json:"task_id,omitempty"`
	Title       string   `json:"title,omitempty"`
	Goal        string   `json:"goal,omitempty"`
	Repository  string   `json:"repository_root,omitempty"`
	Category    string   `json:"defect_category,omitempty"`
	Difficulty  string   `json:"difficulty,omitempty"`
	Allowed     []string `json:"allowed_paths,omitempty"`
	Forbidden   []string `json:"forbidden_paths,omitempty"`
	Command     []string `json:"test_command,omitempty"`
	Failures    int      `json:"expected_initial_failures,omitempty"`
	Hidden      string   `json:"hidden_test_root,omitempty"`
	HiddenTests int      `json:"expected_hidden_tests,omitempty"`
	Fixed       string   `json:"fixed_root,omitempty"`
	PythonPath  []string `json:"python_path,omitempty"`
}

// folderFinder opens a folder that a manifest names.
type folderFinder func(name string) (fs.FS, error)

// readTask never fails: a task that cannot be read comes back Broken.
func readTask(files fs.FS, name string, find folderFinder) Task {
	var m manifest
	if err := readStrictJSON(files, name, &m); err != nil {
		return Task{ID: m.ID, Broken: err}
	}
	task, err := m.task(find)
	task.Broken = err
	return task
}

func (m manifest) task(find folderFinder) (task Task, err error) {
	task = Task{ID: strings.TrimSpace(m.ID), Title: m.Title, Goal: m.Goal, Difficulty: m.Difficulty}
	if task.ID == "" {
		return task, errors.New("task_id is missing")
	}
	if task.Args, err = pytestArgs(m.Command); err != nil {
		return task, err
	}
	if task.Allow, err = localPaths("allowed_paths", m.Allowed...); err != nil {
		return task, err
	}
	if task.Protect, err = localPaths("forbidden_paths", m.Forbidden...); err != nil {
		return task, err
	}
	if task.PythonPath, err = localPaths("python_path", m.PythonPath...); err != nil {
		return task, err
	}
	if task.repository, err = find.field("repository_root", m.Repository); err != nil {
		return task, err
	}
	if m.Fixed != "" {
		if task.Fixed, err = find.apart(m.Repository, "fixed_root", m.Fixed); err != nil {
			return task, err
		}
	}
	if m.Hidden == "" && m.HiddenTests == 0 {
		return task, nil
	}
	task.HiddenTests = max(1, m.HiddenTests)
	task.hidden, err = find.apart(m.Repository, "hidden_test_root", m.Hidden)
	return task, err
}

// apart opens a folder that gives the answer away.
func (find folderFinder) apart(repository, key, value string) (fs.FS, error) {
	folder, err := find.field(key, value)
	if err == nil && within(slashed(repository), slashed(value)) {
		return nil, fmt.Errorf("%s is inside repository_root, where the agent could read it; move it out", key)
	}
	return folder, err
}

func (find folderFinder) field(key, value string) (fs.FS, error) {
	names, err := localPaths(key, value)
	if err != nil {
		return nil, err
	}
	folder, err := find(names[0])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	return folder, nil
}

// pytestArgs drops the interpreter from a command: which one runs is for the user to say.
func pytestArgs(command []string) ([]string, error) {
	if len(command) == 0 {
		return nil, nil
	}
	at := slices.IndexFunc(command, func(word string) bool { return path.Base(word) == "pytest" })
	if at < 0 {
		return nil, fmt.Errorf(`test_command %q does not run pytest; write it as ["python", "-m", "pytest", ...]`, command)
	}
	return command[at+1:], nil
}

func localPaths(key string, values ...string) ([]string, error) {
	var names []string
	for _, value := range values {
		switch name := slashed(value); {
		case strings.TrimSpace(value) == "":
			return nil, fmt.Errorf("%s is missing or empty", key)
		case !fs.ValidPath(name):
			return nil, fmt.Errorf("%s: %q leads outside the suite; use a relative path that stays inside it", key, value)
		default:
			names = append(names, name)
		}
	}
	return names, nil
}

func slashed(name string) string {
	return path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
}

// within reports whether a clean, slash-separated name is folder or lies below it.
func within(folder, name string) bool {
	return folder == "." || strings.HasPrefix(name+"/", strings.TrimSuffix(folder, "/")+"/")
}
