package cli_test

import (
	"os"
	"os/exec"
	"testing"

	"patchpilot/tools/pytest"
	"patchpilot/tools/testkit"
)

// TestMCP has the official Python client talk to the real binary. The client needs Python 3.11,
// whichever interpreter the project's tests are run with.
func TestMCP(t *testing.T) {
	t.Parallel()
	base, err := pytest.Provision(t.Context(), "", nil)
	testkit.Must(t, err)
	client, err := pytest.Environment(t.Context(), base, []string{"pytest", "mcp==2.4.*"}, nil)
	testkit.Must(t, err)
	tests := exec.CommandContext(t.Context(), client.Path, "-B", "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", "--basetemp", t.TempDir(), "testdata/mcp_client.py")
	tests.Env = append(os.Environ(), environment(t, t.TempDir())...)
	if output, err := tests.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
