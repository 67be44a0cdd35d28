version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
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
    depguard: # each layer imports only those below it
      rules:
        search:
          files: ["**/search/**", "!$test"]
          deny:
            - {pkg: github.com/netdse/netdse/simcore, desc: a search knows nothing of networks}
            - {pkg: github.com/netdse/netdse/internal, desc: a search knows nothing of networks}
        below-spaces:
          files: ["**/simcore/**", "**/search/**", "!$test"]
          deny:
            - {pkg: github.com/netdse/netdse/spaces, desc: it is a higher layer}
        below-eval:
          files: ["**/simcore/**", "**/search/**", "**/spaces/**", "!$test"]
          deny:
            - {pkg: github.com/netdse/netdse/eval, desc: it is a higher layer}
        below-dse:
          files: ["**/simcore/**", "**/search/**", "**/spaces/**", "**/eval/**", "!$test"]
          deny:
            - {pkg: github.com/netdse/netdse/dse, desc: it is a higher layer}
            - {pkg: github.com/netdse/netdse/reports, desc: it is a higher layer}
            - {pkg: github.com/netdse/netdse/cmd, desc: it is a higher layer}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
