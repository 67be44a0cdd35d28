version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - lll
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions: # on paths where a failure loses nothing
        - (*os.File).Close
        - os.RemoveAll
    lll:
      line-length: 120
  exclusions:
    rules:
      - linters: [lll] # a struct tag cannot be broken
        source: '`[a-z]+:".*"`'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
