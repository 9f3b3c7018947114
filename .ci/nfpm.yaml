# The Debian package. .ci/dist sets the variables.
name: robotaudit
version: ${VERSION}
arch: ${ARCH}
section: web
priority: optional
maintainer: The robotaudit project
description: |
  audit what search engines and AI crawlers may fetch from a site
  Crawls a site and its sitemaps, judges every URL against robots.txt, and reports
  what is blocked and what is exposed. Also tests, lints, compares and generates
  robots.txt files, rehearses migrations and monitors sites from cron.
depends: [ca-certificates]
suggests: [chromium]
contents:
  - {src: "${BINARY}", dst: /usr/bin/robotaudit, expand: true}
  - {src: dist/work/man/*.1.gz, dst: /usr/share/man/man1/}
  - {src: dist/work/completions/robotaudit.bash, dst: /usr/share/bash-completion/completions/robotaudit}
  - {src: dist/work/completions/robotaudit.zsh, dst: /usr/share/zsh/vendor-completions/_robotaudit}
  - {src: dist/work/completions/robotaudit.fish, dst: /usr/share/fish/vendor_completions.d/robotaudit.fish}
  - {src: README.md, dst: /usr/share/doc/robotaudit/README.md}
  - {src: docs, dst: /usr/share/doc/robotaudit/docs, type: tree}
  - {src: testdata/demo, dst: /usr/share/robotaudit/demo, type: tree}
