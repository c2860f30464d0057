package event

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"patchpilot/tools/domain"
)

// FormatVersion is the version of the JSON form of events.
const FormatVersion = 1

var bodies = map[string]Body{
	"started": Started{}, "prepared": Prepared{}, "configured": Configured{}, "noted": Noted{},
	"stored": Stored{}, "opened": Opened{}, "listed": Listed{},
	"planned": Planned{}, "observed": Observed{}, "prompted": Prompted{}, "replied": Replied{},
	"patched": Patched{}, "judged": Judged{}, "kept": Kept{}, "rolled_back": RolledBack{},
	"paused": Paused{}, "continued": Continued{}, "commanded": Commanded{}, "recorded": Recorded{}, "evaluated": Evaluated{},
	"ended": Ended{}, "updated": Updated{}, "written": Written{}, "resumed": Resumed{}, "closed": Closed{},
}

// Kind returns the name under which the event is stored.
func (e Event) Kind() string {
	for kind, body := range bodies {
		if reflect.TypeOf(body) == reflect.TypeOf(e.Body) {
			return kind
		}
	}
	return ""
}

type envelope[Data any] struct {
	Version int       `json:"v"`
	Seq     int       `json:"seq"`
	Time    time.Time `json:"time"`
	ClockMS int64     `json:"clock_ms"`
	Kind    string    `json:"kind"`
	Data    Data      `json:"data"`
}

// MarshalJSON writes the event in the form that traces and --json share.
func (e Event) MarshalJSON() ([]byte, error) {
	return domain.JSON(envelope[Body]{FormatVersion, e.Seq, e.Time, e.Clock.Milliseconds(), e.Kind(), e.Body})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (e *Event) UnmarshalJSON(data []byte) error {
	var stored envelope[json.RawMessage]
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if stored.Version != FormatVersion {
		return fmt.Errorf("it is in trace format %d and this PatchPilot reads format %d", stored.Version, FormatVersion)
	}
	empty, known := bodies[stored.Kind]
	if !known {
		return fmt.Errorf("unknown kind of event %q", stored.Kind)
	}
	body := reflect.New(reflect.TypeOf(empty))
	if err := json.Unmarshal(stored.Data, body.Interface()); err != nil {
		return err
	}
	*e = Event{stored.Seq, stored.Time, time.Duration(stored.ClockMS) * time.Millisecond, body.Elem().Interface().(Body)}
	return nil
}
