package history

import "path/filepath"

// Discard removes a run that a later one has made pointless. If it cannot, Prune will.
func (s Store) Discard(id string) { _, _ = remove([]string{filepath.Join(s.Dir, id+extension)}) }
