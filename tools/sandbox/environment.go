package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	// These lead to the user's own desktop or terminal. GIT_CONFIG_COUNT goes because git
	// stops dead without the GIT_CONFIG_KEY variables that it counts.
	personal = strings.Fields(`DBUS_SESSION_BUS_ADDRESS DISPLAY WAYLAND_DISPLAY XAUTHORITY TMUX STY SSH_TTY GPG_TTY OLDPWD GIT_CONFIG_COUNT`)

	// Tools look for these under HOME, which is about to move.
	toolHomes = map[string]string{
		"PYENV_ROOT": ".pyenv", "ASDF_DATA_DIR": ".asdf", "MISE_DATA_DIR": ".local/share/mise", "RUSTUP_HOME": ".rustup",
	}

	storesInHome = strings.Fields(`.ssh .gnupg .aws .azure .kube .docker .netrc .pgpass .pypirc .npmrc .git-credentials
		.password-store .vault-token .config/gcloud .config/gh .config/op .config/patchpilot .local/share/keyrings
		.cargo/credentials.toml .cache/huggingface/token .mozilla .config/google-chrome Library/Keychains`)
)

// cleanEnvironment returns the variables that tests may see, and the names of those withheld.
func cleanEnvironment(environ []string, grants Grants, system string) (env, withheld []string) {
	if home, err := os.UserHomeDir(); err == nil { // first, so that the user's own settings win
		if system != "darwin" {
			env = append(env, "PYTHONUSERBASE="+filepath.Join(home, ".local"))
		}
		for name, folder := range toolHomes {
			for _, path := range existingPaths(filepath.Join(home, folder)) {
				env = append(env, name+"="+path)
			}
		}
	}
	isolated := !grants.Network && !grants.Off
	if system == "darwin" {
		// A fork crashes if it asks the system's frameworks for the proxy, or starts Objective-C classes.
		env = append(env, "OBJC_DISABLE_INITIALIZE_FORK_SAFETY=YES")
		if isolated {
			env = append(env, "no_proxy=*")
		}
	}
	for _, variable := range environ {
		switch name, value, _ := strings.Cut(variable, "="); {
		case slices.Contains(grants.Env, name):
			env = append(env, variable)
		case slices.Contains(personal, name), isolated && isProxy(name), IsCredential(name, value):
			withheld = append(withheld, name)
		default:
			env = append(env, variable)
		}
	}
	return env, withheld
}

// isProxy reports whether a variable names a proxy, which would capture requests to the loopback.
func isProxy(name string) bool {
	name = strings.ToUpper(name)
	return strings.HasSuffix(name, "_PROXY") && name != "NO_PROXY"
}

// isSession reports whether a variable is withheld for where it leads, not for being secret.
func isSession(name string) bool { return slices.Contains(personal, name) || isProxy(name) }

// secretStores lists the well-known places where this user keeps credentials.
func secretStores() []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	var stores []string
	for _, store := range storesInHome {
		stores = append(stores, existingPaths(filepath.Join(home, store))...)
	}
	return stores
}
