package pytest_test

import (
	"os/exec"
	"testing"
	"time"

	"patchpilot/tools/pytest"
	"patchpilot/tools/testkit"
)

// BenchmarkColdAgainstPlain reports a cold run's time, sandbox included, as a multiple of plain pytest's.
func BenchmarkColdAgainstPlain(b *testing.B) {
	python, project := testkit.Python(b), testkit.Project(b, files{"calc.py": rightAdd, "test_calc.py": testAdd})
	runner, _ := testkit.Open(b, python, project, pytest.Options{})
	var ours, plain time.Duration
	for b.Loop() {
		began := time.Now()
		_, err := runner.Cold(b.Context(), runner.Workspace.Base(), nil, nil)
		testkit.Must(b, err)
		ours += time.Since(began)

		began = time.Now()
		cmd := exec.Command(python.Path, "-m", "pytest")
		cmd.Dir = project
		testkit.Must(b, cmd.Run())
		plain += time.Since(began)
	}
	b.ReportMetric(float64(ours)/float64(plain), "x-plain")
}
