package workspace

import "path"

var (
	litterFolders = patterns{".idea", ".vscode", ".hypothesis", ".benchmarks", "htmlcov"}
	litterFiles   = patterns{
		"*~", ".#*", "#*#", "*.swp", "*.swo", "*.swx", "4913", "*___jb_tmp___", "*___jb_old___", "*.tmp", "*.bak", "*.orig", ".ds_store",
		"*.log", "*.pyc", "*.pid", "*-wal", "*-shm", "*-journal", "nohup.out", ".coverage", ".coverage.*", "coverage.xml", "junit*.xml", ".testmondata*",
	}
)

// IsLitter reports whether a path is one that editors and test runs leave behind, and that no test depends on.
func IsLitter(name string) bool {
	return litterFiles.match(path.Base(name)) || litterFolders.matchAny(name) || cacheFolders.matchAny(name) || vcsFolders.matchAny(name)
}

// IsProgram reports whether a file is code, or settings that decide how the tests run.
func IsProgram(name string) bool {
	return isCode(name) || configFiles.match(path.Base(name)) || path.Base(name) == ".env"
}

// StartsPytest reports whether pytest reads a file, or looks for it, before it loads the project.
func StartsPytest(name string) bool {
	return configFiles.match(path.Base(name)) || path.Base(name) == "conftest.py" || startupHooks.matchAny(name)
}

// HoldsTests reports whether pytest, by default, looks for tests in a file of this name.
func HoldsTests(name string) bool { return testFiles.match(path.Base(name)) && !StartsPytest(name) }
