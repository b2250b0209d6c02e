# In each case, one failed test has the glitch in its own output and another has
# not. The first must be a flake, and the second must stay unexplained.
version: 1
packs: []
rules:
  - {id: glitch, title: Glitch, class: flake, match: {output: known glitch}}
