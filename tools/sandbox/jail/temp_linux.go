package jail

import (
	"cmp"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

const hostTemp = "/tmp"

// overlayTemp gives the command a /tmp that shows the host's files and keeps its writes in memory.
// It reports whether it could. If not, /tmp stays read-only.
func overlayTemp(plan *Plan) bool {
	// No socket answers through an overlay, and Landlock cannot hide a part of what it opens.
	hides := slices.ContainsFunc(plan.Hidden, func(path string) bool { return Within(path, hostTemp) })
	if plan.Network || hides || Within(hostTemp, plan.Writable...) {
		return false
	}
	lower, err := unix.Open(hostTemp, unix.O_PATH|unix.O_NOFOLLOW|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(lower)
	const plain, upper, work = unix.MS_NOSUID | unix.MS_NODEV, hostTemp + "/upper", hostTemp + "/work"
	if unix.Mount("tmpfs", hostTemp, "tmpfs", plain, "size=1g") != nil {
		return false
	}
	if cmp.Or(os.Mkdir(upper, 0o700), unix.Chmod(upper, 0o1777), os.Mkdir(work, 0o700)) != nil ||
		unix.Mount("overlay", hostTemp, "overlay", plain, "userxattr,lowerdir="+ownFile(lower)+",upperdir="+upper+",workdir="+work) != nil {
		_ = unix.Unmount(hostTemp, unix.MNT_DETACH) // it has only just been mounted
		return false
	}
	return true
}

// sealInTemp keeps read-only the folders of the overlay that hold the project, its interpreter or
// its copy, as they would be anywhere else.
func sealInTemp(plan *Plan) error {
	for _, folder := range neededIn(hostTemp, plan) {
		if err := unix.Mount(folder, folder, "", unix.MS_BIND, ""); err != nil {
			return err
		}
		if err := unix.MountSetattr(unix.AT_FDCWD, folder, 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}); err != nil {
			return err
		}
	}
	return nil
}

// ownTemp is /tmp, if the command has one of its own.
func ownTemp(plan *Plan) []string {
	if plan.overlaid {
		return []string{hostTemp}
	}
	return nil
}
