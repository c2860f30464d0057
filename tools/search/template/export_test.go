package template

// IDs lists every template.
func IDs() []string {
	ids := []string{"syntax"}
	for _, t := range statementTemplates {
		ids = append(ids, t.id)
	}
	for _, t := range nodeTemplates {
		ids = append(ids, t.id)
	}
	return ids
}
