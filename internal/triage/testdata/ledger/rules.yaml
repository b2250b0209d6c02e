version: 1
packs: []
rules:
  - {id: outage, title: Outage, class: infra, general: true, match: {contains: mirror is down}}
  - {id: own-outage, title: Own outage, class: infra, match: {contains: lab is down}}
  - {id: full, title: Full, class: infra, general: true, match: {contains: disk is full}}
  - {id: glitch, title: Glitch, class: flake, match: {contains: known glitch}}
  - {id: lost, title: Runner lost, class: infra, general: true, whole_job: true, match: {any: [{contains: runner lost}, {status: runner lost}]}}
  - {id: own-lost, title: Lab lost, class: infra, whole_job: true, match: {any: [{contains: lab lost}, {status: lab lost}]}}
  - {id: style, title: Style, class: code, match: {contains: wrong style}}
  - {id: bug, title: Bug, class: product, match: {contains: known bug}}
  - {id: reset, title: Reset, class: infra, general: true, match: {all: [{contains: tools.example}, {contains: was reset}], within: 2}}
  - {id: shape, title: Shape, class: code, general: true, last_resort: true, match: {output: odd shape}}
