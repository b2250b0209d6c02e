# Where a case has the glitch, one failed test has it in its own output and another has
# not. The first must be a flake, and the second must stay unexplained.
version: 1
packs: []
rules:
  - {id: glitch, title: Glitch, class: flake, match: {output: known glitch}}
