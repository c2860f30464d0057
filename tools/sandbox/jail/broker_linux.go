package jail

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// broker answers the system calls that the filter refers to the supervisor. It stands in for what
// namespaces or a newer Landlock would otherwise do.
type broker struct {
	plan     *Plan
	listener int
}

// call is struct seccomp_notif.
type call struct {
	id        uint64
	thread    uint32
	_         uint32
	number    uint32
	_         uint32
	_         uint64
	arguments [6]uint64
}

// answer is struct seccomp_notif_resp.
type answer struct {
	id    uint64
	value int64
	errno int32
	flags uint32
}

// errProceed lets the kernel carry out the call as it was made.
var errProceed = errors.New("proceed")

func (b *broker) ioctl(request uintptr, argument unsafe.Pointer) (int, error) {
	result, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(b.listener), request, uintptr(argument))
	if errno != 0 {
		return 0, errno
	}
	return int(result), nil
}

func (b *broker) serve() {
	for {
		c := new(call)
		switch _, err := b.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(c)); {
		case err == nil:
			go b.reply(c) // a connect may block
		case !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.ENOENT):
			unix.Close(b.listener) // referred calls now fail instead of waiting for ever
			return
		}
	}
}

func (b *broker) reply(c *call) {
	value, err := b.decide(c)
	reply := answer{id: c.id, value: int64(value)}
	if errors.Is(err, errProceed) {
		reply.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	} else if err != nil {
		errno := unix.EACCES
		errors.As(err, &errno)
		reply.errno = -int32(errno)
	}
	_, _ = b.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply)) // the caller may have died
}

func (b *broker) decide(c *call) (int, error) {
	switch c.number {
	case unix.SYS_CONNECT:
		return 0, b.connect(c)
	case unix.SYS_LISTEN:
		return 0, listen(c)
	case unix.SYS_IOCTL:
		return b.openPty(c)
	case unix.SYS_KILL:
		return 0, checkSignal(c)
	}
	return 0, b.checkMetadata(c, metadataCalls()[c.number])
}

// openPty opens the other end of the caller's own pty, since Landlock keeps it out of /dev/pts.
func (b *broker) openPty(c *call) (int, error) {
	master, err := c.borrow(0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(master)
	flags := uintptr(c.arguments[2])
	peer, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(master), unix.TIOCGPTPEER, flags|unix.O_NOCTTY)
	if errno != 0 {
		return 0, errno
	}
	defer unix.Close(int(peer))
	handOver := struct { // struct seccomp_notif_addfd
		id                      uint64
		_, source, _, openFlags uint32
	}{id: c.id, source: uint32(peer), openFlags: uint32(flags & unix.O_CLOEXEC)}
	return b.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&handOver))
}

// checkSignal lets kill reach only the command's own processes and groups.
func checkSignal(c *call) error {
	target := c.integer(0)
	if target == 0 || slices.ContainsFunc(descendants(), func(p process) bool { return p.pid == target || p.group == -target }) {
		return errProceed
	}
	return unix.ESRCH
}

func (c *call) integer(argument int) int { return int(int32(c.arguments[argument])) }

// read copies up to size bytes from where an argument points.
func (c *call) read(argument, size int) ([]byte, error) {
	memory, err := os.Open(procPath(int(c.thread), "mem"))
	if err != nil {
		return nil, err
	}
	defer memory.Close()
	data := make([]byte, size)
	n, _ := memory.ReadAt(data, int64(c.arguments[argument]))
	if n == 0 {
		return nil, unix.EFAULT
	}
	return data[:n], nil
}

func cString(data []byte) string {
	text, _, _ := bytes.Cut(data, []byte{0})
	return string(text)
}

// borrow duplicates the caller's file that an argument names.
func (c *call) borrow(argument int) (int, error) {
	status, err := os.ReadFile(procPath(int(c.thread), "status"))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "\nTgid:")
	var pid int
	if _, err := fmt.Sscan(rest, &pid); err != nil {
		return 0, err
	}
	return borrowFile(pid, c.integer(argument))
}

func borrowFile(pid, fd int) (int, error) {
	handle, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(handle)
	return unix.PidfdGetfd(handle, fd, 0)
}

// canBorrowFiles fails in most containers, and where Yama keeps a parent from tracing its children.
func canBorrowFiles() error {
	if scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope"); len(scope) > 0 && scope[0] > '1' {
		return unix.EPERM
	}
	fd, err := borrowFile(os.Getpid(), unix.Stderr)
	if err != nil {
		return err
	}
	return unix.Close(fd)
}

// openOwn opens, as the caller would see it, a path that starts at one of its files. It refuses
// one that the command may not write.
func (b *broker) openOwn(c *call, from int, path string, flags int) (int, error) {
	switch rest, viaSelf := strings.CutPrefix(path, "/proc/self/"); {
	case viaSelf:
		path = procPath(int(c.thread), rest)
	case strings.HasPrefix(path, "/"):
	case from == unix.AT_FDCWD:
		path = procPath(int(c.thread), "cwd/"+path)
	case path == "":
		path, flags = procPath(int(c.thread), "fd/"+strconv.Itoa(from)), 0
	default:
		path = procPath(int(c.thread), "fd/"+strconv.Itoa(from)+"/"+path)
	}
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC|flags, 0)
	if err != nil {
		return 0, err
	}
	resolved, err := os.Readlink(ownFile(fd))
	if err != nil || !Within(resolved, slices.Concat(b.plan.Writable, hostSharedMemory(b.plan), ownTemp(b.plan))...) {
		unix.Close(fd)
		return 0, unix.EACCES
	}
	return fd, nil
}

func ownFile(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }
