package results

import (
	"cmp"
	"fmt"
	"runtime"

	"patchpilot/tools/domain"
)

// Machine is where a run took place. Runs from different machines may be counted together, but
// their times are not comparable.
type Machine struct {
	System    string `json:"system"`
	Processor string `json:"processor"`
	Cores     int    `json:"cores"`
	MemoryGB  int    `json:"memory_gb"`
	Python    string `json:"python"`
	Sandbox   string `json:"sandbox"`
	Jobs      int    `json:"jobs"` // repairs at a time
}

// ThisMachine describes the hardware. The caller knows the rest.
func ThisMachine() Machine {
	processor, memory := hardware()
	return Machine{
		System:    runtime.GOOS + "/" + runtime.GOARCH,
		Processor: cmp.Or(processor, "unknown processor"),
		Cores:     runtime.NumCPU(),
		MemoryGB:  int((memory + 1<<29) >> 30),
	}
}

func (m Machine) String() string {
	return fmt.Sprintf("%s, %s, %s, %d GB; Python %s, %s, %s at a time",
		m.System, m.Processor, domain.Count(m.Cores, "core"), m.MemoryGB, m.Python, m.Sandbox, domain.Count(m.Jobs, "repair"))
}
