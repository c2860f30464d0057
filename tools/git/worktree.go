package git

import (
	"context"
	"strings"
)

// WorkingFiles returns the paths that are tracked, or new and not ignored. The value is false for
// one that a sparse checkout leaves out.
func (r *Repository) WorkingFiles(ctx context.Context) (map[string]bool, error) {
	output, err := r.run(ctx, nil, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	files := map[string]bool{}
	for entry := range strings.SplitSeq(string(output), "\x00") {
		if tag, path, ok := strings.Cut(entry, " "); ok {
			files[path] = tag != "S"
		}
	}
	return files, err
}
