package sandbox

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const homeFolder = "home" // in a command's scratch folder

// xdgFolders says where in the tests' home each of these variables leads.
var xdgFolders = map[string]string{
	"XDG_CACHE_HOME": ".cache", "XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share",
	"XDG_STATE_HOME": ".local/state", "XDG_RUNTIME_DIR": ".run",
}

// furnish makes the home and temporary folders, and returns the variables that point to them.
func (s *Sandbox) furnish(scratch string) ([]string, error) {
	home, temp := filepath.Join(scratch, homeFolder), filepath.Join(scratch, "tmp")
	if err := cmp.Or(os.MkdirAll(home, 0o700), os.MkdirAll(temp, 0o700)); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(scratch) // tests may have left symlinks here
	if err != nil {
		return nil, err
	}
	defer root.Close()
	env := []string{"HOME=" + home, "TMPDIR=" + temp, "TMP=" + temp, "TEMP=" + temp}
	for name, folder := range xdgFolders {
		if shown, _ := inRealHome("/" + folder); shown != "" {
			_ = root.MkdirAll(filepath.Join(homeFolder, folder), 0o700) // a test may have put a file there
		}
		if os.Getenv(name) != "" && !slices.Contains(s.grants.Env, "HOME") {
			env = append(env, name+"="+filepath.Join(home, folder))
		}
	}
	linkUserPackages(home)
	copyGitSettings(root)
	if runtime.GOOS == "darwin" { // git and python3 start through xcrun, whose own cache is out of reach
		env = append(env, "xcrun_db="+filepath.Join(temp, "xcrun_db"))
	}
	return slices.DeleteFunc(env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(s.grants.Env, name)
	}), nil
}

// copyGitSettings lets git know the user's name and ignore what it ignores for them. It does not
// sign, since the keys are hidden.
func copyGitSettings(scratch *os.Root) {
	home, _ := os.UserHomeDir()
	for _, name := range []string{".gitconfig", ".config/git/config", ".config/git/ignore", ".config/git/attributes"} {
		_, path := inRealHome("/" + name)
		text, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		if strings.HasSuffix(name, "config") {
			text = bytes.ReplaceAll(text, []byte("~/"), []byte(home+"/"))
			text = append(text, "\n[commit]\n\tgpgSign = false\n[tag]\n\tgpgSign = false\n"...)
		}
		name = filepath.Join(homeFolder, name)
		_ = scratch.MkdirAll(filepath.Dir(name), 0o700)
		_ = scratch.Remove(name)
		_ = scratch.WriteFile(name, text, 0o600) // without it, git only knows less
	}
}

// inRealHome finds what the user has at a path such as /.config/shop in the tests' home. It returns
// the name to show and the real path, or nothing.
func inRealHome(rest string) (shown, path string) {
	home, _ := os.UserHomeDir()
	shown, path = "~"+rest, home+rest
	for name, folder := range xdgFolders {
		below, ok := strings.CutPrefix(rest+"/", "/"+folder+"/")
		if moved := os.Getenv(name); ok && moved != "" && len(existingPaths(filepath.Join(moved, below))) > 0 {
			shown = filepath.Join(moved, below)
			return shown, shown
		}
	}
	if home == "" || len(existingPaths(path)) == 0 {
		return "", ""
	}
	return shown, path
}
