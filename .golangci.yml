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
          deny: [{pkg: patchpilot/agent$}, {pkg: patchpilot/agent/policy}, {pkg: patchpilot/agent/gate}, {pkg: patchpilot/agent/watch}, {pkg: patchpilot/tools$}, {pkg: patchpilot/model}]
        leaves:
          list-mode: lax
          files: ["**/tools/domain/*.go", "**/tools/safe/*.go", "**/tools/search/rank/*.go", "!$test"]
          deny: [{pkg: patchpilot/}]
        above-domain:
          list-mode: lax
          files: ["**/tools/patch/*.go", "**/tools/fuzz/*.go", "**/tools/git/*.go", "!$test"]
          allow: [patchpilot/tools/domain]
          deny: [{pkg: patchpilot/}]
        above-patch:
          list-mode: lax
          files: ["**/tools/python/*.go", "**/agent/event/*.go", "!$test"]
          allow: [patchpilot/tools/domain, patchpilot/tools/patch]
          deny: [{pkg: patchpilot/}]
        sandbox:
          list-mode: lax
          files: ["**/tools/sandbox/*.go", "!$test"]
          allow: [patchpilot/tools/sandbox/jail]
          deny: [{pkg: patchpilot/}]
        templates:
          list-mode: lax
          files: ["**/tools/search/template/*.go", "!$test"]
          allow: [patchpilot/tools/domain, patchpilot/tools/patch, patchpilot/tools/python, patchpilot/tools/failure, patchpilot/tools/search/rank]
          deny: [{pkg: patchpilot/}]
        policies:
          files: ["**/agent/policy/**", "!$test"]
          deny: [{pkg: patchpilot/agent/gate}]
        test-support:
          files: ["!$test"]
          deny: [{pkg: patchpilot/tools/testkit}, {pkg: patchpilot/model/modeltest}]
        charm:
          files: ["!**/tui/**"]
          deny: [{pkg: github.com/charmbracelet}]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
