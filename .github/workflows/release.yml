name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write
  id-token: write
  attestations: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Check that the tag is the program's version
        run: test "v$(go run ./cmd/tieout version --json | jq --raw-output .version)" = "$GITHUB_REF_NAME"
      - name: Fetch the licences of what is built in
        run: |
          pip install pypdfium2
          npm install --prefix ui --no-save --ignore-scripts
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
      - uses: actions/attest-build-provenance@v3
        with:
          subject-checksums: dist/checksums.txt
