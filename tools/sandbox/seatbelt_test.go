package sandbox

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"patchpilot/tools/sandbox/jail"
)

const netstatTable = `Active Internet connections (including servers)
Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp4       0      0  127.0.0.1.50123        127.0.0.1.5432         ESTABLISHED
udp46      0      0  *.5353                 *.*
`

func TestSeatbeltOpensTheLoopbackOnlyIfItKnowsTheHostsPorts(t *testing.T) {
	const open = `(allow network-outbound (remote ip "localhost:*"))`
	host := readNetstat([]byte(netstatTable), nil)
	rules := profile(jail.Plan{}, host)
	if !slices.Equal(host.ports, []int{5432, 5353}) || !strings.Contains(rules, open+"\n"+`(deny network-outbound (remote ip "localhost:5432"))`) {
		t.Errorf("ports %v give\n%s", host.ports, rules)
	}
	for name, host := range map[string]hostPorts{
		"no output":     readNetstat(nil, nil),
		"only headings": readNetstat([]byte("Active Internet connections (including servers)\n"), nil),
		"an error":      readNetstat([]byte(netstatTable), errors.New("exit status 1")),
	} {
		if strings.Contains(profile(jail.Plan{}, host), open) {
			t.Errorf("with %s from netstat, the host's services are open", name)
		}
	}
}

func TestSeatbeltGivesBackWhatTheSystemPurges(t *testing.T) {
	argv := underSeatbelt(jail.Plan{}, hostPorts{}, []string{"LANG=C", "DYLD_LIBRARY_PATH=/opt/lib"}, []string{"/bin/python", "-V"})
	if want := []string{"/usr/bin/env", "DYLD_LIBRARY_PATH=/opt/lib", "/bin/python", "-V"}; !slices.Equal(argv[3:], want) {
		t.Errorf("sandbox-exec runs %q, want %q", argv[3:], want)
	}
}

func TestAMacGetsTheSettingsThatKeepForksAlive(t *testing.T) {
	for system, want := range map[string]bool{"darwin": true, "linux": false} {
		env, _ := cleanEnvironment([]string{"http_proxy=http://proxy", "NO_PROXY=intranet"}, Grants{}, system)
		if slices.Contains(env, "no_proxy=*") != want || slices.Contains(env, "OBJC_DISABLE_INITIALIZE_FORK_SAFETY=YES") != want ||
			slices.Contains(env, "http_proxy=http://proxy") || !slices.Contains(env, "NO_PROXY=intranet") {
			t.Errorf("%s: %q", system, env)
		}
	}
}
