package workspace

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// patterns match one part of a path, in any case: a Mac does not tell .ENV from .env.
type patterns []string

func (p patterns) match(part string) bool {
	part = strings.ToLower(part)
	return slices.ContainsFunc(p, func(pattern string) bool {
		// This runs for every file of a project, where path.Match is several times slower.
		prefix, suffix, wild := strings.Cut(pattern, "*")
		rest, ok := strings.CutPrefix(part, prefix)
		return ok && (rest == "" && !wild || wild && strings.HasSuffix(rest, suffix))
	})
}

func (p patterns) matchAny(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), p.match)
}

var (
	vcsFolders   = patterns{".git", ".hg", ".svn", ".bzr", ".jj"}
	cacheFolders = patterns{
		bytecodeFolder, ".pytest_cache", ".mypy_cache", ".ruff_cache", ".pytype", ".pyre",
		".tox", ".nox", ".direnv", ".ipynb_checkpoints",
	}
	pythonFiles    = patterns{"*.py", "*.pyi", "*.pyx"}
	extensionFiles = patterns{"*.so", "*.dylib", "*.pyd"}
	databaseFiles  = patterns{"*.db", "*.db3", "*.sqlite", "*.sqlite3", "*.duckdb", "*.gpkg", "*.mbtiles", "*.mdb", "*-wal", "*.wal"}

	// Everything with such a name, or below it, is secret.
	secretPlaces = patterns{".env*", ".ssh", ".aws", ".azure", ".gnupg", ".kube", ".secrets*"}
	// These are secret unless they are Python source, such as secrets.py.
	secretFolders = patterns{"secrets", "credentials"}
	secretFiles   = patterns{
		"*.env", "*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx",
		"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "*.secret", "*.secrets", "*.token", "*.tfvars", "*.tfstate",
		".netrc", "_netrc", ".pypirc", ".npmrc", ".pgpass", ".htpasswd", ".dockercfg", ".flaskenv", "kubeconfig",
		"*credentials", "credentials.*", "*credentials.json", "secret.*", "secrets.*", "token.json",
		"client_secret*.json", "service-account*.json", "service_account*.json",
	}

	testFiles = patterns{"test_*.py", "*_test.py", "tests.py", "conftest.py"}
	// Code that only serves tests, unless a test file is named after it.
	testHelpers = patterns{
		"testutil*", "test_utils", "testhelper*", "test_helpers", "testsupport*", "test_support", "testing_util*", "testing_helper*", "testlib*",
		"*_testutils.py", "*_test_utils.py", "*_test_helpers.py", "snap_test*",
	}
	// What tests expect, as syrupy, snapshottest, ApprovalTests, pytest-mpl, VCR.py and people name it.
	expectedFolders = patterns{
		"__snapshots__", "snapshots", ".inline-snapshot", "golden*", "expected*", "approved_files", "baseline_images", "cassettes", "testdata", "test_data", "test-data",
	}
	expectedFiles = regexp.MustCompile(`(?i)\.(ambr|snap|snapshot)$|(^|[._-])(expected|golden)([._-]|$)|\.approved\.`)

	configFiles = patterns{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini", "setup.cfg", "pyproject.toml"}
	// Python or pytest loads these unasked, wherever on the import path they are.
	startupHooks = patterns{
		"sitecustomize", "sitecustomize.*", "usercustomize", "usercustomize.*",
		"*.pth", "*.pyc", bytecodeFolder, "*.dist-info", "*.egg-info",
	}
	// Outside a package, a module with one of these names is imported in place of the test runner's.
	runnerModules = patterns{"pytest", "_pytest", "pluggy", "iniconfig", "unittest", "doctest", "patchpilot_probe"}
)

func isVCS(part string) bool   { return vcsFolders.match(part) }
func isCache(part string) bool { return cacheFolders.match(part) }

func isCode(name string) bool {
	return pythonFiles.match(name) || extensionFiles.match(name) || strings.Contains(name, ".so.")
}

func isSecret(name string) bool {
	if secretPlaces.matchAny(name) {
		return true
	}
	return !isCode(name) && (secretFiles.match(path.Base(name)) || secretFolders.matchAny(path.Dir(name)))
}
