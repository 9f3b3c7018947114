version: "2"
run:
  build-tags: [lab]
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    presets:
      - std-error-handling
    rules:
      - {path: _test\.go, text: stringsbuilder} # a test's few strings read better joined with +=
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [robotaudit]
