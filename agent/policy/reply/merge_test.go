package reply_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"patchpilot/agent/policy/reply"
)

// Each archive in testdata holds a project, the code of a reply, and under want/ the files that
// change. Optional sections give the suspect lines ("part" for those of a long function) and the missing names.
func TestMerges(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for style, restyle := range map[string]func(string) string{
			"plain":            func(text string) string { return text },
			"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
			"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		} {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+style, func(t *testing.T) { checkMerge(t, archive, restyle) })
		}
	}
}

func checkMerge(t *testing.T, archive *txtar.Archive, restyle func(string) string) {
	before, sections := project{}, map[string]string{}
	for _, file := range archive.Files {
		if sections[file.Name] = string(file.Data); strings.HasSuffix(file.Name, ".py") && !strings.HasPrefix(file.Name, "want/") {
			before[file.Name] = restyle(string(file.Data))
		}
	}
	task := before.task()
	task.Missing, task.Part = strings.Fields(sections["missing"]), sections["part"] != ""
	if lines := sections["suspect"] + sections["part"]; lines != "" {
		task.Suspects = []reply.Target{{Path: "a.py"}}
		if _, err := fmt.Sscan(lines, &task.Suspects[0].First, &task.Suspects[0].Last); err != nil {
			t.Fatal(err)
		}
	}
	after, err := before.after(task, fence(sections["reply"]))
	if err != nil {
		t.Fatal(err)
	}
	for path, got := range after {
		if want := restyle(cmp.Or(sections["want/"+path], sections[path])); got != want {
			t.Errorf("%s is\n%s\nwant\n%s", path, got, want)
		}
	}
}
