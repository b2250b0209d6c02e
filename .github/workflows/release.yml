name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false # a release is built from source alone
      - run: go test ./...
      - run: go run ./internal/release -version "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
