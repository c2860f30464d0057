// Package git reads a project's history through the git program. It uses only commands that read
// objects and refs, so no hook, filter, pager or diff driver of the repository can run, and nothing
// in the repository changes. Start with Open.
package git

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"patchpilot/tools/domain"
)

// Repository is the checkout that holds a project. Paths are relative to the project, which may be a folder of it.
type Repository struct{ project string }

// IsCheckout reports, without starting git, whether a folder or one above it has a repository.
func IsCheckout(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil || folder != filepath.Dir(folder) && IsCheckout(filepath.Dir(folder))
}

// Open says in a line why a folder has no history, if it has none.
func Open(ctx context.Context, project string) (*Repository, error) {
	r := &Repository{project}
	_, err := r.run(ctx, nil, "rev-parse", "--verify", "HEAD")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not installed")
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, errors.New("the project is not in a git repository")
	case err != nil && strings.Contains(err.Error(), "single revision"):
		return nil, errors.New("the repository has no commit yet")
	}
	return r, err
}

func (r *Repository) run(ctx context.Context, input io.Reader, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	// A partial clone would fetch what it lacks, through programs that its settings name.
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "LC_ALL=C")
	cmd.Dir, cmd.Stdin = r.project, input
	output, err := cmd.Output()
	if failure, exited := errors.AsType[*exec.ExitError](err); exited {
		complaint, _, _ := strings.Cut(string(failure.Stderr), "\n")
		return nil, fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimPrefix(complaint, "fatal: "), failure.Error()))
	}
	return output, err
}

// Resolve returns the ID of the commit that a revision names.
func (r *Repository) Resolve(ctx context.Context, revision string) (string, error) {
	id, err := r.run(ctx, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("the repository has no commit %q", revision)
	}
	return string(bytes.TrimSpace(id)), nil
}

// Commit is a commit with the IDs of its parents.
type Commit struct {
	domain.Commit
	Parents []string
}

// Log lists, newest first, at most so many of the first-parent ancestors of a commit that change one
// of the paths, which may be globs. It stops at what the commit `until` holds, unless that is "".
func (r *Repository) Log(ctx context.Context, from, until string, paths []string, most int) ([]Commit, error) {
	input := from + "\n"
	if until != "" {
		input += "^" + until + "\n"
	}
	input += "--\n" + strings.Join(paths, "\n") + "\n"
	output, err := r.run(ctx, strings.NewReader(input), "rev-list", "--first-parent", "--max-count="+strconv.Itoa(most), "--format=%x00%H%x00%P%x00%an%x00%as%x00%s", "--stdin")
	var commits []Commit
	for line := range strings.Lines(string(output)) {
		if f := strings.SplitN(strings.TrimSuffix(line, "\n"), "\x00", 6); len(f) == 6 {
			commits = append(commits, Commit{domain.Commit{ID: f[1], Author: f[3], Date: f[4], Subject: f[5]}, strings.Fields(f[2])})
		}
	}
	return commits, err
}

// Index names the staged state in calls of Files.
const Index = "the index"

// Files returns the blob IDs, by path, of the regular files in a commit or in the Index.
func (r *Repository) Files(ctx context.Context, commit string) (map[string]string, error) {
	args, idField := []string{"ls-tree", "-r", "-z", commit}, 2
	if commit == Index {
		args, idField = []string{"ls-files", "--stage", "-z"}, 1
	}
	output, err := r.run(ctx, nil, args...)
	files := map[string]string{}
	for entry := range strings.SplitSeq(string(output), "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		// In a conflict the index has several versions of a file, of which the second is HEAD's.
		if f := strings.Fields(about); len(f) == 3 && strings.HasPrefix(f[0], "100") && f[2] != "1" && f[2] != "3" {
			files[path] = f[idField]
		}
	}
	return files, err
}

// Read returns the contents of blobs, by ID. One that a partial clone lacks is an error.
func (r *Repository) Read(ctx context.Context, ids []string) (map[string][]byte, error) {
	blobs := map[string][]byte{}
	if len(ids) == 0 {
		return blobs, nil
	}
	output, err := r.run(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		header, rest, _ := bytes.Cut(output, []byte("\n"))
		var size int
		if _, err := fmt.Sscanf(string(header), id+" blob %d", &size); err != nil || size >= len(rest) {
			return nil, fmt.Errorf("the repository lacks object %s", id)
		}
		blobs[id], output = rest[:size:size], rest[size+1:]
	}
	return blobs, nil
}

// Holds reports whether a blob has exactly this content.
func Holds(id string, content []byte) bool {
	hash := sha1.New()
	if len(id) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00%s", len(content), content)
	return fmt.Sprintf("%x", hash.Sum(nil)) == id
}
