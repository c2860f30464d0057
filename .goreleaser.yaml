# goreleaser release --snapshot --clean
version: 2
project_name: patchpilot

before:
  hooks:
    # The program names itself by its absolute path, which a package cannot know; the shell finds it in PATH.
    # zsh loads its file at the first Tab, so that file must also answer that Tab.
    - |
      sh -ec '
        build=$(cd "$(mktemp -d)" && pwd -P)
        trap "rm -r $build" EXIT
        CGO_ENABLED=0 go build -trimpath -o "$build/patchpilot" .
        mkdir -p completions
        code() { "$build/patchpilot" completion "$1" > "$build/code" && sed "s|$build/||" "$build/code"; }
        code bash > completions/patchpilot.bash
        code fish > completions/patchpilot.fish
        { echo "#compdef patchpilot"; code zsh; echo "_bash_complete -o default -C patchpilot"; } > completions/_patchpilot
      '

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X patchpilot/tui/cli.version={{ .Version }}"]
    hooks:
      post:
        - cmd: uv build --wheel --out-dir dist
          env:
            - PATCHPILOT_BINARY={{ .Path }}
            - GOOS={{ .Os }}
            - GOARCH={{ .Arch }}
            - SETUPTOOLS_SCM_PRETEND_VERSION={{ replace .Version "-snapshot" ".dev0" }}

checksum:
  extra_files:
    - glob: dist/*.whl

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files: [README.md, docs/*, completions/*]

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: PatchPilot
    section: devel
    description: |-
      terminal debugger for automated Python repair
      Finds, verifies and shows a patch for a project's failing pytest tests.
    dependencies: [python3 (>= 3.9)]
    # The demo makes its own environment for pytest.
    recommends: [python3-venv]
    contents:
      - { src: completions/patchpilot.bash, dst: /usr/share/bash-completion/completions/patchpilot }
      - { src: completions/_patchpilot, dst: /usr/share/zsh/vendor-completions/_patchpilot }
      - { src: completions/patchpilot.fish, dst: /usr/share/fish/vendor_completions.d/patchpilot.fish }
      - { src: README.md, dst: /usr/share/doc/patchpilot/README.md }
      - { src: docs, dst: /usr/share/doc/patchpilot/docs, type: tree }

snapshot:
  version_template: "{{ incpatch .Version }}-snapshot"

# Packages are built locally and published nowhere.
release:
  disable: true
changelog:
  disable: true
