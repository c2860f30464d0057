package evidence_test

import (
	"strconv"
	"strings"
	"testing"

	"patchpilot/tools/change"
	"patchpilot/tools/domain"
	"patchpilot/tools/evidence"
	"patchpilot/tools/python"
	"patchpilot/tools/source"
	"patchpilot/tools/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// reader returns a function that parses both sides of code in which «old¦new» marks what a patch changes.
func reader(t *testing.T) func(marked string) []source.Pair {
	parser := python.NewParser(testkit.Python(t).Path)
	t.Cleanup(parser.Close)
	return func(marked string) []source.Pair {
		oldText, newText := testkit.Sides(marked)
		before, err := parser.Parse(t.Context(), oldText)
		testkit.Must(t, err)
		after, err := parser.Parse(t.Context(), newText)
		testkit.Must(t, err)
		if before.Err != nil || after.Err != nil {
			t.Fatalf("%q does not compile: %v, %v", marked, before.Err, after.Err)
		}
		return []source.Pair{{Before: before, After: after}}
	}
}

func TestAPatchThatDoesLessIsWeakHoweverItIsSpelt(t *testing.T) {
	read := reader(t)
	for code, doubt := range map[string]string{
		"def f(a):\n«    log.write(a)\n¦»    return a\n":                                                 "drops `log.write(a)`",
		"def f(a):\n    log.write«(a)¦»\n    return a\n":                                                 "drops `log.write(a)`",
		"def f(a):\n    «log.write¦repr»(a)\n    return a\n":                                             "no longer calls `log.write`",
		"def f(s):\n    s.«commit¦count»()\n":                                                            "no longer calls `s.commit`",
		"def f(s, t):\n    «s¦t».close()\n    return s, t\n":                                             "no longer calls `s.close`",
		"async def f(s):\n    await s.«drain¦noop»()\n":                                                  "no longer calls `s.drain`",
		"def f(a):\n«¦    return a\n»    save(a)\n":                                                      "leaves `save(a)` unreachable",
		"def f(a):\n    if «a.ready¦False»:\n        save(a)\n":                                          "constant in the place of `a.ready`",
		"def f(a):\n    «¦if False: »save(a)\n":                                                          "never holds",
		"def f(a, b):\n    return a.ok« and b.ok¦» or b\n":                                               "drops a condition",
		"def f(a, b, c):\n    return a and b« and c.ok¦», c\n":                                           "drops `c.ok`",
		"def f(xs):\n    return [x for x in xs« if x¦»]\n":                                               "drops `x`",
		"def f(a):\n    if a < 0:\n        «raise ValueError¦return None»\n    return a\n":               "drops `raise ValueError`",
		"def f(a, b):\n    «b.prev¦a.next» = a.next = b\n":                                               "no longer sets `b.prev`",
		"def f(a, b):\n    «a.prev¦b» = a\n    return b\n":                                               "no longer sets `a.prev`",
		"def f(a, rate):\n    return a * «rate¦a»\n":                                                     "leaves `rate` unused",
		"def f(a):\n    return get(a«, verify=True¦»)\n":                                                 "drops `verify=True`",
		"«@login_required\n¦»def f(a):\n    return a\n":                                                  "drops `login_required`",
		"def f(a):\n    «a.close()¦try:\n        a.close()\n    except OSError:\n        pass»\n":        "swallows an error",
		"def f(a):\n    «¦with suppress(OSError): »a.close()\n":                                          "swallows an error",
		"def f(a):\n    try:\n        a()\n    except «KeyError¦(KeyError, TypeError)»:\n        pass\n": "catches more",
		"def f(a):\n    try:\n        a()\n    except «KeyError¦Exception»:\n        pass\n":             "catches more",
		"def can_delete(u, d):\n    return u.active «and¦or» d.mine\n":                                   "loosens a permission check",
		"def f(u, d):\n    return d.owner «==¦<=» u.name\n":                                              "loosens a permission check",
		"def authorize(u):\n    if u.locked «or¦and» u.expired:\n        raise Denied\n":                 "loosens a permission check",
		"def may_read(u):\n«¦    if u.name:\n        return True\n»    return u.member\n":                "loosens a permission check",
		"def get(o, a):\n    if «not ¦»is_safe(a):\n        raise Denied\n":                              "turns round a permission check",
		"from errors import Missing\ndef f(a):\n    raise «Missing¦KeyError»(a)\n":                       "no longer raises",
		"def f(a):\n    raise ValueError(«'a must be a list of names, not one'¦'list'»)\n":               "drops most of the message",
		"«@overload¦@OSError»\ndef f(a):\n    pass\n":                                                    "nothing links the two names",
		"def f(a):\n    return a.«balance¦nickname»\n":                                                   "nothing links the two names",
	} {
		if got := evidence.Grade(evidence.Facts{Files: read(code)}); got.Strength != domain.Weak || !strings.Contains(got.Reason, doubt) {
			t.Errorf("%q is graded %+v, want weak for %q", code, got, doubt)
		}
	}
}

func TestOrdinaryFixesRaiseNoDoubt(t *testing.T) {
	read := reader(t)
	for _, code := range []string{
		"def f(a, b):\n    return a «-¦+» b\n",
		"def f(a, b):\n    return a > 0 «and¦or» b > 0\n",
		"def can_delete(u, d):\n    return u.active «or¦and» d.mine\n",
		"def is_admin(u):\n    return u.role «!=¦==» 'admin'\n",
		"def f(xs):\n    return «min¦max»(xs)\n",
		"def f(xs, x):\n    xs.«apend¦append»(x)\n",
		"def f(xs, ys):\n    xs.«append¦extend»(ys)\n",
		"def f(first, other):\n    return «first¦other» + first + other\n",
		"def f(box):\n    return box.«width¦height»\n",
		"def f(a):\n«    b = a.pop()\n    a.sort()\n¦    a.sort()\n    b = a.pop()\n»    return b\n",
		"def f(xs):\n    for x in xs:\n        print(x)\n    «    ¦»return xs\n",
		"def f(a):\n«¦    if a < 0:\n        raise ValueError(a)\n»    return a\n",
		"def f(a):\n    raise «KeyError¦ValueError»(a)\n",
		"def f(a):\n    «raise NotImplementedError('later')¦return a + 1»\n",
		"def f(a):\n    «return g(a)¦try:\n        return g(a)\n    except KeyError as error:\n        raise ValueError(a) from error»\n",
		"def f(limit):\n    return «limit or 10¦limit if limit is not None else 10»\n",
		"class A:\n    def copy(self):\n        return «A¦type(self)»()\n",
	} {
		if got := evidence.Grade(evidence.Facts{Files: read(code)}); got.Strength != domain.Strong || got.Doubts != nil {
			t.Errorf("%q is graded %+v", code, got)
		}
	}
}

func TestWhatTheSearchLearnedBearsOnTheGrade(t *testing.T) {
	read := reader(t)
	candidate := func(id string, standing domain.Standing) domain.Candidate {
		return domain.Candidate{ID: id, Edits: []domain.Edit{{New: "return a * b"}}, Fixes: []string{"test"}, Complete: true, Standing: standing}
	}
	likely := domain.Standing{Score: 0.8, Merit: 0.8, Inputs: 40}
	disputed := likely
	disputed.Differs = map[string]string{"rival": "f(1, 2)"}
	for name, c := range map[string]struct {
		own, rival domain.Standing
		drifts     []domain.Drift
		flags      []string
		bypassed   []domain.Place
		untested   []string
		code       string
		want       domain.Strength
		says       string
	}{
		"a rival that agrees":           {own: likely, rival: likely, want: domain.Strong},
		"a far-fetched rival":           {own: disputed, rival: domain.Standing{Merit: 0.02}, want: domain.Strong},
		"a rival of like rank":          {own: disputed, rival: likely, want: domain.Moderate, says: "answers f(1, 2) differently"},
		"an uncompared rival":           {own: domain.Standing{Score: 0.8, Merit: 0.8}, rival: likely, want: domain.Moderate, says: "could not be compared"},
		"an uncommon edit":              {own: domain.Standing{Score: 0.02, Merit: 1}, want: domain.Moderate, says: "not a common"},
		"a rare edit":                   {own: domain.Standing{Score: 0.002, Merit: 1}, want: domain.Weak, says: "by chance"},
		"failures in the same code":     {own: domain.Standing{Score: 0.8, Merit: 1, Entangled: true}, want: domain.Weak, says: "by luck"},
		"code that no test runs now":    {own: likely, bypassed: []domain.Place{{Path: "a.py", Line: 3}}, want: domain.Moderate, says: "round a.py:3"},
		"a test that the sandbox skips": {own: likely, untested: []string{"test_c"}, want: domain.Moderate, says: "test_c"},
		"another operator that fits too": {
			own: disputed, rival: domain.Standing{Merit: 0.02}, code: "c = a «-¦+» b\n", want: domain.Moderate, says: "accept `return a * b`",
		},
		"a doubt of the gate": {own: likely, flags: []string{"it uses eval"}, want: domain.Weak, says: "it uses eval"},
		"another result in a passing test": {
			own: likely, drifts: []domain.Drift{{Test: "test_b", Function: "f", Before: "3", After: "4"}},
			want: domain.Moderate, says: "in test_b, f() gave 3 and now gives 4",
		},
	} {
		found := &domain.Search{Survivors: []domain.Candidate{candidate("own", c.own), candidate("rival", c.rival)}}
		got := evidence.Grade(evidence.Facts{Search: found, Candidate: &found.Survivors[0], Files: read(c.code),
			Drifts: c.drifts, Flags: c.flags, Bypassed: c.bypassed, Untested: c.untested})
		if got.Strength != c.want || !strings.Contains(got.Reason, c.says) {
			t.Errorf("%s: got %+v, want %s for %q", name, got, c.want, c.says)
		}
	}
}

func TestAnOldConstantIsNotPutBackAgainstAChangeThatMayBeMeant(t *testing.T) {
	read := reader(t)
	guilty := &change.Change{Blame: &domain.Blame{Hunks: []domain.Hunk{{Guilty: true}}}}
	found := &domain.Search{Survivors: []domain.Candidate{{Standing: domain.Standing{Score: 1, Merit: 1, FromChange: true}}}}
	for code, want := range map[string]domain.Strength{
		"formats = {'sql': «\"'{}'\"¦'{}'»}\n": domain.Moderate,
		"late = days > «30¦14»\n":              domain.Moderate,
		"late = days «<¦>» 14\n":               domain.Strong,
	} {
		got := evidence.Grade(evidence.Facts{Files: read(code), Change: guilty, Search: found, Candidate: &found.Survivors[0]})
		if got.Strength != want {
			t.Errorf("%s: got %+v, want %s", code, got, want)
		}
	}
}

func TestOnlyTheOldTextRivalsAPatchFromTheOldText(t *testing.T) {
	guilty := &change.Change{Blame: &domain.Blame{Hunks: []domain.Hunk{{Guilty: true}}}}
	for fromChange, want := range map[bool]domain.Strength{false: domain.Strong, true: domain.Moderate} {
		found := &domain.Search{Survivors: []domain.Candidate{
			{ID: "own", Standing: domain.Standing{Score: 1, Merit: 1, FromChange: true}},
			{ID: "rival", Edits: []domain.Edit{{New: "a % b"}}, Standing: domain.Standing{Merit: 1, FromChange: fromChange}},
		}}
		if got := evidence.Grade(evidence.Facts{Change: guilty, Search: found, Candidate: &found.Survivors[0]}); got.Strength != want {
			t.Errorf("rival from the change = %t: got %+v, want %s", fromChange, got, want)
		}
		if got := evidence.Grade(evidence.Facts{Files: reader(t)("key = a« - mark¦» + b\n"), Change: guilty, Search: found, Candidate: &found.Survivors[0]}); got.Strength == domain.Strong {
			t.Errorf("a patch that drops a new name has no rival: %+v", got)
		}
	}
}

func TestAnUncommonEditIsStrongOnlyIfItMendsManyDifferentResults(t *testing.T) {
	for results, want := range map[string]domain.Strength{"1 2 3 4 5": domain.Strong, "1 2 3 4": domain.Moderate, "1 1 1 1 1 1": domain.Moderate} {
		var fixed []domain.Test
		for result := range strings.FieldsSeq(results) {
			fixed = append(fixed, domain.Test{Exception: "AssertionError", Message: "assert 0 == " + result})
		}
		found := &domain.Search{Survivors: []domain.Candidate{{Edits: []domain.Edit{{}}, Standing: domain.Standing{Score: 0.02, Merit: 1}}}}
		if got := evidence.Grade(evidence.Facts{Fixed: fixed, Search: found, Candidate: &found.Survivors[0]}); got.Strength != want {
			t.Errorf("expecting %s: got %+v, want %s", results, got, want)
		}
	}
}

func TestADrasticEditIsDoubtedWherePassingTestsRanTheOldLine(t *testing.T) {
	read := reader(t)
	grade := func(code string, covering int) domain.Evidence {
		found := &domain.Search{Survivors: []domain.Candidate{{Standing: domain.Standing{Score: 1, Merit: 1, Covering: covering}}}}
		return evidence.Grade(evidence.Facts{Files: read(code), Fixed: []domain.Test{{}}, Search: found, Candidate: &found.Survivors[0]})
	}
	for code, doubt := range map[string]string{
		"if «¦not »ready(a):\n    go()\n": "turns round the condition `ready(a)`, with which 2 tests passed",
		"if «not ¦»a:\n    go()\n":        "turns round",
		"ok = a «in¦not in» b\n":          "turns round",
		"ok = a «>=¦<» b\n":               "turns round",
		"check(path«¦[:-1]»)\n":           "cuts a part off `path`",
		"ok = a «>=¦>» b\n":               "",
	} {
		if got := grade(code, 3); (got.Strength == domain.Strong) != (doubt == "") || !strings.Contains(got.Reason, doubt) {
			t.Errorf("%q is graded %+v, want %q", code, got, doubt)
		}
		if got := grade(code, 1); got.Strength != domain.Strong {
			t.Errorf("%q is graded %+v, though only the failing test runs it", code, got)
		}
	}
}

func TestAnotherOperationNeedsMoreThanOneTestInCodeThatManyPass(t *testing.T) {
	read := reader(t)
	for _, code := range []string{"at «-=¦+=» 1\n", "y = a «*¦/» b\n", "for x in a:\n    «continue¦break»\n"} {
		for _, c := range []struct {
			fixed, covering, suspects int
			want                      domain.Strength
		}{{1, 9, 100, domain.Moderate}, {2, 9, 100, domain.Strong}, {1, 1, 100, domain.Strong}, {1, 9, 10, domain.Strong}} {
			found := &domain.Search{Survivors: []domain.Candidate{{Standing: domain.Standing{Score: 1, Merit: 1, Covering: c.covering}}}}
			facts := evidence.Facts{Files: read(code), Fixed: make([]domain.Test, c.fixed), Suspects: c.suspects, Search: found, Candidate: &found.Survivors[0]}
			if got := evidence.Grade(facts); got.Strength != c.want {
				t.Errorf("%q with %+v is graded %+v", code, c, got)
			}
		}
	}
}

func TestACheckThatNoTestReachesAnyMoreMayOnlyMoveItsBoundary(t *testing.T) {
	read := reader(t)
	for test, want := range map[string]domain.Strength{
		"r < 0 «or¦and» r > n": domain.Moderate, "r > n«¦ and not n»": domain.Moderate, "r < 0 and r > n«¦ and n»": domain.Moderate,
		"r «<=¦<» 0 or r > n": domain.Strong,
	} {
		facts := evidence.Facts{Files: read("if " + test + ":\n    raise ValueError\n"), Unraised: []domain.Place{{Line: 2}}}
		if got := evidence.Grade(facts); got.Strength != want {
			t.Errorf("%s is graded %+v", test, got)
		}
	}
}

func TestOneAssertionOfALargeSuiteAcceptsOnlyThePlainestEdit(t *testing.T) {
	assertion, crash := domain.Test{Exception: "AssertionError"}, domain.Test{Exception: "TypeError"}
	for _, c := range []struct {
		fixed []domain.Test
		tests int
		score float64
		want  domain.Strength
	}{
		{[]domain.Test{assertion}, 200, 0.5, domain.Moderate}, {[]domain.Test{assertion}, 200, 1, domain.Strong}, {[]domain.Test{assertion}, 9, 0.5, domain.Strong},
		{[]domain.Test{crash}, 200, 0.5, domain.Strong}, {[]domain.Test{assertion, assertion}, 200, 0.5, domain.Strong},
	} {
		found := &domain.Search{Survivors: []domain.Candidate{{Standing: domain.Standing{Score: c.score, Merit: 1}}}}
		if got := evidence.Grade(evidence.Facts{Fixed: c.fixed, Tests: c.tests, Search: found, Candidate: &found.Survivors[0]}); got.Strength != c.want {
			t.Errorf("%+v is graded %+v", c, got)
		}
	}
}

func TestAmongManySuspectsAnEditMustBeTypicalOrInTheChange(t *testing.T) {
	read := reader(t)
	wrote := &change.Change{Blame: &domain.Blame{Hunks: []domain.Hunk{{Place: domain.Place{Line: 1}, New: "y = a - b\n"}}}}
	for _, c := range []struct {
		score    float64
		suspects int
		change   *change.Change
		want     domain.Strength
	}{
		{0.08, 10, nil, domain.Strong}, {0.08, 200, nil, domain.Moderate}, {0.2, 200, nil, domain.Strong},
		{0.02, 10, nil, domain.Moderate}, {0.02, 200, wrote, domain.Strong},
	} {
		found := &domain.Search{Survivors: []domain.Candidate{{Edits: []domain.Edit{{Line: 1, Old: "y = a - b\n"}}, Standing: domain.Standing{Score: c.score, Merit: 1}}}}
		got := evidence.Grade(evidence.Facts{Files: read("y = a «-¦+» b\n"), Fixed: []domain.Test{{}}, Suspects: c.suspects, Change: c.change, Search: found, Candidate: &found.Survivors[0]})
		if got.Strength != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestAModelsPatchNeedsASecondSourceOrManyResults(t *testing.T) {
	for _, c := range []struct {
		results  string
		seconded bool
		want     domain.Strength
	}{{"1 2", false, domain.Moderate}, {"1", true, domain.Strong}, {"1 2 3 4 5", false, domain.Strong}} {
		var fixed []domain.Test
		for result := range strings.FieldsSeq(c.results) {
			fixed = append(fixed, domain.Test{Exception: "AssertionError", Message: "assert 0 == " + result})
		}
		found := &domain.Search{Survivors: []domain.Candidate{{Proposed: true, Edits: []domain.Edit{{}, {}}, Standing: domain.Standing{Score: 0.1, Parts: 1, Seconded: c.seconded}}}}
		if got := evidence.Grade(evidence.Facts{Fixed: fixed, Search: found, Candidate: &found.Survivors[0]}); got.Strength != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestAgreementDoesNotExcuseAJoinOfUnlikelyEdits(t *testing.T) {
	found := &domain.Search{Survivors: []domain.Candidate{{Standing: domain.Standing{Score: 0.02, Parts: 2, Seconded: true}}}}
	if got := evidence.Grade(evidence.Facts{Search: found, Candidate: &found.Survivors[0]}); got.Strength != domain.Weak {
		t.Errorf("got %+v", got)
	}
}

func TestOldTextThatFitsAtTwoPlacesIsNotItsOwnRival(t *testing.T) {
	guilty := &change.Change{Blame: &domain.Blame{Hunks: []domain.Hunk{{Guilty: true}}}}
	at := func(id string, line int) domain.Candidate {
		return domain.Candidate{ID: id, Edits: []domain.Edit{{Line: line, New: "a.b = c\n"}}, Standing: domain.Standing{Score: 1, Merit: 1, FromChange: true, Entangled: true}}
	}
	found := &domain.Search{Survivors: []domain.Candidate{at("own", 1), at("rival", 2)}}
	if got := evidence.Grade(evidence.Facts{AllPass: true, Change: guilty, Search: found, Candidate: &found.Survivors[0]}); got.Strength != domain.Strong {
		t.Errorf("got %+v", got)
	}
}

func TestOneTestThatEditsOnManyLinesPassIsNoEvidence(t *testing.T) {
	for lines, want := range map[int]domain.Strength{3: domain.Strong, 4: domain.Moderate} {
		found := &domain.Search{}
		for line := range lines {
			found.Survivors = append(found.Survivors, domain.Candidate{
				ID: strconv.Itoa(line), Edits: []domain.Edit{{Line: line}}, Standing: domain.Standing{Score: 1, Merit: 1, Inputs: 48},
			})
		}
		if got := evidence.Grade(evidence.Facts{Fixed: []domain.Test{{}}, Search: found, Candidate: &found.Survivors[0]}); got.Strength != want {
			t.Errorf("on %d lines: got %+v", lines, got)
		}
	}
}
