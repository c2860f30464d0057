package sandbox

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"patchpilot/tools/sandbox/jail"
)

// This file serves macOS alone. It is built everywhere so that it is tested everywhere.

// In a Seatbelt profile the last rule that matches wins, but one for an operation beats one for a
// wildcard such as file-read*.
const baseProfile = `(version 1)
(allow default)
(deny file-write* appleevent-send lsopen job-creation signal)
(deny mach-lookup (global-name "com.apple.SecurityServer"))
(allow signal (target same-sandbox))
(deny file-read-data (regex #"^/dev/ttys[0-9]+$"))
(allow file-write-data (literal "/dev/null" "/dev/zero" "/dev/ptmx" "/dev/tty" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow file-read-data file-write* (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
`

// hostPorts are the ports of the host's services. Seatbelt has no loopback of its own to give.
type hostPorts struct {
	known bool
	ports []int
}

var (
	netstatSocket   = lazily(`(?m)^(?:tcp|udp)\S*\s+\d+\s+\d+\s`)
	netstatListener = lazily(`(?m)^(?:tcp|udp)\S*\s+\d+\s+\d+\s+\S+\.(\d+)\s+\*\.\*`)
)

// readNetstat trusts only a table with sockets in it: a Mac always has some, but may hide them.
func readNetstat(table []byte, err error) hostPorts {
	host := hostPorts{known: err == nil && netstatSocket().Match(table)}
	for _, match := range netstatListener().FindAllSubmatch(table, -1) {
		port, _ := strconv.Atoi(string(match[1])) // digits only
		host.ports = append(host.ports, port)
	}
	return host
}

// underSeatbelt wraps a command in sandbox-exec. The system takes the DYLD_ variables away from its
// own programs, so env gives them back.
func underSeatbelt(plan jail.Plan, host hostPorts, env, argv []string) []string {
	if len(argv) == 0 {
		argv = []string{"/usr/bin/true"}
	}
	purged := slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		return !strings.HasPrefix(variable, "DYLD_") && !strings.HasPrefix(variable, "LD_LIBRARY_PATH=")
	})
	if len(purged) > 0 {
		argv = slices.Concat([]string{"/usr/bin/env"}, purged, argv)
	}
	return append([]string{"/usr/bin/sandbox-exec", "-p", profile(plan, host)}, argv...)
}

func profile(plan jail.Plan, host hostPorts) string {
	rules := []string{baseProfile}
	if !plan.Network {
		rules = append(rules, `(deny network*)`, `(allow network-bind network-inbound (local ip "localhost:*"))`)
	}
	if !plan.Network && host.known {
		rules = append(rules, `(allow network-outbound (remote ip "localhost:*"))`)
		for _, port := range host.ports {
			rules = append(rules, fmt.Sprintf(`(deny network-outbound (remote ip "localhost:%d"))`, port))
		}
	}
	for _, path := range plan.Hidden {
		rules = append(rules, fmt.Sprintf(`(deny file-read-data (subpath %s))`, quoted(path)))
	}
	for _, path := range plan.Writable {
		rules = append(rules, fmt.Sprintf(`(allow file-read-data file-write* network-bind network-inbound network-outbound (subpath %s))`, quoted(path)))
	}
	return strings.Join(rules, "\n")
}

func quoted(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(path) + `"`
}
