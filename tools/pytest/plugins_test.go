package pytest_test

import (
	"slices"
	"strings"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/testkit"
)

func withPlugins(t *testing.T, project files, args ...string) *pytest.Runner {
	t.Helper()
	base := testkit.Python(t)
	packages := []string{"pytest==" + base.Pytest, "pytest-xdist", "pytest-cov", "pytest-asyncio", "pytest-randomly", "pytest-subtests", "pytest-timeout"}
	python, err := pytest.Environment(t.Context(), base, packages, nil)
	testkit.Must(t, err)
	runner, _ := testkit.Open(t, python, testkit.Project(t, project), pytest.Options{Args: args})
	return runner
}

func TestXdistWorkersReportAsOneRun(t *testing.T) {
	t.Parallel()
	runner := withPlugins(t, files{"calc.py": wrongAdd, "test_broken.py": "from calc import nothing\n", "test_calc.py": testAdd + `
import os
def test_hangs():
    n = 1
    while n:
        n = 2
def test_exits(): os._exit(3)
def test_in_a_worker(worker_id): assert worker_id.startswith("gw")
`}, "-n", "2", "-x", "-p", "no:randomly")
	run := cold(t, runner)
	expect(t, run, map[string]string{
		"test_broken.py": "collection", "test_calc.py::test_add": "failed", "test_calc.py::test_hangs": "hang",
		"test_calc.py::test_exits": "crash", "test_calc.py::test_in_a_worker": "passed",
	})
	expectInnermost(t, run.Results[0], "test_broken.py:1")
	expectInnermost(t, run.Results[1], "test_calc.py:4")
	expect(t, cold(t, runner, "test_calc.py::test_add"), map[string]string{"test_calc.py::test_add": "failed"})
}

func TestPluginsWorkAndOnlyTestsDecide(t *testing.T) {
	t.Parallel()
	run := cold(t, withPlugins(t, files{"calc.py": rightAdd + "def unused():\n    pass\n", "test_calc.py": testAdd + `
import asyncio, pytest
@pytest.mark.asyncio
async def test_async(): await asyncio.sleep(0)
`}, "--cov=calc", "--cov-fail-under=100", "--timeout=300"))
	expect(t, run, map[string]string{"test_calc.py::test_add": "passed", "test_calc.py::test_async": "passed"})
	if len(run.Notes) != 1 || !strings.Contains(run.Notes[0], "coverage") || len(run.Drift)+len(run.Tampering) > 0 {
		t.Errorf("notes %q, drift %q, tampering %q; want only a note on coverage", run.Notes, run.Drift, run.Tampering)
	}
}

func TestShuffledSubtests(t *testing.T) {
	t.Parallel()
	run := cold(t, withPlugins(t, files{"test_a.py": `
import pytest
@pytest.mark.parametrize("limit", range(6))
def test_parts(subtests, limit):
    for n in range(limit):
        with subtests.test(n=n):
            assert n != 3
`}))
	if got := slices.Sorted(slices.Values(domain.IDs(run.Failing()))); !slices.Equal(got, []string{"test_a.py::test_parts[4]", "test_a.py::test_parts[5]"}) || len(run.Results) != 6 {
		t.Errorf("%q fail of %q", got, domain.IDs(run.Results))
	}
	expectInnermost(t, run.Failing()[0], "test_a.py:7")
}
