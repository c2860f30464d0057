version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    misspell:
      ignore-rules: [behaviour, colour]
    depguard:
      # The directions in which packages may import each other: see docs/architecture.md.
      rules:
        tools:
          files: ["**/tools/**"]
          deny: [{pkg: patchpilot/agent}, {pkg: patchpilot/model}, {pkg: patchpilot/tui}, {pkg: patchpilot/benchmarks}]
        model:
          files: ["**/model/**"]
          deny: [{pkg: patchpilot/agent}, {pkg: patchpilot/tools}, {pkg: patchpilot/tui}, {pkg: patchpilot/benchmarks}]
        agent:
          files: ["**/agent/**"]
          deny: [{pkg: patchpilot/tui}, {pkg: patchpilot/benchmarks}]
        benchmarks:
          files: ["**/benchmarks/**"]
          deny: [{pkg: patchpilot/tui}]
        screens:
          files: ["**/tui/**", "!**/tui/cli/**", "!$test"]
          deny: [{pkg: patchpilot/agent$}, {pkg: patchpilot/agent/policy}, {pkg: patchpilot/agent/gate}, {pkg: patchpilot/tools$}, {pkg: patchpilot/model}]
        charm:
          files: ["!**/tui/**"]
          deny: [{pkg: github.com/charmbracelet}]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
