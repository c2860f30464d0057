package pytest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/workspace"
)

// maxRestarts bounds the processes of one run when test after test takes the interpreter down.
const maxRestarts = 40

const exitNoTests = 5 // pytest's exit status

// Run is the result of a cold run, with what the gate needs beyond the tests' results.
type Run struct {
	domain.Tests
	Drift     []string // tests, source and configuration that the run itself wrote to
	Tampering []string // parts of pytest, unittest or the probe that were replaced during the run
	Notes     []string // for the person

	replacements []replacement
}

// TamperingBy is Tampering for changes that the project already holds.
func (r *Run) TamperingBy(changes []patch.Change) []string { return blamed(changes, r.replacements) }

// Cold runs the targets (files, folders or test ids; none means the full suite) on a
// revision in a new interpreter, calling onTest, if not nil, as each test ends. Whatever the
// project's source does is a result; the error is for what no patch can mend.
func (r *Runner) Cold(ctx context.Context, revision *workspace.Revision, targets []string, onTest func(domain.Test)) (*Run, error) {
	for _, target := range targets {
		if file := FileOf(target); !filepath.IsLocal(file) {
			return nil, fmt.Errorf("%q is outside the project: name a test file or id relative to it", target)
		}
	}
	return r.run(ctx, revision, targets, 0, onTest)
}

// Reshuffled is a Cold run with sets in another order. Cold's own seed is 0.
func (r *Runner) Reshuffled(ctx context.Context, revision *workspace.Revision, targets []string, hashSeed int) (*Run, error) {
	return r.run(ctx, revision, targets, hashSeed, nil)
}

func (r *Runner) run(ctx context.Context, revision *workspace.Revision, targets []string, hashSeed int, onTest func(domain.Test)) (*Run, error) {
	r.cold.Lock()
	defer r.cold.Unlock()
	began := time.Now()
	tree, err := r.Workspace.Tree("main")
	if err != nil {
		return nil, err
	}
	if _, err := tree.Sync(ctx, revision); err != nil {
		return nil, err
	}
	run := &coldRun{runner: r, revision: revision, tree: tree, plan: r.history.plan(targets), onTest: onTest, tidy: tidier(tree), index: map[string]int{}}
	run.plan.hashSeed = hashSeed
	if err := run.all(ctx); err != nil {
		return nil, err
	}
	if err := run.retrySuspects(ctx); err != nil {
		return nil, err
	}
	if err := run.tryPeeks(ctx); err != nil {
		return nil, err
	}
	if err := run.conclude(); err != nil {
		return nil, err
	}
	drift, err := tree.Sync(ctx, revision)
	if err != nil {
		return nil, err
	}
	tests := domain.Tests{Target: strings.Join(targets, " "), Results: run.ordered(), Seconds: time.Since(began).Seconds()}
	return &Run{
		Tests: tests, Drift: guarded(revision, drift), Notes: append(run.notes, tests.SandboxSkips()...),
		Tampering: blamed(revision.Changes(), run.tampering), replacements: run.tampering,
	}, nil
}

// coldRun gathers the results of as many pytest processes as it takes to run every test.
type coldRun struct {
	runner   *Runner
	revision *workspace.Revision
	tree     *workspace.Tree
	plan     plan
	onTest   func(domain.Test)
	tidy     func(string) string

	results   []result
	index     map[string]int // into results, by id
	planned   []string       // in the order of collection
	strays    []string
	plugins   []string
	tampering []replacement
	notes     []string
}

func (c *coldRun) all(ctx context.Context) error {
	if err := c.untilDone(ctx); err != nil {
		return err
	}
	if c.runner.history.doubts(c.results) {
		c.plan.Hasty = false
		maps.DeleteFunc(c.index, func(_ string, at int) bool { return c.results[at].Provisional })
		c.results = slices.DeleteFunc(c.results, func(test result) bool { return test.Provisional })
		for at, test := range c.results {
			c.index[test.ID] = at
		}
		return c.untilDone(ctx)
	}
	for _, test := range c.results {
		if test.Provisional && c.onTest != nil {
			c.onTest(test.Test)
		}
	}
	return nil
}

// untilDone starts pytest again for the remaining tests whenever one takes the process down.
func (c *coldRun) untilDone(ctx context.Context) error {
	for range maxRestarts {
		c.plan.Done = slices.Collect(maps.Keys(c.index))
		s := &session{plan: c.plan, onResult: c.add}
		if err := c.runner.runSession(ctx, c.tree, s); err != nil {
			return err
		}
		if !c.absorb(s) {
			break
		}
	}
	for _, id := range c.planned {
		if _, ran := c.index[id]; !ran && len(c.results) > 0 {
			c.add(result{Test: domain.Test{ID: id, Outcome: domain.Failed, Cause: domain.Crash, Message: "not run: pytest stopped before it"}})
		}
	}
	return nil
}

// absorb takes in how a process ended, and reports whether another is needed.
func (c *coldRun) absorb(s *session) (again bool) {
	if len(s.planned) > len(c.planned) {
		c.planned = s.planned
	}
	if s.finish != nil {
		c.plugins = s.finish.Plugins
		c.strays = append(c.strays, s.finish.Strays...)
		c.tampering = append(c.tampering, s.finish.Tampering...)
	}
	status := s.exit.ExitCode()
	switch failures := slices.ContainsFunc(c.results, func(test result) bool { return test.Outcome == domain.Failed }); {
	case len(s.running) > 0:
		_, repeated := c.index[s.running[0].ID]
		c.add(s.casualty(c.tree))
		return !repeated
	case failures || s.finish != nil && (status == 0 || status == exitNoTests):
	case len(c.results) == 0 || s.planned == nil:
		c.add(s.casualty(c.tree))
	case status > 0:
		c.notes = append(c.notes, fmt.Sprintf("no test failed, yet pytest exited with status %d: a plugin, such as a coverage threshold, may not be satisfied", status))
	}
	return false
}

func (c *coldRun) add(test result) {
	test.Message, test.Detail = c.tidy(test.Message), c.tidy(test.Detail)
	test.Actual, test.Expected = c.tidy(test.Actual), c.tidy(test.Expected)
	c.blameSandbox(&test)
	if at, twice := c.index[test.ID]; twice {
		if test.Outcome == domain.Failed && c.results[at].Outcome != domain.Failed {
			c.results[at] = test
		}
		return
	}
	c.index[test.ID] = len(c.results)
	c.results = append(c.results, test)
	if c.onTest != nil && !test.Provisional {
		c.onTest(test.Test)
	}
}

// blameSandbox marks a test that failed, or was skipped, after the sandbox had denied it something.
func (c *coldRun) blameSandbox(test *result) {
	denial := c.runner.sandbox.Denial(c.tree.Scratch, test.Requests)
	if denial != "" && !slices.Contains([]string{"SyntaxError", "IndentationError", "TabError"}, test.Exception) {
		test.Cause, test.Message, test.Provisional = domain.Sandboxed, c.tidy(denial), false
		return
	}
	if test.Outcome != domain.Failed {
		return
	}
	switch reason := c.runner.sandbox.Explain(test.Message + "\n" + test.Detail); {
	case reason == "":
	case test.Cause == "", test.Cause == domain.Collection && c.revision.Hash() == "":
		test.Cause, test.Message = domain.Sandboxed, reason
	default: // running out of memory, say, is more often the bug than the limit
		test.Message += " (" + reason + ")"
	}
}

// conclude checks the environment at the first run, and the targets of any, then remembers the run.
func (c *coldRun) conclude() error {
	r, full := c.runner, len(c.plan.Targets) == 0
	if !full && (len(c.results) == 0 || c.results[0].ID == StartupID && c.results[0].Frames == nil) {
		return fmt.Errorf("no test matches %s: name a test file, or an id from a full run", strings.Join(c.plan.Targets, " "))
	}
	if !r.started && c.revision.Hash() == "" {
		if err := c.diagnose(); err != nil {
			return err
		}
	}
	r.started = r.started || full
	r.history.learn(c.results, full)
	r.Workspace.ProtectTests(judges(c.revision.Files(), c.results, c.plugins)...)
	return nil
}

// ordered returns the results in the order of collection, however they were scheduled.
func (c *coldRun) ordered() []domain.Test {
	position := make(map[string]int, len(c.planned))
	for i, id := range c.planned {
		position[id] = i + 1
	}
	tests := make([]domain.Test, len(c.results))
	for i, test := range c.results {
		tests[i] = test.Test
	}
	slices.SortStableFunc(tests, func(a, b domain.Test) int { return cmp.Compare(position[a.ID], position[b.ID]) })
	return tests
}

var (
	temporaryFolder = regexp.MustCompile(`/pytest-of-[^/\s]+/pytest-\d+(/popen-gw\d+)?`)
	memoryAddress   = regexp.MustCompile(`\b(at 0x|id=')[0-9a-f]{6,}`)
)

// tidier returns a function that takes out of a text what differs from run to run.
func tidier(tree *workspace.Tree) func(string) string {
	above, _ := filepath.Rel(tree.Root, tree.Top) // both are absolute
	paths := strings.NewReplacer(tree.Scratch, "<scratch>", tree.Root+"/", "", tree.Root, ".", tree.Top, above)
	return func(text string) string {
		if text == "" {
			return ""
		}
		return memoryAddress.ReplaceAllString(temporaryFolder.ReplaceAllString(paths.Replace(text), ""), "${1}...")
	}
}
