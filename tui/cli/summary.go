package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"patchpilot/agent/event"
	"patchpilot/tui/plain"
)

// checkSummary refuses before a run what could not be written after it.
func (f sessionFlags) checkSummary() error {
	if f.Summary == "-" && f.JSON {
		return errors.New("--summary - and --json both need standard output; give --summary a file")
	}
	if f.Summary == "" || f.Summary == "-" {
		return nil
	}
	if info, err := os.Stat(f.Summary); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("--summary: %s is not a regular file; name one, or - for standard output", f.Summary)
	}
	file, err := pendingSummary(f.Summary)
	if err != nil {
		return err
	}
	return file.Cleanup()
}

func pendingSummary(path string) (*renameio.PendingFile, error) {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithExistingPermissions())
	if err != nil {
		return nil, fmt.Errorf("--summary: cannot write %s: %w", path, errors.Unwrap(err))
	}
	return file, nil
}

func (f sessionFlags) writeSummary(state *event.State) error {
	switch {
	case f.Summary == "" || state == nil:
		return nil
	case f.Summary == "-":
		return plain.NewReport(state).Write(os.Stdout)
	}
	file, err := pendingSummary(f.Summary)
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }() // nothing is left once it has been put in place
	if err := plain.NewReport(state).Write(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
