version: 2
project_name: tieout

before:
  hooks:
    - python3 tools/package_files.py build

builds:
  - &program
    id: linux-amd64
    main: ./cmd/tieout
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64]
  # Each further platform costs minutes of compiling, so .ci/try-installs leaves them out.
  - <<: *program
    id: others
    skip: '{{ isEnvSet "ONLY_LINUX_AMD64" }}'
    targets: [linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs
      - src: build/THIRD-PARTY-LICENSES.txt
        strip_parent: true
      - src: build/completions/*
        dst: completions
        strip_parent: true

nfpms:
  - formats: [deb]
    maintainer: The tieout authors
    description: Ties the figures in reports and decks to their Excel cells, and checks the work of AI agents
    license: MIT
    section: utils
    suggests: [libreoffice-writer, libreoffice-impress, bubblewrap, git]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/tieout/copyright }
      - { src: README.md, dst: /usr/share/doc/tieout/README.md }
      - { src: docs, dst: /usr/share/doc/tieout/docs, type: tree }
      - { src: build/THIRD-PARTY-LICENSES.txt, dst: /usr/share/doc/tieout/THIRD-PARTY-LICENSES.txt }
      - { src: build/completions/tieout.bash, dst: /usr/share/bash-completion/completions/tieout }
      - { src: build/completions/_tieout, dst: /usr/share/zsh/vendor-completions/_tieout }
      - { src: build/completions/tieout.fish, dst: /usr/share/fish/vendor_completions.d/tieout.fish }

checksum:
  name_template: checksums.txt

release:
  draft: true
