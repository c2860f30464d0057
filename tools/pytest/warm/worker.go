package warm

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"patchpilot/tools/pytest"
	"patchpilot/tools/workspace"
)

// worker is one sandboxed interpreter with a tree of its own. It has one user at a time.
type worker struct {
	name   string
	runner *pytest.Runner
	life   context.Context

	tree     *workspace.Tree
	synced   *workspace.Revision // what the tree holds; nil if unknown
	process  *process
	hashSeed int
	sessions []*session // the one in use is last
}

// session is what a worker found when it collected the tests of a revision.
type session struct {
	revision string
	reply
}

func (w *worker) session() *session { return w.sessions[len(w.sessions)-1] }

// prepare leaves the worker running, with its tree and a session at the revision.
func (w *worker) prepare(ctx context.Context, revision *workspace.Revision, hashSeed int) error {
	if w.hashSeed != hashSeed {
		w.stop()
		w.hashSeed = hashSeed
	}
	if w.synced == nil || w.synced.ID() != revision.ID() {
		if err := w.sync(revision); err != nil {
			return err
		}
	}
	if w.process == nil {
		if err := w.tree.ClearScratch(); err != nil {
			return err
		}
		started, err := launch(w.life, w.runner, w.tree, hashSeed)
		if err != nil {
			return err
		}
		w.process = started
	}
	if i := slices.IndexFunc(w.sessions, func(s *session) bool { return s.revision == revision.ID() }); i >= 0 {
		kept := w.sessions[i]
		w.sessions = append(slices.Delete(w.sessions, i, i+1), kept)
		return nil
	}
	return w.open(ctx, revision.ID())
}

func (w *worker) sync(revision *workspace.Revision) (err error) {
	w.synced = nil
	if w.tree, err = revision.Workspace.Tree(w.name); err != nil {
		return err
	}
	if _, err = w.tree.Sync(w.life, revision); err == nil {
		w.synced = revision
	}
	return err
}

func (w *worker) open(ctx context.Context, revision string) error {
	if len(w.sessions) == keptRevisions {
		if _, err := w.ask(ctx, request{Verb: verbClose, Revision: w.sessions[0].revision}); err != nil {
			return err
		}
		w.sessions = w.sessions[1:]
	}
	opened, err := w.ask(ctx, request{Verb: verbOpen, Revision: revision})
	if err != nil {
		return err
	}
	w.sessions = append(w.sessions, &session{revision, opened})
	return nil
}

// ask sends one request. A worker that fails to answer is stopped, and prepare starts it again.
func (w *worker) ask(ctx context.Context, question request) (reply, error) {
	if err := ctx.Err(); err != nil {
		return reply{}, err
	}
	answer, err := w.process.ask(ctx, question)
	if err != nil {
		complaint := w.stop()
		if ctx.Err() != nil {
			return reply{}, ctx.Err()
		}
		return reply{}, fmt.Errorf("a test worker ended (%w): %s", err, complaint)
	}
	if answer.Dirty {
		err = w.sync(w.synced)
	}
	return answer, err
}

// stop ends the interpreter and returns the last line that it wrote to stderr.
func (w *worker) stop() string {
	p := w.process
	w.process, w.sessions, w.synced = nil, nil, nil
	if p == nil {
		return ""
	}
	p.kill()
	_ = p.wait()
	_, _ = p.requests.Close(), p.replies.Close()
	complaint := strings.TrimSpace(p.stderr.String())
	return complaint[strings.LastIndexByte(complaint, '\n')+1:]
}

type process struct {
	requests, replies *os.File
	decoder           *json.Decoder
	stderr            bytes.Buffer // only pytest's start-up writes here: forks are silenced
	kill              func()
	wait              func() error
}

func launch(life context.Context, runner *pytest.Runner, tree *workspace.Tree, hashSeed int) (_ *process, err error) {
	life, kill := context.WithCancel(life)
	p := &process{kill: kill}
	defer func() {
		if err != nil {
			kill()
			_, _ = p.requests.Close(), p.replies.Close()
		}
	}()
	python := append([]string{"-m", "patchpilot_probe.warm"}, runner.Args(tree)...)
	cmd, err := runner.Command(life, pytest.Launch{Tree: tree, Python: python, HashSeed: hashSeed})
	if err != nil {
		return nil, err
	}
	var theirRequests, theirReplies *os.File
	if theirRequests, p.requests, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer theirRequests.Close()
	if p.replies, theirReplies, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer theirReplies.Close()
	cmd.ExtraFiles, cmd.Stderr, cmd.WaitDelay = []*os.File{theirRequests, theirReplies}, &p.stderr, grace
	p.decoder, p.wait = json.NewDecoder(p.replies), cmd.Wait
	return p, cmd.Start()
}

func (p *process) ask(ctx context.Context, question request) (reply, error) {
	answered := make(chan struct{})
	defer close(answered)
	defer context.AfterFunc(ctx, func() {
		select {
		case <-answered:
		case <-time.After(grace):
			p.kill()
		}
	})()
	var answer reply
	err := json.NewEncoder(p.requests).Encode(question)
	if err == nil {
		err = p.decoder.Decode(&answer)
	}
	return answer, err
}
