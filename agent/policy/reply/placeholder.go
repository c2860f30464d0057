package reply

import (
	"regexp"
	"slices"
	"strings"

	"patchpilot/tools/domain"
	"patchpilot/tools/python"
)

var (
	// elision is a comment that stands for code.
	elision = regexp.MustCompile(`(?i)^#\W*(\.\.\.|…)|\b(rest|remainder) of (the |this |your )?(\w+ )?(code|function|method|body|logic|implementation|loop)` +
		`|\b(rest|code|lines|logic|else|cases|checks) (\w+ ){0,2}(unchanged|omitted|the same|as before|as is)\b` +
		`|^#\W*(unchanged|same as (before|above)|as before|no changes?( here| needed)?)\W*$` +
		`|\b(existing|previous|remaining|original|other|your) (code|logic|implementation)( (goes )?here)?\W*$`)
	insideFunction = regexp.MustCompile(`(?i)\b(function|method|body)\b`)
)

// Abridges reports whether an edit that a model spelled out itself puts a placeholder in the place of code.
func Abridges(edit domain.Edit) bool {
	written := python.ParseOutline(edit.Path, edit.New)
	for _, row := range written.Tail {
		if elision.MatchString(row.Remark()) && !strings.Contains(edit.Old, row.Remark()) {
			return true
		}
	}
	return len(written.Root.Body) > 0 && abridged(written, written.Root.Body, python.ParseOutline(edit.Path, edit.Old))
}

// isStub reports whether a function has no body but a placeholder.
func isStub(s *python.Statement) bool {
	if !s.IsFunction() {
		return false
	}
	if !s.Opens() && len(s.Body) == 0 {
		return isFiller(s.Tokens[len(s.Tokens)-1:])
	}
	return !slices.ContainsFunc(s.Body, func(child *python.Statement) bool { return !isFiller(child.Tokens) })
}

func isFiller(tokens []string) bool {
	return len(tokens) == 1 && (tokens[0] == "..." || tokens[0] == "pass")
}

// abridged reports whether statements of a reply hold a placeholder that the project's file does not.
func abridged(code *python.Outline, written []*python.Statement, file *python.Outline) bool {
	dots := func(s *python.Statement) bool { return slices.Equal(s.Tokens, []string{"..."}) && !isStub(s.Parent) }
	if slices.ContainsFunc(whole(written), dots) && !slices.ContainsFunc(file.Root.Whole(), dots) {
		return true
	}
	return slices.ContainsFunc(remarks(code, written), func(remark string) bool {
		return elision.MatchString(remark) && !strings.Contains(text(file), remark)
	})
}

// remarks returns the comments that belong inside some statements, with those that trail them.
func remarks(code *python.Outline, written []*python.Statement) []string {
	first, last := written[0], written[len(written)-1]
	// Comments around a definition, at its own level, are about the rest of the file.
	outside := func(row python.Row) bool {
		return first.Name() != "" && len(written) == 1 && python.IndentWidth(row.Indent) <= python.IndentWidth(first.Indent()) && !insideFunction.MatchString(row.Comment)
	}
	var rows []python.Row
	for _, statement := range whole(written) {
		if statement.Line() > first.Line() || first.Name() == "" || len(written) > 1 {
			rows = append(rows, statement.Lead...)
		}
		rows = append(rows, statement.Rows...)
	}
	trailing := code.Tail
	for _, statement := range slices.Backward(code.Root.Whole()[1:]) {
		if statement.Line() > last.Last() {
			trailing = statement.Lead
		}
	}
	var found []string
	for _, row := range append(rows, slices.DeleteFunc(slices.Clone(trailing), outside)...) {
		found = append(found, row.Remark())
	}
	return found
}
