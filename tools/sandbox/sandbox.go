// Package sandbox runs commands that may write only to their own folders, reach only their own
// loopback, see no credentials and outlive nothing. Start with New and Command.
//
// This package decides what a command may do. Package jail enforces it, in a second copy of this
// program that stands between us and the command.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"patchpilot/tools/sandbox/jail"
)

// Init makes sure that the program can act as a command's supervisor. Call it first in main and
// in TestMain.
func Init() { jail.RunIfAsked() }

// Grants are the exceptions that the person has asked for.
type Grants struct {
	Write   []string // more files and folders that may be written
	Env     []string // variables to pass on as they are
	Network bool     // the network and the host's services
	Off     bool     // nothing but the cleaned environment and the ending of processes
}

// Spec is one command.
type Spec struct {
	Argv     []string
	Dir      string
	Writable []string
	Scratch  string   // writable too; HOME and TMPDIR go under it
	Env      []string // added to the cleaned environment
	Project  string   // the user's tree, which stays readable wherever it is
}

// Sandbox is the strongest confinement that this machine offers. It is safe for concurrent use.
type Sandbox struct {
	grants   Grants
	base     jail.Plan
	env      []string
	withheld []string // names of variables
	own      sync.Map // the folders that commands were given to write
}

// New finds out how commands can be confined here, and refuses if writes and the network cannot be.
func New(grants Grants) (*Sandbox, error) {
	if grants.Off {
		return newWith(grants, []jail.Plan{{}})
	}
	return newWith(grants, confinements(grants.Network))
}

// newWith takes the first of the plans that works.
func newWith(grants Grants, plans []jail.Plan) (*Sandbox, error) {
	s := &Sandbox{grants: grants}
	var err error
	if s.grants.Write, err = realPaths(grants.Write); err != nil {
		return nil, fmt.Errorf("--allow-write needs a file or folder that exists: %w", err)
	}
	if i := slices.IndexFunc(grants.Env, func(name string) bool { return strings.Contains(name, "=") }); i >= 0 {
		name, _, _ := strings.Cut(grants.Env[i], "=")
		return nil, fmt.Errorf("--allow-env takes a name alone; export %s first", name)
	}
	s.env, s.withheld = cleanEnvironment(os.Environ(), grants, runtime.GOOS)
	closeInheritedFiles()

	cause := errors.New("this system has no means to")
	for _, s.base = range plans {
		if grants.Off {
			return s, nil
		}
		s.base.Confined, s.base.Network, s.base.Limits = true, grants.Network, defaultLimits()
		if cause = s.try(); cause == nil {
			s.base.Hidden = secretStores()
			return s, nil
		}
	}
	return nil, fmt.Errorf("cannot confine the tests' writes and network here (%w); run in a container or a throwaway machine with --no-sandbox", cause)
}

// try sets the confinement up around no program.
func (s *Sandbox) try() error {
	cmd, err := supervised(context.Background(), s.base, s.env, nil)
	if err != nil {
		return err
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		if line, _, _ := strings.Cut(string(output), "\n"); line != "" {
			return errors.New(strings.TrimPrefix(line, jail.Prefix))
		}
		return err
	}
	return nil
}

// Command prepares a command. The caller sets its files, starts it and waits for it. Every process
// that it starts is killed when it exits, when ctx ends, and when this program dies. The exit
// status is the command's, or 128 plus the signal that ended it.
func (s *Sandbox) Command(ctx context.Context, spec Spec) (*exec.Cmd, error) {
	if len(spec.Argv) == 0 || spec.Scratch == "" {
		return nil, errors.New("a sandboxed command needs a program and a scratch folder")
	}
	program, err := exec.LookPath(spec.Argv[0])
	if err != nil {
		return nil, err
	}
	ownEnv, err := s.furnish(spec.Scratch)
	if err != nil {
		return nil, fmt.Errorf("cannot make the tests' home folder: %w", err)
	}
	own, err := realPaths(append([]string{spec.Scratch}, spec.Writable...))
	if err != nil {
		return nil, err
	}
	for _, folder := range own {
		s.own.Store(folder, true)
	}
	plan := s.base
	plan.Writable = slices.Compact(slices.Sorted(slices.Values(append(own, s.grants.Write...))))
	plan.Readable = existingPaths(spec.Project, spec.Dir, filepath.Dir(program))
	if plan.Dir, err = filepath.Abs(spec.Dir); err != nil {
		return nil, err
	}
	env := slices.Concat(s.env, ownEnv, []string{"PWD=" + plan.Dir}, spec.Env)
	return supervised(ctx, plan, env, append([]string{program}, spec.Argv[1:]...))
}

// supervised starts this program again, to carry out a plan.
func supervised(ctx context.Context, plan jail.Plan, env, argv []string) (*exec.Cmd, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	plan.Parent = os.Getpid()
	cmd := exec.CommandContext(ctx, self)
	cmd.Args, cmd.Env = plan.Args(wrapped(plan, env, argv)), env
	cmd.SysProcAttr = attributes(plan)
	cmd.Cancel = func() error { return cmd.Process.Signal(stopSignal(plan)) }
	cmd.WaitDelay = 5 * time.Second
	return cmd, nil
}

// stopSignal ends a supervisor and all below it. The kernel does that for a namespace; otherwise
// the supervisor must live to do it.
func stopSignal(plan jail.Plan) syscall.Signal {
	if plan.Namespaces {
		return syscall.SIGKILL
	}
	return syscall.SIGTERM
}

// closeInheritedFiles keeps from commands whatever our own parent left open, such as the terminal.
func closeInheritedFiles() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, e := range entries {
		if fd, _ := strconv.Atoi(e.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}

func defaultLimits() jail.Limits {
	const gib = 1 << 30
	memory := physicalMemory()
	return jail.Limits{Memory: min(4*gib, memory/2), TotalMemory: memory / 4 * 3, FileSize: 2 * gib, Processes: 512}
}

func realPaths(paths []string) ([]string, error) {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		path, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		if resolved[i], err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	return resolved, nil
}

// existingPaths is realPaths of those that are there.
func existingPaths(paths ...string) []string {
	var existing []string
	for _, path := range paths {
		if resolved, err := realPaths([]string{path}); err == nil && path != "" {
			existing = append(existing, resolved...)
		}
	}
	return existing
}
