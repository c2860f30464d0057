package tools_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/testkit"
	"patchpilot/tools/timeline"
)

const stock = `LIMIT = 3
calls = 0


class Stock:
    def __init__(self):
        self.name = "a shelf with a name that takes up all the room there is in a short repr"
        self.items = {}
        self.__weight = 0
        self.moves = 0

    def put(self, key, weight):
        extra = weight - self.items.get(key, 0)
        self.items[key] = weight
        self.__weight += weight
        self.moves += 0

    def weight(self):
        return self.__weight


def count():
    global calls
    calls += 1
    return LIMIT


def spin(n):
    early = "set at the start"
    for i in range(n):
        last = i
        if i == n // 2:
            middle = i
    try:
        return {}[last]
    finally:
        n = 0
`

var stockFiles = map[string]string{
	"stock.py": stock,
	"test_stock.py": `import weakref
import pytest
import stock


@pytest.fixture
def shelf():
    made = stock.Stock()
    return made


def test_weight(shelf):
    shelf.put("tea", 2)
    heavier = 5
    shelf.put("tea", heavier)
    stock.count()
    assert shelf.weight() == 5


def test_long():
    stock.spin(100_000)


def test_dies_on_time():
    held = [stock.Stock()]
    alive = weakref.ref(held[0])
    del held
    assert alive() is None
`,
}

func (b *bench) recorded(test string) *timeline.Timeline {
	b.Helper()
	recording, _, err := b.box.Record(b.Context(), b.box.Base, b.box.Base, test)
	testkit.Must(b, err)
	return timeline.New(recording)
}

// back follows a path to its last write, and describes that.
func back(t *testing.T, r *timeline.Timeline, at timeline.Moment, path string) (timeline.Write, string) {
	t.Helper()
	v, found := r.Find(at, path)
	if !found {
		t.Fatalf("no %s at %v among %+v", path, r.Frame(at), r.Variables(at))
	}
	write, err := r.LastWrite(at, v)
	if err != nil {
		return write, err.Error()
	}
	return write, fmt.Sprintf("%s %s %s>%s", r.Ticks[write.Tick].Frame().Place, write.Verb, write.Was, write.Now)
}

func TestAValueIsFollowedBackFromTheFailure(t *testing.T) {
	t.Parallel()
	r := open(t, stockFiles).recorded("test_stock.py::test_weight")
	failure := timeline.Moment{Tick: r.Failure()}
	if got := r.Frame(failure).String(); got != "test_stock.py:17" {
		t.Fatalf("it fails at %s", got)
	}
	at, path := failure, "weight()"
	for _, want := range []string{"stock.py:19 gives >7", "stock.py:15 sets 2>7", "stock.py:15 sets 0>2", "stock.py:9 sets >0"} {
		write, got := back(t, r, at, path)
		if got != want {
			t.Fatalf("%s leads to %q, want %q", path, got, want)
		}
		at, path = timeline.Moment{Tick: write.Tick}, write.Path
	}

	second, _ := r.Seek(failure.Tick, -1, r.Runs(domain.Place{Path: "stock.py", Line: 15}))
	counted, _ := r.Seek(0, 1, r.Shows(func(text string) bool { return text == "returns 3" }))
	for _, c := range []struct {
		at         timeline.Moment
		path, want string
	}{
		{failure, "shelf.items['tea']", "stock.py:14 sets 2>5"},
		{failure, "shelf.items", "stock.py:14 changes {'tea': 2}>{'tea': 5}"},
		{failure, "shelf.moves", "stock.py:16 sets 0>0"},
		{timeline.Moment{Tick: second}, "weight", "test_stock.py:15 passes >5"},
		{timeline.Moment{Tick: second, Up: 1}, "heavier", "test_stock.py:14 sets >5"},
		{timeline.Moment{Tick: counted}, "calls", "stock.py:24 sets 0>1"},
		{timeline.Moment{Tick: counted}, "LIMIT", timeline.ErrBefore.Error()},
	} {
		if _, got := back(t, r, c.at, c.path); got != c.want {
			t.Errorf("%s leads to %q, want %q", c.path, got, c.want)
		}
	}
	start, _ := r.Seek(0, 1, r.Runs(domain.Place{Path: "test_stock.py", Line: 13}))
	if _, got := back(t, r, timeline.Moment{Tick: start}, "shelf"); !strings.HasPrefix(got, "test_stock.py:9 gives") {
		t.Errorf("the fixture leads to %q", got)
	}
	if shelf, _ := r.Find(failure, "shelf"); !strings.HasPrefix(r.Text(shelf, 80), "Stock(__weight=7, items={'tea': 5}, name=") {
		t.Errorf("changed fields do not come first in %s", r.Text(shelf, 80))
	}
}

func TestTwoRunsPartAtTheFirstValueThatDiffers(t *testing.T) {
	t.Parallel()
	b := open(t, stockFiles)
	fixed := "# A line that moves all the others.\n" + strings.Replace(stock, "+= weight", "+= extra", 1)
	code, err := b.box.Base.With(t.Context(), map[string]string{"stock.py": fixed})
	testkit.Must(t, err)
	before, after, err := b.box.Record(t.Context(), b.box.Base, code, "test_stock.py::test_weight")
	testkit.Must(t, err)
	c := timeline.Compare(timeline.New(before), timeline.New(after), map[string][]patch.Hunk{"stock.py": patch.Hunks(stock, fixed)})
	if first := c.Partings[0]; after.Outcome != domain.Passed || first.Path != "self.__weight" || before.Ticks[first.Ticks[timeline.Before]].Frame().Line != 16 {
		t.Errorf("%s; they part at %+v", after.Outcome, c.Partings)
	}
}

func TestALongTestKeepsItsEnd(t *testing.T) {
	t.Parallel()
	b := open(t, stockFiles)
	r := b.recorded("test_stock.py::test_long")
	at := timeline.Moment{Tick: r.Failure()}
	if tick := r.Ticks[at.Tick]; !r.Cut || r.Endless || tick.Exit != "raises KeyError(99999)" || tick.Frame().Function != "spin" {
		t.Fatalf("it ends with %+v", tick)
	}
	for path, want := range map[string]string{
		"last": "stock.py:31 sets 99998>99999", "early": "stock.py:29 sets >'set at the start'", "middle": timeline.ErrNotKept.Error(),
	} {
		if _, got := back(t, r, at, path); got != want {
			t.Errorf("%s leads to %q, want %q", path, got, want)
		}
	}
	if r = b.recorded("test_stock.py::test_dies_on_time"); r.Outcome != domain.Passed {
		t.Error("the recording kept an object alive")
	}
}

func TestAFileThatCannotBeImportedIsRecorded(t *testing.T) {
	t.Parallel()
	b := open(t, map[string]string{"rates.py": "RATES = {'eu': 2}\nHOME = RATES['us']\n", "test_rates.py": "import rates\ndef test_it(): pass\n"})
	r := b.recorded("test_rates.py")
	at := timeline.Moment{Tick: r.Failure()}
	if _, got := back(t, r, at, "RATES"); r.Frame(at).String() != "rates.py:2" || got != "rates.py:1 sets >{'eu': 2}" {
		t.Errorf("it fails at %s, and RATES leads to %q", r.Frame(at), got)
	}
	if _, _, err := b.box.Record(t.Context(), b.box.Base, b.box.Base, "test_rates.py::test_none"); err == nil {
		t.Error("a test that is not there was recorded")
	}
}

func TestAnExpressionIsEvaluatedAtAMoment(t *testing.T) {
	t.Parallel()
	b := open(t, stockFiles)
	r := b.recorded("test_stock.py::test_weight")
	tick, _ := r.Seek(r.Failure(), -1, r.Runs(domain.Place{Path: "stock.py", Line: 15}))
	outside := filepath.Join(b.box.Project, "written")
	for _, c := range []struct {
		up               int
		expression, want string
	}{
		{0, "self.items.clear()", "None"},
		{0, "[self.__weight + extra * n for n in (0, 1)], self.items", "([2, 5], {'tea': 5})"},
		{1, "heavier, shelf.weight()", "(5, 2)"},
		{0, "heavier", "NameError: name 'heavier' is not defined"},
		{0, "x = ", "SyntaxError"},
		{0, fmt.Sprintf("open(%q, 'w').close()", outside), ""},
	} {
		answer, err := b.box.Evaluate(t.Context(), b.box.Base, r, timeline.Moment{Tick: tick, Up: c.up}, c.expression)
		testkit.Must(t, err)
		if got := answer.Value.Repr + answer.Error; !strings.HasPrefix(got, c.want) || answer.Unsteady {
			t.Errorf("%s gave %+v, want %s", c.expression, answer, c.want)
		}
	}
	if _, err := os.Stat(outside); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("an expression wrote to the project: %v", err)
	}
	if _, err := b.box.Evaluate(t.Context(), b.box.Base, r, timeline.Moment{Tick: tick, Up: 2}, "1"); err == nil {
		t.Error("a frame that is not there gave a value")
	}
}

func TestSecretsAreMaskedInPartsAndAnswers(t *testing.T) {
	t.Parallel()
	b := open(t, map[string]string{
		".env":         shop[".env"],
		"test_auth.py": "def test_token():\n    token = open('.env').read().split('=')[1].strip()\n    held = {token: [token, 'x' * 189 + token]}\n    assert not held\n",
	})
	r := b.recorded("test_auth.py::test_token")
	answer, err := b.box.Evaluate(t.Context(), b.box.Base, r, timeline.Moment{Tick: r.Failure()}, "held")
	testkit.Must(t, err)
	seen, err := json.Marshal([]any{r.Recording, answer})
	testkit.Must(t, err)
	_, secret, _ := strings.Cut(shop[".env"], "=")
	if strings.Contains(string(seen), secret[:8]) || !slices.ContainsFunc(r.Objects, func(o domain.Object) bool { return o.Class == "dict" }) {
		t.Errorf("found in %s", seen)
	}
}
