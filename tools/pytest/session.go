package pytest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"patchpilot/tools/domain"
	"patchpilot/tools/sandbox"
	"patchpilot/tools/workspace"
)

const (
	exitGrace  = 2 * time.Second  // for atexit handlers, once pytest has finished
	quietGrace = 10 * time.Second // on top of a limit, before a silent process is taken to be stuck
)

// plan tells the probe what to run and for how long. Times are in seconds.
type plan struct {
	Targets   []string `json:"targets,omitempty"`
	Done      []string `json:"done,omitempty"` // tests and files that an earlier process has settled
	Limit     float64  `json:"limit"`
	LongLimit float64  `json:"long_limit"`
	Unproven  []string `json:"unproven,omitempty"` // tests that get LongLimit
	Hasty     bool     `json:"hasty"`              // a test may be cut short on suspicion
	Slow      []string `json:"slow,omitempty"`     // but not these

	Doubted map[string]json.RawMessage `json:"doubted,omitempty"` // makes the run a retrial: see suspect.go

	hashSeed int
	env      []string
}

// result is a test's result with what only this package needs to know.
type result struct {
	domain.Test
	Missing     string `json:"missing"`      // a third-party module that is not installed
	InTestFile  bool   `json:"in_test_file"` // as opposed to a doctest, or a linter's check, of a source file
	Provisional bool   `json:"provisional"`  // a hang that a longer wait might disprove

	Doubt    json.RawMessage   `json:"doubt"`    // set if the test itself may be at fault
	Requests []sandbox.Request `json:"requests"` // of a test that failed or was skipped
}

// replacement is a part of the test machinery that was replaced, with the project file that did it, if known.
type replacement struct{ What, By string }

// message is one line from reporter.py.
type message struct {
	Event     string
	Test      result
	IDs       []string
	Strays    []string // modules that came from the project and not from the copy
	Plugins   []string // project files that act as pytest plugins
	Tampering []replacement
	Request   sandbox.Request
}

// session is one pytest process and what it has told so far.
type session struct {
	plan     plan
	onResult func(result)

	planned   []string
	running   []result          // oldest first; more than one only with xdist
	abandoned *result           // the hang for which the probe ended the process
	requests  []sandbox.Request // since the last test or file began
	finish    *message
	stuck     bool // it fell silent and was killed
	exit      *os.ProcessState
	output    tail
}

func (r *Runner) runSession(ctx context.Context, tree *workspace.Tree, s *session) error {
	planFile := filepath.Join(r.probe, "plan.json")
	data, _ := json.Marshal(s.plan) // strings and finite numbers cannot fail
	if err := os.WriteFile(planFile, data, 0o600); err != nil {
		return err
	}
	processCtx, kill := context.WithCancel(ctx)
	defer kill()
	cmd, err := r.Command(processCtx, Launch{
		Tree:     tree,
		Python:   append([]string{"-m", "pytest", "-p", "patchpilot_probe.cold"}, r.Args(tree)...),
		Env:      slices.Concat(s.plan.env, r.sandbox.Watchlist(), []string{"PATCHPILOT_SCRATCH=" + tree.Scratch, "PATCHPILOT_PLAN=" + planFile, "PATCHPILOT_CHANNEL=3"}),
		HashSeed: s.plan.hashSeed,
	})
	if err != nil {
		return err
	}
	messages, err := s.start(cmd)
	if err != nil {
		return errors.Join(ctx.Err(), fmt.Errorf("starting %s: %w", r.python.Path, err))
	}
	defer messages.Close()
	s.listen(messages)
	if s.stuck {
		_ = cmd.Process.Signal(syscall.SIGUSR2) // the probe prints its stack, and ends
	}
	defer time.AfterFunc(exitGrace, kill).Stop()
	_ = cmd.Wait() // results come from the messages, never from the exit status
	s.exit = cmd.ProcessState
	return ctx.Err()
}

func (s *session) start(cmd *exec.Cmd) (messages *os.File, err error) {
	messages, probeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer probeEnd.Close()
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = &s.output, &s.output, []*os.File{probeEnd}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, messages.Close())
	}
	return messages, nil
}

func (s *session) listen(messages *os.File) {
	decoder := json.NewDecoder(messages)
	for s.finish == nil {
		_ = messages.SetReadDeadline(time.Now().Add(s.patience())) // pipes always support it
		var next message
		if err := decoder.Decode(&next); err != nil {
			s.stuck = errors.Is(err, os.ErrDeadlineExceeded)
			return
		}
		s.handle(next)
	}
}

// patience is how long the process may stay silent. The probe ends most hangs itself, and says that
// it is alive every second; this is for an interpreter that is stuck where no signal reaches it.
func (s *session) patience() time.Duration {
	limit := s.plan.Limit
	if len(s.running) == 0 {
		limit = max(s.plan.LongLimit, DefaultTestTimeout.Seconds())
	} else if len(s.running) > 1 || slices.Contains(s.plan.Unproven, s.running[0].ID) {
		limit = s.plan.LongLimit
	}
	wait := time.Duration(limit * float64(time.Second))
	return wait + min(quietGrace, 4*wait)
}

func (s *session) handle(m message) {
	switch m.Event {
	case "collecting":
		m.Test.Cause, m.Test.Place.Path = domain.Collection, m.Test.ID
		s.running, s.requests = append(s.running, m.Test), nil
	case "start":
		s.settle(m.Test.ID) // a plugin may start a test again
		s.running, s.requests = append(s.running, m.Test), nil
	case "collected":
		s.settle(m.Test.ID)
	case "result":
		s.settle(m.Test.ID)
		s.onResult(m.Test)
	case "request":
		s.requests = append(s.requests, m.Request)
	case "planned":
		s.planned = m.IDs
	case "abandon":
		s.abandoned = &m.Test
	case "finish":
		s.finish = &m
	}
}

func (s *session) settle(id string) {
	s.running = slices.DeleteFunc(s.running, func(test result) bool { return test.ID == id })
}

// tail keeps the end of what is written to it.
type tail struct{ data []byte }

const tailSize = 32 << 10

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p[max(0, len(p)-tailSize):]...)
	if len(t.data) > 2*tailSize {
		t.data = t.data[:copy(t.data, t.data[len(t.data)-tailSize:])]
	}
	return len(p), nil
}

func (t *tail) String() string { return string(t.data) }
