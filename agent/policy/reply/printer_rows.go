package reply

import (
	"slices"
	"strings"

	"patchpilot/tools/python"
)

// rows writes one statement at an indent. If it corrects an old one, the rows that they share and
// the comments that the model dropped come from that.
func (w *printer) rows(old, written *python.Statement, indent string) {
	rows := w.shifted(written, indent)
	if old != nil {
		rows = corrected(w.shifted(old, indent), rows)
	}
	rows[0].Indent = indent
	for _, row := range rows {
		w.out.WriteString(row.String())
	}
}

// shifted moves a statement's rows to an indent, keeping their places relative to the first.
func (w *printer) shifted(s *python.Statement, indent string) []python.Row {
	rows := slices.Clone(s.Rows)
	isOld := slices.Contains(w.old, s)
	for i, row := range rows {
		hanging, under := strings.CutPrefix(row.Indent, s.Indent())
		if w.step == "\t" && !isOld {
			hanging = strings.ReplaceAll(hanging, "    ", "\t")
		}
		if under && !row.Blank() {
			rows[i].Indent = indent + hanging
		}
	}
	return rows
}

func corrected(old, written []python.Row) []python.Row {
	written = slices.DeleteFunc(written, func(row python.Row) bool {
		return row.Code == "" && slices.ContainsFunc(old, func(o python.Row) bool { return o.Remark() == row.Remark() })
	})
	oldCode := slices.DeleteFunc(slices.Clone(old), func(row python.Row) bool { return row.Code == "" })
	var rows []python.Row
	for _, p := range align(rowKeys(oldCode), rowKeys(written)) {
		if p.old >= 0 && len(rows) > 0 && !rows[len(rows)-1].Continued() {
			rows = append(rows, above(old, oldCode[p.old])...)
		}
		switch {
		case p.same:
			rows = append(rows, oldCode[p.old])
		case p.new >= 0:
			row := written[p.new]
			if p.old >= 0 && row.Remark() == "" && !row.Continued() {
				row.Comment = oldCode[p.old].Comment
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// above returns the comments and blank rows just before one row of a statement.
func above(rows []python.Row, row python.Row) []python.Row {
	end := slices.IndexFunc(rows, func(r python.Row) bool { return r.Line == row.Line })
	start := end
	for start > 0 && rows[start-1].Code == "" {
		start--
	}
	return rows[start:end]
}

func rowKeys(rows []python.Row) []string {
	keys := make([]string, len(rows))
	for i, row := range rows {
		for _, token := range row.Tokens {
			keys[i] += plainString(token, false) + separator
		}
		if row.Continued() {
			keys[i] += "\\"
		}
	}
	return keys
}
