// Package jail is the supervisor: the process that confines one command, starts it, and ends all
// that it leaves behind. It is this same program, started again with Plan.Args.
//
// It takes over in init, because the rest of the program spends tens of milliseconds starting up.
// Go initialises packages in order of path once their imports are ready, so importing os/exec,
// path/filepath or net here would put this package behind the slow ones.
package jail

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
)

// Prefix starts each line that the supervisor prints.
const Prefix = "patchpilot sandbox: "

const (
	processName = "patchpilot-sandbox"
	cannotRun   = 126 // as in a shell
)

// Plan is what a command may do, and by which means that is enforced. Paths are absolute and hold
// no symlinks.
type Plan struct {
	Confined   bool // if not, the supervisor only ends processes
	Namespaces bool // the supervisor was started in new ones
	Landlock   int  // the version to use, or 0
	Broker     bool // the supervisor may make connections on the command's behalf

	Network  bool
	Writable []string
	Readable []string // must stay in sight even under a folder that is replaced or hidden
	Hidden   []string
	Limits   Limits

	Dir    string
	Parent int

	overlaid bool // the supervisor has given the command its own /tmp
}

// Limits are in bytes, except for Processes.
type Limits struct {
	Memory      uint64 // of each process
	TotalMemory uint64
	FileSize    uint64
	Processes   int
}

// Args are the arguments that make this program supervise argv. With no argv it only finds out
// whether the plan can be enforced.
func (p Plan) Args(argv []string) []string {
	encoded, _ := json.Marshal(p) // a Plan holds nothing that can fail
	return append([]string{processName, string(encoded)}, argv...)
}

func init() { RunIfAsked() }

// RunIfAsked never returns if this process was started with Plan.Args.
func RunIfAsked() {
	if len(os.Args) < 2 || os.Args[0] != processName {
		return
	}
	var plan Plan
	status, err := cannotRun, json.Unmarshal([]byte(os.Args[1]), &plan)
	if err == nil {
		status, err = supervise(&plan, os.Args[2:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, Prefix+err.Error())
	}
	syscall.Exit(status)
}

// Within reports whether a clean path is one of the folders, or below one.
func Within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
	})
}
