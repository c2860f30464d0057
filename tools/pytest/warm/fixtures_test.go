package warm_test

import (
	"testing"

	"patchpilot/tools/domain"
	"patchpilot/tools/pytest"
	"patchpilot/tools/pytest/warm"
	"patchpilot/tools/testkit"
)

func TestASlowSharedFixtureIsNotChargedToTheTestThatComesFirst(t *testing.T) {
	t.Parallel()
	p := open(t, map[string]string{"lib.py": "def one():\n    return 1\n", "test_lib.py": `
import pytest, time, lib
@pytest.fixture(scope="session", autouse=True)
def database():
    end = time.process_time() + 0.3
    while time.process_time() < end:
        sum(range(10000))
def test_pays(): pass
def test_one(): assert lib.one() == 1
`})
	if unknown := p.coverage.Unknown(); len(unknown) > 0 {
		t.Errorf("%v could not be followed", unknown)
	}
	if result := p.try(t, trial("test_one", "return 1", "return 2 - 1"))[0]; len(result.Fixed) != 1 {
		t.Errorf("got %+v, want the test to pass", result)
	}
}

var djangoProject = map[string]string{
	"pytest.ini":       "[pytest]\nDJANGO_SETTINGS_MODULE = settings\n",
	"settings.py":      "INSTALLED_APPS = ['shop']\nDATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'db'}}\n",
	"shop/__init__.py": "",
	"shop/models.py": `from django.db import models
import lib
class Item(models.Model): pass
def stock(sender, **_):
    Item.objects.bulk_create(Item() for _ in range(lib.opening()))
models.signals.post_migrate.connect(stock)
`,
	"lib.py": "def opening():\n    return 2\ndef count(items):\n    return items.count() + 1\n",
	"test_lib.py": `
import lib
from shop.models import Item
def test_count(db):
    Item.objects.create()
    assert lib.count(Item.objects) == 3
`,
}

func TestDjangosDatabaseIsBuiltOnceUnlessAnEditWouldChangeIt(t *testing.T) {
	t.Parallel()
	base := testkit.Python(t)
	python, err := pytest.Environment(t.Context(), base, []string{"pytest==" + base.Pytest, "django", "pytest-django"}, nil)
	testkit.Must(t, err)
	runner, code := testkit.Open(t, python, testkit.Project(t, djangoProject), pytest.Options{})
	p := start(t, runner, code)
	if !p.coverage.AtImport(domain.Place{Path: "lib.py", Line: 2}) {
		t.Error("the database was not built before the tests")
	}
	right := trial("test_count", " + 1", "")
	trials := []warm.Trial{trial("test_count", "+ 1", "+ 2"), right, right, trial("test_count", "return 2", "return 1")}
	for i, result := range p.try(t, trials...) {
		if (len(result.Fixed) == 1) != (i > 0) {
			t.Errorf("trial %d: got %+v", i, result)
		}
	}
}

func TestALineCachedByArgumentCountsOnlyTheTestsThatRanIt(t *testing.T) {
	t.Parallel()
	p := open(t, map[string]string{"lib.py": "import functools\n@functools.cache\ndef twice(n):\n    return n + 2\n", "test_lib.py": `
import pytest, lib
def test_fails(): assert lib.twice(-1) == -2
@pytest.mark.parametrize("n", range(12))
def test_calls(n): lib.twice(n)
def test_other(): pass
`})
	if got := p.coverage.Passes("lib.py")[4]; got != 12 {
		t.Errorf("%d passing tests ran the line, want 12", got)
	}
}
