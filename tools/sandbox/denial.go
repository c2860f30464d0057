package sandbox

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"patchpilot/tools/sandbox/jail"
)

// Request is something that a test asked for, as the probe's denials.py saw it.
type Request struct {
	Kind     string // variable, peek, read, list, write, connect, lookup or socket
	What     string // a name, a path or a host
	Port     int
	Library  bool // a library asked, on the project's behalf
	ReadOnly bool `json:"read_only"` // the path is on a read-only mount
}

// Watchlist returns the variables that tell the probe which names and paths to look out for.
func (s *Sandbox) Watchlist() []string {
	return []string{
		"PATCHPILOT_WITHHELD=" + strings.Join(s.withheld, ":"),
		"PATCHPILOT_HIDDEN=" + strings.Join(s.base.Hidden, ":"),
	}
}

// Denial names the first of a command's requests that would have been met outside the sandbox and
// was not, with the cure. It returns "" if there is none.
func (s *Sandbox) Denial(scratch string, requests []Request) string {
	for _, request := range requests {
		var denial string
		switch request.Kind {
		case "variable":
			// Libraries ask for the display or the proxy as a matter of course.
			if slices.Contains(s.withheld, request.What) && (!request.Library || !isSession(request.What)) {
				denial = withholds(request.What)
			}
		case "read", "list":
			denial = s.deniedRead(filepath.Join(scratch, homeFolder), request)
		case "write":
			denial = s.deniedWrite(request)
		case "connect", "lookup", "socket":
			if address := s.deniedAddress(scratch, request); address != "" {
				denial = "the sandbox keeps tests from " + address + "; allow it with --allow-network"
			}
		}
		if denial != "" {
			return denial
		}
	}
	return ""
}

func (s *Sandbox) deniedRead(home string, request Request) string {
	path := filepath.Clean(request.What)
	// HTTP clients look for .netrc at every request, and a cache can be made again.
	if request.Library && !s.grants.Network && (filepath.Base(path) == ".netrc" || jail.Within(path, home+"/.cache")) {
		return ""
	}
	if !jail.Within(path, home) {
		if jail.Within(path, s.base.Hidden...) && !jail.Within(path, s.grants.Write...) && isFile(path) {
			return hides(path)
		}
		return ""
	}
	shown, outside := inRealHome(strings.TrimPrefix(path, home))
	if shown == "" {
		return ""
	}
	// A folder that the tests went on to make is as good as the user's, until they list it.
	if _, err := os.Stat(path); err == nil && !isFile(outside) {
		entries, _ := os.ReadDir(outside)
		missing := func(e os.DirEntry) bool { return len(existingPaths(filepath.Join(path, e.Name()))) == 0 }
		if request.Kind != "list" || !slices.ContainsFunc(entries, missing) {
			return ""
		}
	}
	return emptyHome(shown)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (s *Sandbox) deniedWrite(request Request) string {
	existing := nearestExisting(request.What)
	if s.grants.Off || unix.Access(existing, unix.W_OK) != nil {
		return ""
	}
	_, isOwn := s.ownFolder(existing)
	if request.ReadOnly || !s.base.Namespaces && !isOwn && !jail.Within(existing, s.grants.Write...) {
		return refusesWrite(request.What)
	}
	return ""
}

// nearestExisting returns the real path of a file, or of the folder in which it would be made.
func nearestExisting(path string) string {
	for path = filepath.Clean(path); len(existingPaths(path)) == 0 && path != filepath.Dir(path); {
		path = filepath.Dir(path)
	}
	return append(existingPaths(path), path)[0]
}

// deniedAddress never connects: the host's own tables say whether something would have answered.
func (s *Sandbox) deniedAddress(scratch string, request Request) string {
	if s.grants.Off || s.grants.Network {
		return ""
	}
	if request.Kind == "socket" {
		info, err := os.Stat(request.What)
		_, isOwn := s.ownFolder(request.What)
		if err == nil && info.Mode().Type() == os.ModeSocket && !isOwn && !jail.Within(request.What, scratch) || hostHasAbstract(request.What) {
			return "the service at " + request.What
		}
		return ""
	}
	host := strings.ToLower(request.What)
	ip, err := netip.ParseAddr(host)
	self, _ := os.Hostname()
	local := ip.Unmap().IsLoopback() || ip.IsUnspecified() || host == "" || host == strings.ToLower(self) || strings.HasSuffix("."+host, ".localhost")
	address := net.JoinHostPort(request.What, strconv.Itoa(request.Port))
	switch {
	case request.Kind == "lookup" && (local || err == nil), strings.HasSuffix(host, ".invalid"):
		return ""
	case request.Kind == "lookup":
		return request.What
	case !local:
		return address
	case !hasLoopback(s.base) || hostServes(request.Port):
		return "the service at " + address
	}
	return ""
}

func withholds(name string) string {
	why := "looks like a credential"
	if isSession(name) {
		why = "leads out of the sandbox"
	}
	return fmt.Sprintf("%s %s, so the sandbox withholds it; pass it on with --allow-env %s", name, why, name)
}

func emptyHome(shown string) string {
	return fmt.Sprintf("the sandbox gives tests an empty home folder, without %s; show them yours with --allow-env HOME", shown)
}

func hides(path string) string {
	return fmt.Sprintf("the sandbox hides %s, where credentials are kept; open it to tests with --allow-write %s", path, path)
}

func refusesWrite(path string) string {
	return fmt.Sprintf("the sandbox lets tests write only to their copy, not to %s; allow that with --allow-write %s", path, nearestExisting(path))
}
