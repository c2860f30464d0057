package template

import (
	"maps"
	"slices"
	"strings"

	"patchpilot/tools/python"
)

// addWarning gives the warning that a test waits for: whenever a function is called, or in a special case.
func addWarning(s site) {
	function := s.function()
	if function == nil || !s.standsAlone(s.statement) || len(s.clues.Raised) > 0 {
		return
	}
	subject := function.Attr("name")
	if class := function.Enclosing(python.ClassDef); isSpecial(subject) && class != nil {
		subject = class.Attr("name")
	}
	for _, category := range s.awaitedWarnings() {
		message := subject + " is deprecated"
		if s.clues.Warning != "" {
			message = s.clues.Warning
		} else if !strings.Contains(category, "Deprecation") {
			continue // nothing says what it should warn of
		}
		class, imports := s.exceptionName(category)
		callee := either(s.knows("warn") && !s.knows("warnings"), "warn", "warnings.warn")
		if !s.knows("warn") && !s.knows("warnings") {
			imports = append(imports, s.importLine("import warnings"))
		}
		code := callee + "(" + s.literal(message) + ", " + class + ", stacklevel=2)"
		offer := func(splice Splice, more ...features) {
			s.offerAll("give the expected warning", append(slices.Clone(imports), splice), more...)
		}
		if s.statement == firstStatement(function) {
			offer(s.before(s.statement, code), when(s.clues.Use(subject), "warn/in-test"))
		}
		for _, p := range s.guardCases() {
			offer(s.guard(p.holds, code), is("warn/special-case"), p.features)
		}
	}
}

func (s site) awaitedWarnings() []string {
	if s.clues.Use("deprecated_call") {
		return []string{"DeprecationWarning"}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.clues.Names)), func(name string) bool { return !strings.HasSuffix(name, "Warning") })
}
