package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"patchpilot/tools/domain"
	"patchpilot/tools/patch"
	"patchpilot/tools/pytest"
	"patchpilot/tools/timeline"
)

const inspectHelp = `Record one test line by line, and show its stack and variables at the failure, or at a line that you name. It can
evaluate Python expressions there, and follow a variable or a field back to the lines that set it, across calls. Use it in place of
print statements. The recording is kept until the folder changes, so further questions about the same test are cheap.`

const (
	valueRoom    = 200
	answerRoom   = 800
	mostAsked    = 8
	mostFollowed = 5
)

type inspectArgs struct {
	Test     string   `json:"test" jsonschema:"a pytest id, such as tests/test_cart.py::test_total"`
	Line     string   `json:"line,omitempty" jsonschema:"path:line, to look just before that line runs; the failure if left out"`
	Hit      int      `json:"hit,omitempty" jsonschema:"which run of that line, from 1; the last if left out"`
	Up       int      `json:"up,omitempty" jsonschema:"how many calls to go up the stack"`
	Evaluate []string `json:"evaluate,omitempty" jsonschema:"Python expressions, at most 8"`
	Origin   string   `json:"origin,omitempty" jsonschema:"a variable or a field to follow back, such as total or self.items[0]"`
}

type inspection struct {
	Outcome   domain.Outcome `json:"outcome"`
	At        step           `json:"at"`
	Hits      int            `json:"hits,omitempty" jsonschema:"how often the line ran"`
	Stack     []string       `json:"stack" jsonschema:"the innermost call first"`
	Variables []value        `json:"variables"`
	Evaluated []value        `json:"evaluated,omitempty"`
	Origin    []step         `json:"origin,omitempty" jsonschema:"the lines that led to the value, the latest first"`
	Notes     []string       `json:"notes,omitempty"`
	cuts
}

type step struct {
	domain.Frame
	Source string `json:"source"`
	Does   string `json:"does,omitempty"`
}

type value struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	Error string `json:"error,omitempty"`
}

// recording is the last one that was made.
type recording struct {
	*timeline.Timeline
	key string
}

func (s *server) inspect(ctx context.Context, args inspectArgs, progress func(domain.Progress)) (reply inspection, err error) {
	if len(args.Evaluate) > mostAsked {
		return reply, fmt.Errorf("evaluate takes at most %d expressions", mostAsked)
	}
	progress(domain.Progress{Text: "recording the test"})
	t, err := s.record(ctx, args.Test)
	if err != nil {
		return reply, err
	}
	at, hits, err := momentOf(t, args)
	if err != nil {
		return reply, err
	}
	reply = inspection{Outcome: t.Outcome, At: s.step(ctx, t, at, ""), Hits: hits, Variables: []value{}}
	if at.Up == 0 {
		reply.At.Does = t.Ticks[at.Tick].Exit
	}
	for up := range t.Ticks[at.Tick].Stack {
		frame := t.Frame(timeline.Moment{Tick: at.Tick, Up: up})
		reply.Stack = append(reply.Stack, frame.String()+" in "+frame.Function)
	}
	for _, variable := range t.Variables(at) {
		reply.Variables = append(reply.Variables, value{Name: variable.Path, Value: t.Text(variable, valueRoom)})
	}
	if t.Cut {
		reply.Notes = append(reply.Notes, "the test ran more lines than were kept, so its middle is missing")
	}
	for _, expression := range args.Evaluate {
		answer, err := s.box.Evaluate(ctx, s.box.Base, t, at, expression)
		if err != nil {
			answer = &domain.Evaluation{Error: err.Error()}
		}
		given := value{Name: expression, Error: answer.Error}
		if own, variable := timeline.Evaluated(answer); answer.Error == "" {
			given.Value = own.Text(variable, answerRoom)
		}
		if reply.Evaluated = append(reply.Evaluated, given); answer.Unsteady {
			reply.Notes = lo.Uniq(append(reply.Notes, "the test was run again for the expressions, and had other values than in the recording"))
		}
	}
	if args.Origin != "" {
		err = s.followBack(ctx, t, at, args.Origin, &reply)
	}
	return reply, errors.Join(err, ctx.Err())
}

func (s *server) record(ctx context.Context, test string) (*timeline.Timeline, error) {
	// Reading refuses whatever lies outside the project.
	if _, err := s.box.Base.Read(pytest.FileOf(test)); err != nil {
		return nil, fmt.Errorf("test must be a pytest id of this project: %w", err)
	} else if !strings.Contains(test, "::") {
		return nil, fmt.Errorf("%s is a file; name one test in it, as in %[1]s::test_name", test)
	}
	if key := s.box.Base.ID() + test; s.recorded.key != key {
		made, _, err := s.box.Record(ctx, s.box.Base, s.box.Base, test)
		if err != nil {
			return nil, err
		} else if len(made.Ticks) == 0 {
			return nil, fmt.Errorf("%s passes without running a line of the project", test)
		}
		s.recorded = recording{timeline.New(made), key}
	}
	return s.recorded.Timeline, nil
}

func momentOf(t *timeline.Timeline, args inspectArgs) (at timeline.Moment, hits int, err error) {
	at = timeline.Moment{Tick: t.Failure(), Up: args.Up}
	if args.Line == "" && args.Hit != 0 {
		return at, 0, errors.New("hit needs a line")
	}
	if args.Line != "" {
		colon := strings.LastIndexByte(args.Line, ':')
		number, err := strconv.Atoi(args.Line[colon+1:])
		if colon < 1 || err != nil {
			return at, 0, errors.New("line must be a path and a number, as in cart.py:12")
		}
		runs := t.Runs(domain.Place{Path: args.Line[:colon], Line: number})
		ticks := lo.Filter(lo.Range(len(t.Ticks)), func(tick, _ int) bool { return runs(tick) })
		if hits = len(ticks); hits == 0 || args.Hit < 0 || args.Hit > hits {
			return at, 0, fmt.Errorf("the recording has %s of %s", domain.Count(hits, "run"), args.Line)
		}
		at.Tick = ticks[lo.CoalesceOrEmpty(args.Hit, hits)-1]
	}
	if depth := len(t.Ticks[at.Tick].Stack); args.Up < 0 || args.Up >= depth {
		return at, 0, fmt.Errorf("up must be from 0 to %d there", depth-1)
	}
	return at, hits, nil
}

func (s *server) followBack(ctx context.Context, t *timeline.Timeline, at timeline.Moment, path string, reply *inspection) error {
	variable, found := t.Find(at, path)
	if !found {
		names := lo.Map(reply.Variables, func(v value, _ int) string { return v.Name })
		return fmt.Errorf("there is no %s at %s; the variables there are %s", path, reply.At.Place, strings.Join(names, ", "))
	}
	for found && len(reply.Origin) < mostFollowed {
		write, why := t.LastWrite(at, variable)
		if why != nil {
			if len(reply.Origin) == 0 {
				reply.Notes = append(reply.Notes, path+": "+why.Error())
			}
			break
		}
		does := fmt.Sprintf("%s %s: %s", write.Verb, variable.Path, write.Now)
		if write.Was != "" {
			does += ", which was " + write.Was
		}
		at = timeline.Moment{Tick: write.Tick}
		reply.Origin = append(reply.Origin, s.step(ctx, t, at, does))
		variable, found = t.Find(at, write.Path)
	}
	return nil
}

func (s *server) step(ctx context.Context, t *timeline.Timeline, at timeline.Moment, does string) step {
	frame := t.Frame(at)
	text, _ := s.box.Base.Text(ctx, frame.Path) // a line without its source is still worth naming
	line, _ := lo.Nth(strings.Split(patch.Normalized(text), "\n"), frame.Line-1)
	return step{frame, s.box.Base.Workspace.Redact(strings.TrimSpace(line)), does}
}
