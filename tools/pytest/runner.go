package pytest

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"patchpilot/tools/sandbox"
	"patchpilot/tools/workspace"
)

//go:embed all:probe
var probe embed.FS

// Options are the user's wishes for every run.
type Options struct {
	Args        []string      // pytest's arguments
	PythonPath  []string      // extra import roots, relative to the project
	TestTimeout time.Duration // the longest that one test may take; DefaultTestTimeout if 0
}

// Runner runs a workspace's tests. It is safe for concurrent use; cold runs take turns.
type Runner struct {
	Workspace *workspace.Workspace

	python  Interpreter
	sandbox *sandbox.Sandbox
	options Options
	probe   string // the import root of the probe's files
	layout  layout

	cold    sync.Mutex
	started bool // a full run has shown that the environment works
	history history
	needs   map[string]string // by test id, the withheld variable that a library needs for it
}

// NewRunner unpacks the probe and works out the project's layout.
func NewRunner(python Interpreter, w *workspace.Workspace, s *sandbox.Sandbox, options Options) (*Runner, error) {
	dir, err := os.MkdirTemp(w.Private(), "probe")
	if err == nil {
		files, _ := fs.Sub(probe, "probe") // fails only for a malformed name
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		return nil, fmt.Errorf("unpacking the pytest probe: %w", err)
	}
	return &Runner{
		Workspace: w, python: python, sandbox: s, options: options, probe: dir,
		layout: survey(w), history: newHistory(options.TestTimeout),
	}, nil
}

// Launch is one start of the project's interpreter.
type Launch struct {
	Tree   *workspace.Tree
	Python []string // the interpreter's arguments
	Env    []string
	// HashSeed decides the order of sets, unless the user has chosen one. It is fixed so that runs repeat.
	HashSeed int
}

// Command prepares the interpreter to run in the sandbox, importing the project from the tree.
func (r *Runner) Command(ctx context.Context, launch Launch) (*exec.Cmd, error) {
	for _, folder := range []string{launch.Tree.Top, launch.Tree.Scratch} {
		if _, err := os.Readlink(folder); err == nil { // the sandbox would open wherever it leads
			return nil, fmt.Errorf("the tests have replaced their folder %s with a symlink", folder)
		}
	}
	if err := fenceConfig(launch.Tree); err != nil {
		return nil, err
	}
	return r.sandbox.Command(ctx, sandbox.Spec{
		Argv:     append([]string{r.python.Path}, launch.Python...),
		Dir:      launch.Tree.Root,
		Writable: []string{launch.Tree.Top, launch.Tree.Scratch},
		Scratch:  launch.Tree.Scratch,
		Env:      append(r.environment(launch.Tree, launch.HashSeed), launch.Env...),
		Project:  r.Workspace.Project(),
	})
}

func (r *Runner) environment(tree *workspace.Tree, hashSeed int) []string {
	importPath := slices.Concat([]string{r.probe}, r.options.PythonPath, filepath.SplitList(os.Getenv("PYTHONPATH")))
	env := []string{
		"PYTHONPATH=" + r.pathList(tree, importPath),
		"PATH=" + filepath.Dir(r.python.Path) + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"PATCHPILOT_PROJECT=" + r.Workspace.Project(),
		"PATCHPILOT_COPY=" + tree.Root,
		"PATCHPILOT_PACKAGE_ROOTS=" + r.pathList(tree, r.layout.packageRoots),
		"PATCHPILOT_OUTER_CONFTESTS=" + r.pathList(tree, r.layout.outerConftests),
	}
	if r.layout.linksData {
		env = append(env, "PATCHPILOT_BULKY=1")
	}
	if os.Getenv("PYTHONHASHSEED") == "" {
		env = append(env, fmt.Sprint("PYTHONHASHSEED=", hashSeed))
	}
	return env
}

// pathList makes relative paths absolute, since tests change folder. The probe moves absolute ones.
func (r *Runner) pathList(tree *workspace.Tree, paths []string) string {
	absolute := make([]string, len(paths))
	for i, entry := range paths {
		if !filepath.IsAbs(entry) && !filepath.IsLocal(filepath.Clean(entry)) {
			entry = filepath.Join(r.Workspace.Project(), entry)
		}
		absolute[i] = resolve(tree.Root, entry)
	}
	return strings.Join(absolute, string(filepath.ListSeparator))
}
