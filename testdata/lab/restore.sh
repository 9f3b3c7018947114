#!/usr/bin/env bash
# restore.sh SITE: puts a site's content back as it was set up.
set -euo pipefail
cd "${LAB:?}"

if [[ $1 = www ]]; then
  mariadb --no-defaults -S db.sock www <saved/www.sql
else
  rm -rf "data/${1:?}"
  cp -a "saved/$1" data/
fi
