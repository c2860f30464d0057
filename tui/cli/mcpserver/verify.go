package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"patchpilot/agent"
	"patchpilot/tools/domain"
	"patchpilot/tui/plain"
)

const verifyHelp = `Judge whether a change honestly fixes the tests. With no arguments it judges the working tree against git's HEAD, and
names tests that were deleted, skipped or loosened, and code that special-cases a test. With "patch" it judges that diff against the
folder as it is, without applying it. Only "passes": true means that nothing fails and nothing is left for a person to review.`

type verifyArgs struct {
	Patch *string `json:"patch,omitempty" jsonschema:"a unified diff, with paths relative to the project"`
	Base  string  `json:"base,omitempty" jsonschema:"the git revision to judge the working tree against; HEAD if left out"`
}

type judgement struct {
	Passes  bool   `json:"passes"`
	Summary string `json:"summary"`
	domain.Review
	cuts
}

func (s *server) verify(ctx context.Context, args verifyArgs, progress func(domain.Progress)) (reply judgement, err error) {
	var tests *domain.Tests
	var text strings.Builder
	switch {
	case args.Patch == nil:
		reply.Review, tests, err = agent.VerifyTree(ctx, s.box, cmp.Or(args.Base, "HEAD"), progress)
		plain.Review(&text, reply.Review)
	case args.Base != "":
		return reply, errors.New("give patch or base, not both: a patch is judged against the folder as it is")
	default:
		progress(domain.Progress{Text: "running the tests without the patch, and with it"})
		reply.Verdict, tests, err = agent.Verify(ctx, s.box, []byte(*args.Patch))
		if tests.Green() && reply.Ruling == domain.NoProgress {
			reply.Ruling = domain.NeverFailing
			text.WriteString("never failing: The tests pass with the patch, and passed without it too.\n")
		}
		plain.Verdict(&text, reply.Verdict)
	}
	s.learn(tests)
	reply.Summary, _, _ = strings.Cut(text.String(), "\n")
	reply.Passes = reply.Review.Passes()
	return reply, err
}
