package pytest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"patchpilot/tools/testkit"
)

// The probe's own tests lie outside its folder, all of which is embedded in the program.
func TestTheProbesPureParts(t *testing.T) {
	t.Parallel()
	probe, err := filepath.Abs("probe")
	testkit.Must(t, err)
	cmd := exec.CommandContext(t.Context(), testkit.Python(t).Path, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", "probe_tests")
	cmd.Env = append(os.Environ(), "PYTHONPATH="+probe, "PATCHPILOT_PROJECT="+t.TempDir(), "PATCHPILOT_COPY="+t.TempDir())
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
