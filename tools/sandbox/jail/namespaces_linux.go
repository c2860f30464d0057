package jail

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const sharedMemory = "/dev/shm"

// arrangeMounts makes everything read-only but the command's own folders, which unlike Landlock
// also covers modes, owners and times. It gives the command its own /proc, /tmp, ptys and shared memory.
func arrangeMounts(plan *Plan) error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	writable, err := detach(writableMounts(plan))
	if err != nil {
		return err
	}
	if !slices.Contains(plan.Writable, "/") {
		if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}); err != nil {
			return err
		}
	}
	covered, err := detach(neededIn(sharedMemory, plan))
	if err != nil {
		return err
	}
	const plain = unix.MS_NOSUID | unix.MS_NODEV
	if err := cmp.Or(
		unix.Mount("tmpfs", sharedMemory, "tmpfs", plain, "mode=1777,size=1g"),
		unix.Mount("devpts", "/dev/pts", "devpts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=0666"),
		unix.Mount("proc", "/proc", "proc", plain|unix.MS_NOEXEC|unix.MS_RDONLY, ""),
	); err != nil {
		return err
	}
	if plan.overlaid = overlayTemp(plan); plan.overlaid {
		if err := sealInTemp(plan); err != nil {
			return err
		}
	}
	for _, m := range slices.Concat(covered, writable) {
		_ = os.Mkdir(m.path, 0o700) // it is missing only in the new /dev/shm
		if err := unix.MoveMount(m.fd, "", unix.AT_FDCWD, m.path, unix.MOVE_MOUNT_F_EMPTY_PATH); err != nil {
			return err
		}
	}
	return nil
}

// mount is a detached copy of what was at a path.
type mount struct {
	path string
	fd   int
}

func detach(paths []string) ([]mount, error) {
	var mounts []mount
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		fd, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
		if err != nil {
			return nil, &os.PathError{Op: "bind", Path: path, Err: err}
		}
		mounts = append(mounts, mount{path, fd})
	}
	return mounts, nil
}

// writableMounts puts folders that are alone in their parent on one mount, since a rename cannot
// cross mounts. Landlock still guards that parent.
func writableMounts(plan *Plan) []string {
	mounts := slices.Clone(plan.Writable)
	for i, path := range mounts {
		parent := path[:strings.LastIndexByte(path, '/')]
		entries, _ := os.ReadDir(parent)
		alone := !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !slices.Contains(plan.Writable, parent+"/"+e.Name()) })
		if plan.Landlock > 0 && len(entries) > 1 && alone {
			mounts[i] = parent
		}
	}
	return mounts
}

// neededIn lists the entries of a shared folder that hold something of the command's.
func neededIn(shared string, plan *Plan) []string {
	var needed []string
	for _, path := range slices.Concat(plan.Readable, plan.Writable) {
		if rest, ok := strings.CutPrefix(path, shared+"/"); ok {
			top, _, _ := strings.Cut(rest, "/")
			needed = append(needed, shared+"/"+top)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(needed)))
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}
