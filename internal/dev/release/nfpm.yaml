# The Debian package. The script beside this file sets the variables.
name: marceau
version: ${VERSION}
arch: ${ARCH}
section: shells
maintainer: The marceau maintainers
description: |-
  pipeline shell whose pipes carry values
  Functions are Python expressions, and pipelines take parameters and are
  stored under names. It runs the scripts of the marcel shell.
contents:
  - src: ${FOLDER}/marceau
    dst: /usr/bin/marceau
    expand: true
  - src: dist/stage/marceau.1.gz
    dst: /usr/share/man/man1/marceau.1.gz
  - src: README.md
    dst: /usr/share/doc/marceau/README.md
  - src: docs/*.md
    dst: /usr/share/doc/marceau/docs/
  - src: ${FOLDER}/licenses
    dst: /usr/share/doc/marceau/licenses
    type: tree
    expand: true
