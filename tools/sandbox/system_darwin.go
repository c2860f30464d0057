package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"patchpilot/tools/sandbox/jail"
)

func confinements(bool) []jail.Plan { return []jail.Plan{{}} }

func variant(jail.Plan) string { return "Seatbelt" }

func describe(jail.Plan) (means, network string) {
	const exposed = " (a server that they start on 0.0.0.0 is open to your network)"
	if !portsInUse().known {
		return "Seatbelt", "make no TCP connections, since netstat does not say which ports this machine uses" + exposed
	}
	return "Seatbelt", "reach only the loopback ports that were free at the start" + exposed
}

func executable() (string, error) { return os.Executable() }

func attributes(jail.Plan) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func physicalMemory() uint64 {
	size, _ := unix.SysctlUint64("hw.memsize")
	return size
}

// linkUserPackages shows the user's site-packages in the new home. PYTHONUSERBASE cannot: a
// framework build has a folder for each version.
func linkUserPackages(home string) {
	users, _ := os.UserHomeDir()
	root, err := os.OpenRoot(home)
	if err != nil {
		return
	}
	defer root.Close()
	for _, folder := range []string{"Library/Python", ".local/lib"} {
		_ = root.Mkdir(filepath.Dir(folder), 0o700) // both are there after the first command
		_ = root.Symlink(filepath.Join(users, folder), folder)
	}
}

func wrapped(plan jail.Plan, env, argv []string) []string {
	if !plan.Confined {
		return argv
	}
	return underSeatbelt(plan, portsInUse(), env, argv)
}

var portsInUse = sync.OnceValue(func() hostPorts { return readNetstat(exec.Command("/usr/sbin/netstat", "-an").Output()) })

func hasLoopback(jail.Plan) bool { return portsInUse().known }

func hostServes(port int) bool { return slices.Contains(portsInUse().ports, port) }

func hostHasAbstract(string) bool { return false }
