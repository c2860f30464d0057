package pytest_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"patchpilot/tools/domain"
	"patchpilot/tools/testkit"
)

// Each archive is a project. Its header gives, for every test, either the plain outcome or words
// from the reason why the test is suspect.
func TestSuspectTests(t *testing.T) {
	for _, kind := range []string{"floats", "mocks", "setups", "slips"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile("testdata/suspect/" + kind + ".txtar")
			testkit.Must(t, err)
			project, wanted := files{}, map[string]string{}
			for _, file := range archive.Files {
				project[file.Name] = string(file.Data)
			}
			for line := range strings.Lines(string(archive.Comment)) {
				name, want, _ := strings.Cut(strings.TrimSpace(line), ": ")
				wanted[name] = want
			}
			run := runOnce(t, project)
			if len(run.Results) != len(wanted) {
				t.Errorf("ran %q, want %d tests", domain.IDs(run.Results), len(wanted))
			}
			for _, test := range run.Results {
				_, name, _ := strings.Cut(test.ID, "::")
				want := wanted[name]
				right := test.Cause == domain.SuspectTest && !test.Repairable() && want != "" && strings.Contains(test.Message, want)
				if want == "passed" || want == "failed" {
					right = test.Cause == "" && string(test.Outcome) == want
				}
				if !right {
					t.Errorf("%s %s (%s): %s\nwant %s", name, test.Outcome, test.Cause, test.Message, want)
				}
			}
		})
	}
}

func TestMockThatATestImportsIsWatched(t *testing.T) {
	run := runOnce(t, files{
		"dice.py": "def roll():\n    return 1\n",
		"game.py": "from dice import roll\n\ndef won():\n    return roll() == 6\n",
		"test_game.py": `import game

def test_six_wins():
    from unittest import mock
    with mock.patch("dice.roll", return_value=6):
        assert game.won()
`,
	})
	expect(t, run, map[string]string{"test_game.py::test_six_wins": "suspect test"})
}
