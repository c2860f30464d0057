package workspace

import (
	"bytes"
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const gitFolder = ".git"

// A copied file has its size and mtime but another inode, and no daemon watches it.
const gitSettings = "\n[core]\n\tcheckStat = minimal\n\ttrustctime = false\n\tfsmonitor = false\n\tuntrackedCache = false\n[gc]\n\tauto = 0\n"

var (
	workTreeSetting = regexp.MustCompile(`(?im)^\s*worktree\s*=.*$`)
	usesSHA256      = regexp.MustCompile(`(?i)objectformat\s*=\s*sha256`)
	globCharacter   = regexp.MustCompile(`[\\*?\[ ]`)
)

// addRepositories gives each checkout in a tree a repository of its own, which borrows the real
// one's objects. Git then answers as it does in the project, and what it writes stays in the tree.
// Git itself is never run here, since a repository's settings can name programs.
func (s *surroundings) addRepositories(ctx context.Context, original *node, store *store) error {
	top := s.around(original)
	var found []string
	top.walk("", func(name string, _ *node) {
		if path.Base(name) == gitFolder {
			found = append(found, name)
		}
	})
	for _, name := range found {
		own := pointedTo(filepath.Join(s.top, name), "gitdir: ")
		if _, err := os.Lstat(filepath.Join(own, "HEAD")); err != nil {
			continue
		}
		repository, err := copyRepository(ctx, own, top.at(path.Dir(name)), store)
		if err != nil {
			return err
		}
		s.git[name] = repository
	}
	return nil
}

// pointedTo returns the folder that a file such as a worktree's .git names, or else the path itself.
func pointedTo(name, prefix string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return name
	}
	text, _ := os.ReadFile(name)
	target := strings.TrimPrefix(strings.TrimSpace(string(text)), prefix)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(name), target)
	}
	return target
}

func copyRepository(ctx context.Context, own string, checkout *node, store *store) (*node, error) {
	repository, err := copyGitFolder(ctx, own, store)
	if err != nil {
		return nil, err
	}
	common, commonPath := repository, own
	if repository.children["commondir"] != nil { // a worktree, which shares all but its HEAD and index
		commonPath = pointedTo(filepath.Join(own, "commondir"), "")
		if common, err = copyGitFolder(ctx, commonPath, store); err != nil {
			return nil, err
		}
		repository.children["common"], repository.children["commondir"] = common, textFile([]byte("common\n"))
	}
	config := contentOf(common.at("config"))
	common.children["config"] = textFile(append(workTreeSetting.ReplaceAll(config, nil), gitSettings...))
	if settings := repository.at("config.worktree"); settings != nil {
		repository.children["config.worktree"] = textFile(workTreeSetting.ReplaceAll(contentOf(settings), nil))
	}
	common.children["objects"] = newFolder().with("info/alternates", textFile([]byte(filepath.Join(commonPath, "objects")+"\n")))
	common.children["objects"].children["pack"] = newFolder()

	// Git must not take what is linked or left out for a change.
	excluded := append(contentOf(common.at("info/exclude")), '\n')
	checkout.walk("/", func(name string, n *node) {
		if n.kind != bulky {
			return
		}
		if info, err := os.Stat(n.link); err == nil && info.IsDir() {
			excluded = append(excluded, globCharacter.ReplaceAllString(name, `\$0`)+"\n"...)
		}
	})
	if info := common.at("info"); info == nil || info.kind == folder {
		common.children["info"] = info.with("exclude", textFile(excluded))
	}
	if index := repository.at("index"); index != nil && index.kind == file {
		marked := textFile(assumeUnchanged(contentOf(index), usesSHA256.Match(config), checkout.standsIn))
		marked.modified = index.modified // git compares it with the files' own
		repository.children["index"] = marked
	}
	return repository, nil
}

// copyGitFolder copies the small parts that git writes to, and links the others.
func copyGitFolder(ctx context.Context, dir string, store *store) (*node, error) {
	scan := &scanner{project: dir, limits: defaultLimits}
	scan.dataFile = scan.dataBytes // an index can be large
	root := newFolder()
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		n, name := nodeFor(e), e.Name()
		switch {
		case name == "objects", name == "modules", name == "worktrees", strings.HasSuffix(name, ".lock"):
			continue
		case n.kind != folder:
		case name != "refs" && name != "reftable" && name != "info" && name != "logs":
			n = &node{kind: bulky, link: scan.abs(name)}
		default:
			if _, _, err := scan.scan(ctx, name, n); err != nil {
				return nil, err
			}
		}
		root.children[name] = n
	}
	return root, scan.read(ctx, root, store)
}

// standsIn reports whether the copy has a link, or nothing, where the project has a path.
func (n *node) standsIn(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if n = n.children[part]; n == nil || n.kind != folder {
			break
		}
	}
	return n != nil && n.kind != file && n.kind != folder
}

func textFile(text []byte) *node {
	return &node{kind: file, mode: 0o644, modified: time.Now(), size: int64(len(text)), content: bytes.NewReader(text)}
}

// contentOf returns nothing for what is not a file.
func contentOf(n *node) []byte {
	if n == nil || n.kind != file {
		return nil
	}
	text, _ := io.ReadAll(n.reader()) // from the store, which has just been written
	return text
}
