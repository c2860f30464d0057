package git

import (
	"context"
	"strings"
)

// Ignored returns those of some paths that git ignores. Outside a repository there are none.
func Ignored(ctx context.Context, project string, paths []string) []string {
	if len(paths) == 0 || !IsCheckout(project) {
		return nil
	}
	// The prefix keeps a name that starts with a colon from being read as a pattern. Status 1 means none.
	output, _ := (&Repository{project}).run(ctx, strings.NewReader("./"+strings.Join(paths, "\x00./")), "check-ignore", "-z", "--stdin")
	var ignored []string
	for path := range strings.FieldsFuncSeq(string(output), func(r rune) bool { return r == 0 }) {
		ignored = append(ignored, strings.TrimPrefix(path, "./"))
	}
	return ignored
}
