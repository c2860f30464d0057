package sandbox

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"patchpilot/tools/sandbox/jail"
)

// ways are the plans that this kernel supports, with those that older kernels would get.
func ways(grants Grants) map[string]*Sandbox {
	newest := jail.LandlockVersion()
	older := min(newest, jail.LandlockTruncate)
	plans := map[string][]jail.Plan{"best": confinements(grants.Network)}
	if newest >= jail.LandlockTruncate {
		plans["namespaces, old Landlock"] = []jail.Plan{{Namespaces: true, Landlock: older, Broker: true}}
		plans["Landlock"] = []jail.Plan{{Landlock: newest, Broker: true}}
		plans["old Landlock"] = []jail.Plan{{Landlock: older, Broker: true}}
		plans["Landlock, no broker"] = []jail.Plan{{Landlock: newest}}
	}
	if os.Geteuid() != 0 {
		plans["namespaces"] = []jail.Plan{{Namespaces: true, Broker: true}}
	}
	best := must(newWith(grants, plans["best"]))
	all := map[string]*Sandbox{}
	for name, plan := range plans {
		// A machine that denies namespaces or the broker is tested in the ways that it has.
		if name == "best" || (best.base.Namespaces || !plan[0].Namespaces) && (connects(best) || !plan[0].Broker) {
			all[name] = must(newWith(grants, plan))
		}
	}
	return all
}

func connects(s *Sandbox) bool { return s.base.Namespaces || s.base.Broker }

func inEveryWay(t *testing.T, grants Grants, test func(*testing.T, *cell)) {
	for name, s := range ways(grants) {
		t.Run(name, func(t *testing.T) { test(t, newCell(t, s)) })
	}
}

func TestConfinesWrites(t *testing.T) {
	granted := shortTemp(t)
	inEveryWay(t, Grants{Write: []string{granted}}, func(t *testing.T, c *cell) {
		file := filepath.Join(c.outside, "file")
		before := must(os.Stat(file))
		c.failsWith("--allow-write "+c.outside, `
import shutil
file = outside + "/file"
os.symlink(file, "link")
refused("open(file, 'w')", "open('link', 'a')", "os.remove(file)", "os.rename(file, 'taken')", "os.link(file, 'hard')",
    "os.mkdir(outside + '/d')", "os.truncate(file, 0)", "os.open(file, os.O_RDONLY | os.O_TRUNC)", "shutil.rmtree(outside)",
    "os.chmod(file, 0)", "os.chmod('link', 0)", "os.fchmod(os.open(file, os.O_RDONLY), 0)", "os.utime(file, (1, 1))",
    "os.chown(file, os.getuid(), -1)", "os.setxattr(file, 'user.a', b'b')", "open('/proc/self/root' + file, 'w')")

shutil.copy2(file, os.environ["TMPDIR"] + "/copy")
os.chmod("own", 0o600), os.utime("own", (1, 1)), os.utime("link", (1, 1), follow_symlinks=False)
shutil.move("own", os.environ["HOME"])
open(args[0] + "/new", "w"), open(os.devnull, "w")
open(outside + "/new", "w")
`, granted)
		after := must(os.Stat(file))
		if after.Mode() != before.Mode() || after.ModTime() != before.ModTime() || after.Size() != before.Size() {
			t.Error("a file outside has changed")
		}
		if c.base.Landlock > 0 {
			c.passes(`os.rename(os.environ["TMPDIR"] + "/copy", "moved")`)
		}
	})
}

func TestConfinesWritesToTmp(t *testing.T) {
	shared := must(os.MkdirTemp("/tmp", "shared")) //nolint:usetesting // it must be in /tmp itself
	defer os.RemoveAll(shared)
	writeFile(t, shared+"/old", "host")
	inEveryWay(t, Grants{}, func(t *testing.T, c *cell) {
		const script = `
open(args[0] + "-new", "w")
with open(args[0] + "/old", "a") as file:
    file.write(" and test")
assert open(args[0] + "/old").read() == "host and test"
`
		if c.base.Namespaces {
			c.passes(script, shared)
		} else {
			c.failsWith("--allow-write /tmp", script, shared)
		}
		if len(existingPaths(shared+"-new")) > 0 || string(must(os.ReadFile(shared+"/old"))) != "host" {
			t.Error("the host's /tmp has changed")
		}
	})
}

func TestDescribesTheLackOfUnixSockets(t *testing.T) {
	for broker, want := range map[bool]bool{true: false, false: true} {
		if _, network := describe(jail.Plan{Namespaces: true, Landlock: 3, Broker: broker}); strings.Contains(network, "no Unix sockets") != want {
			t.Errorf("with a broker: %t, tests %s", broker, network)
		}
	}
}

// hostServices opens one listener of each kind, and returns a check that none was reached.
func hostServices(t *testing.T, folder string) (addresses []string, untouched func()) {
	abstract := "@" + folder
	var polls []func() error
	for _, at := range [][2]string{{"tcp", "127.0.0.1:0"}, {"unix", folder + "/stream"}, {"unix", abstract}} {
		l := must(net.Listen(at[0], at[1]))
		t.Cleanup(func() { l.Close() })
		addresses = append(addresses, strings.TrimPrefix(l.Addr().String(), "127.0.0.1:"))
		polls = append(polls, func() error {
			_ = l.(interface{ SetDeadline(time.Time) error }).SetDeadline(time.Now().Add(5 * time.Millisecond))
			_, err := l.Accept()
			return err
		})
	}
	for _, at := range [][2]string{{"udp", "127.0.0.1:0"}, {"unixgram", folder + "/datagram"}} {
		l := must(net.ListenPacket(at[0], at[1]))
		t.Cleanup(func() { l.Close() })
		addresses = append(addresses, strings.TrimPrefix(l.LocalAddr().String(), "127.0.0.1:"))
		polls = append(polls, func() error {
			_ = l.SetDeadline(time.Now().Add(5 * time.Millisecond))
			_, _, err := l.ReadFrom(make([]byte, 1))
			return err
		})
	}
	return addresses, func() {
		for i, poll := range polls {
			if poll() == nil {
				t.Errorf("the host's service at %s was reached", addresses[i])
			}
		}
	}
}

const dial = `
from socket import AF_UNIX, SOCK_DGRAM, MSG_FASTOPEN
tcp, stream, abstract, udp, datagram = args
tcp, udp, abstract = ("127.0.0.1", int(tcp)), ("127.0.0.1", int(udp)), "\0" + abstract[1:]
`

func TestConfinesNetwork(t *testing.T) {
	inEveryWay(t, Grants{}, func(t *testing.T, c *cell) {
		addresses, untouched := hostServices(t, c.outside)
		c.failsWith("--allow-network", dial+`
os.symlink(stream, "link")
refused("socket.socket().sendto(b'x', MSG_FASTOPEN, tcp)", "socket.socket(AF_UNIX).connect(stream)",
    "socket.socket(AF_UNIX).connect('link')", "socket.socket(AF_UNIX).connect(abstract)",
    "socket.socket(AF_UNIX, SOCK_DGRAM).sendto(b'x', datagram)", "socket.socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', datagram)",
    "s = socket.socket(type=SOCK_DGRAM); s.connect(udp); s.send(b'x'); s.settimeout(5); s.recv(1)")
socket.create_connection(tcp)
`, addresses...)
		c.failsWith("--allow-network", dial+`socket.socket(AF_UNIX).connect(stream)`, addresses...)
		untouched()

		elsewhere, untouched := hostServices(t, shortTemp(t)) // in a part of /tmp that tests seem to write
		c.failsWith("--allow-network", dial+`socket.socket(AF_UNIX).connect(stream)`, elsewhere...)
		untouched()
	})
}

func TestGrantsNetwork(t *testing.T) {
	inEveryWay(t, Grants{Network: true}, func(t *testing.T, c *cell) {
		addresses, _ := hostServices(t, c.outside)
		c.passes(dial+`socket.create_connection(tcp); socket.socket(AF_UNIX).connect(stream); refused("os.remove(stream)")`, addresses...)
	})
}

func TestKeepsOrdinaryThingsWorking(t *testing.T) {
	inEveryWay(t, Grants{}, func(_ *testing.T, c *cell) {
		c.passes(`
import multiprocessing, threading
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.map(abs, [-1]) == [1]
    pool.terminate()
socket.socketpair()
if args[0] == "false":
    sys.exit()

master, slave = os.openpty()
os.write(slave, b"x")
assert os.read(master, 1) == b"x"

def talk(family, at):
    server, client = socket.socket(family), socket.socket(family)
    server.bind(at), server.listen(), client.settimeout(30)
    thread = threading.Thread(target=client.connect, args=[server.getsockname()])
    thread.start(), thread.join()
    client.send(b"x")
    assert server.accept()[0].recv(1) == b"x"
talk(socket.AF_INET, ("localhost", 0)), talk(socket.AF_INET, ("", 0))
talk(socket.AF_UNIX, "relative"), talk(socket.AF_UNIX, os.environ["TMPDIR"] + "/s"), talk(socket.AF_UNIX, "\0" + outside)
`, strconv.FormatBool(connects(c.Sandbox)))
	})
}

func TestConfinesAccessToTheUser(t *testing.T) {
	must(python())
	home := shortTemp(t)
	t.Setenv("HOME", home)
	writeFile(t, home+"/.ssh/id_test", "key")
	writeFile(t, home+"/.config/gh/hosts.yml", "token")
	writeFile(t, home+"/.config/other", "harmless")
	master, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer terminal.Close()

	inEveryWay(t, Grants{}, func(_ *testing.T, c *cell) {
		c.passes(`
home, terminal, pid, landlock = args
refused("open(terminal, 'w')", "open(terminal)", "open('/dev/tty')", "os.kill(int(pid), 0)", "open(f'/proc/{pid}/environ')")
if int(landlock):
    refused("open(home + '/.ssh/id_test')", "open(home + '/.config/gh/hosts.yml')")
open(home + "/.config/other")
`, home, terminal.Name(), strconv.Itoa(os.Getpid()), strconv.Itoa(c.base.Landlock))
	})
}

func TestLimits(t *testing.T) {
	c := newCell(t, must(New(Grants{})))
	c.base.Limits = jail.Limits{Memory: 1 << 30, TotalMemory: 100 << 20, FileSize: 1 << 20, Processes: 10}
	c.passes(`import mmap; refused("mmap.mmap(-1, 2 << 30, mmap.MAP_PRIVATE)")`)
	c.failsWith("100 MiB of memory", `held = b"x" * (120 << 20); time.sleep(60)`)
	c.failsWith("a file to 1 MiB", `open("big", "wb").write(bytes(2 << 20))`)
	c.base.Limits.TotalMemory = 1 << 40
	c.failsWith("10 processes", `[os.fork() for _ in range(4)]; time.sleep(60)`)
}

func TestConfinesLifetime(t *testing.T) {
	for name, plans := range map[string][]jail.Plan{"best": confinements(false), "off": {{}}, "last resort": lastResort()} {
		t.Run(name, func(t *testing.T) {
			c := newCell(t, must(newWith(Grants{Off: name == "off"}, plans)))
			startDaemon(t, c.command(t.Context(), daemon))()

			ctx, cancel := context.WithCancel(t.Context())
			allKilled := startDaemon(t, c.command(ctx, daemon+"time.sleep(60)"))
			cancel()
			allKilled()

			owner := exec.Command("/proc/self/exe")
			owner.Env = append(os.Environ(), ownerVariable+"="+name, "TMPDIR="+c.outside)
			allKilled = startDaemon(t, owner)
			_ = owner.Process.Kill()
			allKilled()
		})
	}
}

func lastResort() []jail.Plan {
	plans := confinements(false)
	return plans[len(plans)-1:]
}

const ownerVariable = "SANDBOX_TEST_OWNER"

// own plays a PatchPilot that is about to be killed.
func own(way string) {
	plans := map[string][]jail.Plan{"best": confinements(false), "off": {{}}, "last resort": lastResort()}[way]
	c := cell{Sandbox: must(newWith(Grants{Off: way == "off"}, plans)), root: os.TempDir(), scratch: os.TempDir()}
	cmd := c.command(context.Background(), daemon+"time.sleep(60)")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	fmt.Println(cmd.Run())
}

func TestMain(m *testing.M) {
	Init()
	if way := os.Getenv(ownerVariable); way != "" {
		own(way)
		return
	}
	m.Run()
}
