rules:
  - id: a
    title: A
    class: product
    fixed: [4.10.3, 2024-06-30]
    match:
      all:
        - object: {}
        - object: Node
        - object: {'status.conditions[0].status': 'False'}
        - {within_time: 5, all: [{contains: one}, {contains: two}]}
        - {within_time: 0s, all: [{contains: one}, {contains: two}]}
        - {within_time: 5m, all: [{contains: one}, {test: two}]}
        - {within_time: 5m, all: [{contains: one}, {contains: two}, {output: three}]}
        - {within: 5, all: [{contains: one}, {object: {kind: Node}}]}
        - {within: 5m, all: [{contains: one}, {contains: two}]}
        - {after: rollback, contains: one}
        - {after: turn-around, test: one}
  - {id: b, title: B, class: product, match: {archive: x.tar, all: [{object: {kind: Node}}]}}
  - {id: c, title: C, class: product, match: {adjacent: true, all: [{contains: one}, {contains: two}]}}
  - {id: d, title: D, class: product, match: {adjacent: true, within: 5, files: [a.log], all: [{contains: one}, {contains: two}]}}
  - {id: e, title: E, class: product, match: {cause_line: true, regex: one}}
  - {id: f, title: F, class: product, match: {cause_line: true, output: one, min_count: 2}}
