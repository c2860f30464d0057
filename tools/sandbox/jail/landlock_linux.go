package jail

import (
	"cmp"
	"os"
	"slices"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// The versions of Landlock from which it controls each of these.
const (
	landlockRename      = 2
	LandlockTruncate    = 3
	landlockSignals     = 6
	LandlockUnixSockets = 9
)

const (
	writeRights = landlock.AccessFSWriteFile | landlock.AccessFSRemoveDir | landlock.AccessFSRemoveFile |
		landlock.AccessFSMakeChar | landlock.AccessFSMakeDir | landlock.AccessFSMakeReg | landlock.AccessFSMakeSock |
		landlock.AccessFSMakeFifo | landlock.AccessFSMakeBlock | landlock.AccessFSMakeSym | landlock.AccessFSRefer
	rightsOfAFile = landlock.AccessFSReadFile | landlock.AccessFSWriteFile | landlock.AccessFSTruncate | landlock.AccessFSResolveUnix
)

var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts/ptmx"}

// LandlockVersion is the kernel's, or 0 if it has none that lets a file move between folders.
func LandlockVersion() int {
	if version, err := landlock.LandlockGetABIVersion(); err == nil && version >= landlockRename {
		return version
	}
	return 0
}

// restrictFiles confines the calling thread alone, which the library's upper layer cannot do.
func restrictFiles(plan *Plan) error {
	attr := landlock.RulesetAttr{HandledAccessFS: landlock.AccessFSReadFile | writeRights}
	if plan.Landlock >= LandlockTruncate {
		attr.HandledAccessFS |= landlock.AccessFSTruncate
	}
	if plan.Landlock >= landlockSignals {
		attr.Scoped |= landlock.ScopeSignal
	}
	if plan.Landlock >= LandlockUnixSockets && !plan.Network {
		attr.HandledAccessFS |= landlock.AccessFSResolveUnix
	}
	ruleset, err := landlock.LandlockCreateRuleset(&attr, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)

	writable, hidden := slices.Concat(plan.Writable, devices, ownTemp(plan)), plan.Hidden
	if plan.Namespaces {
		writable = append(writable, "/dev/pts", sharedMemory)
	} else {
		hidden = append(slices.Clone(hidden), "/dev/pts") // the user's terminals are there
		writable = append(writable, hostSharedMemory(plan)...)
	}
	for _, path := range writable {
		err = cmp.Or(err, allow(ruleset, path, attr.HandledAccessFS))
	}
	for _, path := range allBut("", hidden) {
		err = cmp.Or(err, allow(ruleset, path, landlock.AccessFSReadFile))
	}
	for _, path := range plan.Readable {
		if Within(path, hidden...) {
			err = cmp.Or(err, allow(ruleset, path, landlock.AccessFSReadFile))
		}
	}
	return cmp.Or(err, landlock.LandlockRestrictSelf(ruleset, 0))
}

// hostSharedMemory is /dev/shm, which multiprocessing needs, unless the project is in it.
func hostSharedMemory(plan *Plan) []string {
	if len(neededIn(sharedMemory, plan)) > 0 {
		return nil
	}
	return []string{sharedMemory}
}

// allBut covers everything at or below path except what is hidden, since Landlock can only allow.
func allBut(path string, hidden []string) []string {
	if slices.Contains(hidden, path) {
		return nil
	}
	if !slices.ContainsFunc(hidden, func(h string) bool { return Within(h, path) }) {
		return []string{cmp.Or(path, "/")}
	}
	entries, err := os.ReadDir(path + "/")
	if err != nil {
		return []string{cmp.Or(path, "/")} // hiding all that cannot be listed could hide Python itself
	}
	var paths []string
	for _, e := range entries {
		paths = append(paths, allBut(path+"/"+e.Name(), hidden)...)
	}
	return paths
}

func allow(ruleset int, path string, rights uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // what cannot be opened stays denied
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil || stat.Mode&unix.S_IFMT == unix.S_IFLNK {
		return nil
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= rightsOfAFile
	}
	return landlock.LandlockAddPathBeneathRule(ruleset, &landlock.PathBeneathAttr{AllowedAccess: rights, ParentFd: fd}, 0)
}
