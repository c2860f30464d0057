package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"patchpilot/agent/event"
	"patchpilot/model"
	"patchpilot/tools"
	"patchpilot/tools/domain"
)

// offerPull downloads a missing model if the person agrees. Otherwise it returns missing.
func (a *agent) offerPull(ctx context.Context, client model.Client, missing error) error {
	question := fmt.Sprintf("The model %s is not installed. Download it now?", client.Info().Name)
	for {
		answer, err := a.pause(ctx, event.Paused{Why: event.ForAnswer, Text: question})
		if err != nil {
			return err
		}
		if !answer.Yes {
			return missing
		}
		// Pausing the download brings the question back.
		if err := a.pull(ctx, client); !errors.Is(err, errInterrupted) {
			return err
		}
	}
}

func (a *agent) pull(ctx context.Context, client model.Client) error {
	name := client.Info().Name
	a.setWaiting(true)
	defer a.setWaiting(false)
	return a.attend(ctx, func(ctx context.Context) error {
		err := client.Pull(ctx, func(download model.Download) {
			a.show(domain.Progress{Text: "downloading " + name, Done: download.Done, Total: download.Total})
		})
		if err != nil {
			return err
		}
		return client.Check(ctx)
	})
}

// offerModelBeforeGivingUp holds the question back until the search has failed, because most repairs need no model.
func (a *agent) offerModelBeforeGivingUp(ctx context.Context, action event.Action) (pulled bool, err error) {
	var args tools.Finish
	client := a.advisor.missing
	if client == nil || action.Tool != tools.FinishTool || json.Unmarshal(action.Args, &args) != nil || args.Outcome != tools.Failed {
		return false, nil
	}
	switch err := a.offerPull(ctx, client, model.ErrMissing); {
	case err == nil:
		a.employ(ctx, advisor{client: client})
		return true, nil
	case errors.Is(err, errInterrupted) || ctx.Err() != nil:
		return false, err
	case !errors.Is(err, model.ErrMissing):
		a.warn("%v", err)
	}
	a.advisor.missing = nil
	return false, nil
}
