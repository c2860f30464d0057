package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tools/domain"
)

// These editors are known to take +LINE.
var takesLine = []string{"vi", "vim", "nvim", "nano", "emacs", "micro", "kak"}

// editedMsg is the outcome of a visit to the editor.
type editedMsg struct {
	texts map[string]string
	err   error
}

// openEditor lets the person change texts, by path, in their own editor, through throw-away files.
func openEditor(texts map[string]string, start domain.Place) (tea.Cmd, error) {
	folder, err := os.MkdirTemp("", "patchpilot-edit-")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	remove := func() { _, _ = root.Close(), os.RemoveAll(folder) }
	for path, text := range texts {
		if err := errors.Join(root.MkdirAll(filepath.Dir(path), 0o700), root.WriteFile(path, []byte(text), 0o600)); err != nil {
			remove()
			return nil, err
		}
	}
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	paths := slices.Sorted(maps.Keys(texts))
	return tea.ExecProcess(editorCommand(editor, folder, paths, start), func(exit error) tea.Msg {
		defer remove()
		if exit != nil {
			return editedMsg{err: fmt.Errorf("the editor %q failed (%w), so nothing has changed; $VISUAL or $EDITOR names another", editor, exit)}
		}
		edited := map[string]string{}
		for _, path := range paths {
			content, err := root.ReadFile(path)
			if err != nil {
				return editedMsg{err: err}
			}
			edited[path] = string(content)
		}
		return editedMsg{texts: edited}
	}), nil
}

// editorCommand opens the files at start. As with git, the editor is shell text and may have arguments.
func editorCommand(editor, folder string, paths []string, start domain.Place) *exec.Cmd {
	args := []string{"-c", editor + ` "$@"`, "sh"}
	if slices.Contains(takesLine, filepath.Base(strings.Fields(editor)[0])) {
		args = append(args, fmt.Sprintf("+%d", start.Line))
	}
	first := max(slices.Index(paths, start.Path), 0)
	for _, path := range slices.Concat(paths[first:], paths[:first]) {
		args = append(args, filepath.Join(folder, path))
	}
	command := exec.Command("sh", args...)
	command.Stdin, command.Stdout = os.Stdin, os.Stdout // the terminal itself, not the wrappers that Bubble Tea has
	return command
}
