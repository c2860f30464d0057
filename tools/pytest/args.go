package pytest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchpilot/tools/workspace"
)

// Args returns the arguments for pytest in a tree: the user's, with paths into the project moved
// there, and those that make test ids relative to the project and the same in every tree.
func (r *Runner) Args(tree *workspace.Tree) []string {
	args := []string{"-p", "patchpilot_probe.settings"}
	if r.layout.outerConfig != "" && !slices.ContainsFunc(r.options.Args, namesConfig) {
		// From a subfolder, pytest ignores testpaths.
		args = append(args, "-c", r.layout.outerConfig, "-o", "testpaths=", "--confcutdir="+tree.Root)
	}
	for _, arg := range r.options.Args {
		if arg != "--" {
			args = append(args, r.moved(tree, arg))
		}
	}
	return append(args, "--rootdir="+tree.Root)
}

func namesConfig(arg string) bool {
	return strings.HasPrefix(arg, "-c") || strings.HasPrefix(arg, "--config-file")
}

// moved rewrites an argument that is a path, or an option=path, for a run in the tree.
func (r *Runner) moved(tree *workspace.Tree, arg string) string {
	option, value := "", arg
	if at := strings.IndexByte(arg, '='); at >= 0 && !filepath.IsAbs(arg) {
		option, value = arg[:at+1], arg[at+1:]
	}
	file, _, _ := strings.Cut(value, "::")
	if !filepath.IsAbs(file) && !strings.HasPrefix(file, "../") {
		return arg
	}
	target := resolve(r.Workspace.Project(), file)
	if inside, ok := within(r.Workspace.Project(), target); ok {
		target = filepath.Join(tree.Root, inside)
	}
	return option + target + value[len(file):]
}

// within returns a path relative to root, if it lies there under any of root's names.
func within(root, path string) (string, bool) {
	rootInfo, err := os.Stat(root)
	if err != nil {
		return "", false
	}
	for _, dir := range ancestors(path) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(rootInfo, info) {
			inside, err := filepath.Rel(dir, path)
			return inside, err == nil
		}
	}
	return "", false
}

// FunctionOf returns a test's id without its parameters.
func FunctionOf(id string) string {
	file, name, found := strings.Cut(id, "::")
	if !found {
		return id
	}
	name, _, _ = strings.Cut(name, "[")
	return file + "::" + name
}

// FileOf returns the file of a test id.
func FileOf(id string) string {
	file, _, _ := strings.Cut(id, "::")
	return file
}
