version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - nolintlint
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # errors of Close and of printing

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
