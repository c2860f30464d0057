package sandbox

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"patchpilot/tools/sandbox/jail"
)

// confinements lists the plans worth trying on this kernel, strongest first.
func confinements(network bool) []jail.Plan {
	landlock := jail.LandlockVersion()
	var plans []jail.Plan
	// Read-only mounts do not keep root from writing to a disk's device; Landlock does.
	if landlock > 0 || os.Geteuid() != 0 {
		if landlock < jail.LandlockUnixSockets && !network {
			plans = append(plans, jail.Plan{Namespaces: true, Landlock: landlock, Broker: true})
		}
		plans = append(plans, jail.Plan{Namespaces: true, Landlock: landlock})
	}
	if landlock >= jail.LandlockTruncate {
		plans = append(plans, jail.Plan{Landlock: landlock, Broker: true}, jail.Plan{Landlock: landlock})
	}
	return plans
}

func variant(plan jail.Plan) string {
	if plan.Namespaces {
		return ""
	}
	return "Landlock"
}

func describe(plan jail.Plan) (means, network string) {
	network = "reach only their own loopback"
	if !plan.Broker && plan.Landlock < jail.LandlockUnixSockets { // as on WSL2, which allows no second seccomp listener
		network += ", with no Unix sockets"
	}
	switch {
	case !plan.Namespaces && plan.Broker:
		return "Landlock and seccomp, without namespaces", "reach only their own TCP and Unix servers"
	case !plan.Namespaces:
		return "Landlock and seccomp, without namespaces", "make no connections, even to their own servers"
	case plan.Landlock == 0:
		return "Namespaces, without Landlock", network
	}
	return "Landlock and namespaces", network
}

func hasLoopback(plan jail.Plan) bool { return plan.Namespaces || plan.Broker }

// hostServes reports whether a socket of the host waits at a port, with no peer.
func hostServes(port int) bool {
	waiting := regexp.MustCompile(fmt.Sprintf(`(?m)^\s*\d+: \w+:%04X 0+:0000 `, port))
	return slices.ContainsFunc([]string{"tcp", "tcp6", "udp", "udp6"}, func(protocol string) bool {
		table, _ := os.ReadFile("/proc/net/" + protocol)
		return waiting.Match(table)
	})
}

// hostHasAbstract reports whether the host has a Unix socket of a name such as @shop.
func hostHasAbstract(name string) bool {
	table, _ := os.ReadFile("/proc/net/unix")
	return strings.HasPrefix(name, "@") && strings.Contains(string(table), " "+name+"\n")
}

// executable still works when the program's file has been replaced or removed.
func executable() (string, error) { return "/proc/self/exe", nil }

func wrapped(_ jail.Plan, _, argv []string) []string { return argv }

func linkUserPackages(string) {} // PYTHONUSERBASE does it

func physicalMemory() uint64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only on a bad pointer
	return info.Totalram * uint64(info.Unit)
}

func attributes(plan jail.Plan) *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{Setsid: true, Pdeathsig: stopSignal(plan)}
	if !plan.Namespaces {
		return attr
	}
	attr.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC
	if !plan.Network {
		attr.Cloneflags |= unix.CLONE_NEWNET
	}
	attr.UidMappings, attr.GidMappings = sameIDs("uid_map", os.Geteuid()), sameIDs("gid_map", os.Getegid())
	attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_DAC_OVERRIDE} // for the supervisor alone
	return attr
}

// sameIDs maps our own ID to itself. For root it maps them all, so that root can still read what
// belongs to others.
func sameIDs(table string, own int) []syscall.SysProcIDMap {
	text, err := os.ReadFile("/proc/self/" + table)
	if err != nil || os.Geteuid() != 0 {
		return []syscall.SysProcIDMap{{ContainerID: own, HostID: own, Size: 1}}
	}
	var ids []syscall.SysProcIDMap
	for line := range strings.Lines(string(text)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
			ids = append(ids, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return ids
}
