version: 1
packs: []
rules:
  - {id: refused, title: Refused, class: infra, match: {contains: connection refused}}
  - {id: glitch, title: Glitch, class: flake, match: {contains: known glitch}}
  - {id: compile, title: Compile, class: code, match: {regex: '\.go:\d+:\d+: '}}
  - {id: test-failed, title: Test failed, class: code, fallback: true, match: {test: .}}
