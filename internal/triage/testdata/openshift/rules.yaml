version: 1
packs: []
rules:
  - {id: refused, title: Refused, class: infra, general: true, match: {contains: connection refused}}
  - {id: slow-start, title: Slow start, class: flake, match: {contains: server not ready}}
  - {id: time-limit, title: Time limit, class: infra, general: true, retest: false, match: {contains: Process did not finish before}}
  - {id: assertion, title: Assertion, class: code, general: true, fallback: true, match: {contains: Expected}}
  - {id: e2e, title: End to end, class: product, general: true, fallback: true, match: {test: '\[Suite:'}}
  - {id: pod-refused, title: Pod refused, class: infra, retest: false, whole_job: true, match: {status: Pod can not be created}}
  - {id: quota, title: Quota, class: infra, whole_job: true, symptoms: [pod-refused], match: {status: exceeded quota}}
