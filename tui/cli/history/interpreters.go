package history

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// Anyone can write a trace, and an interpreter is started outside the sandbox. So the store keeps
// its own record of the interpreters that this user has run each project with.

// NoteInterpreter records that the user has run a project with an interpreter.
func (s Store) NoteInterpreter(project, python string) {
	if note := s.interpreterNote(project, python); os.MkdirAll(filepath.Dir(note), 0o700) == nil {
		_ = os.WriteFile(note, nil, 0o600) // without it the interpreter is only looked for afresh
	}
}

// KnowsInterpreter reports whether the user has run a project with an interpreter.
func (s Store) KnowsInterpreter(project, python string) bool {
	_, err := os.Stat(s.interpreterNote(project, python))
	return err == nil
}

func (s Store) interpreters() string { return filepath.Join(filepath.Dir(s.Dir), "interpreters") }

func (s Store) interpreterNote(project, python string) string {
	return filepath.Join(s.interpreters(), fmt.Sprintf("%x", sha256.Sum256([]byte(project+"\x00"+python))))
}
