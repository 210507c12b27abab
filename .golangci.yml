version: "2"

run:
  build-tags: [cxx, root, cobol, postgres]

linters:
  default: standard
  enable: [depguard, errorlint, nolintlint, unconvert, revive]
  settings:
    revive:
      rules:
        - name: package-comments
        - name: unreachable-code
        - name: superfluous-else
    # The import rules of docs/internals/architecture.md. Each list is all that the folder may import of emcue and of heavy modules.
    depguard:
      rules:
        ground-floor:
          files: ["${base-path}/internal/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/emcue-mq/emcue/engine
              desc: internal/ holds only what lies beneath both the engine and its clients
            - pkg: github.com/emcue-mq/emcue/mqi
              desc: internal/ holds only what lies beneath both the engine and its clients
        vocabulary:
          files: ["**/internal/mq/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/emcue-mq/emcue/internal/mq]
        attributes:
          files: ["**/internal/attr/**", "**/internal/host/home/**", "!$test"]
          list-mode: strict
          allow: [$gostd, golang.org/x/sys, github.com/emcue-mq/emcue/internal/mq]
        formats:
          files: ["**/internal/format/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - golang.org/x/text
            - github.com/emcue-mq/emcue/internal/mq
            - github.com/emcue-mq/emcue/internal/attr
            - github.com/emcue-mq/emcue/internal/format
        wire:
          files: ["**/internal/link/*.go", "**/internal/link/{ordering,shared,spin,turns}/**", "!$test"]
          list-mode: strict
          allow: [$gostd, golang.org/x/sys, github.com/emcue-mq/emcue/internal/mq, github.com/emcue-mq/emcue/internal/link/, github.com/emcue-mq/emcue/internal/host/capacity, github.com/emcue-mq/emcue/internal/host/panics]
        keys:
          files: ["**/internal/keys/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, software.sslmate.com/src/go-pkcs12, github.com/emcue-mq/emcue/internal/mq]
        client:
          files: ["**/internal/client/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/emcue-mq/emcue/internal/mq
            - github.com/emcue-mq/emcue/internal/attr
            - github.com/emcue-mq/emcue/internal/format
            - github.com/emcue-mq/emcue/internal/host/home
            - github.com/emcue-mq/emcue/internal/keys
            - github.com/emcue-mq/emcue/internal/host/panics
            - github.com/emcue-mq/emcue/internal/link
            - github.com/emcue-mq/emcue/internal/client
        web:
          files: ["**/cmd/emcue/internal/web/**", "!**/webtest/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/emcue-mq/emcue/internal/mq
            - github.com/emcue-mq/emcue/internal/format
            - github.com/emcue-mq/emcue/internal/client
            - github.com/emcue-mq/emcue/internal/link
            - github.com/emcue-mq/emcue/cmd/emcue/internal/web
        go-api:
          files: ["**/mqi/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/emcue-mq/emcue/internal/mq
            - github.com/emcue-mq/emcue/internal/attr
            - github.com/emcue-mq/emcue/internal/format
            - github.com/emcue-mq/emcue/internal/client
            - github.com/emcue-mq/emcue/internal/link # for the Host that the client takes
        embedders:
          files: ["**/cgo/core/**", "**/mqi/mqitest/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - C
            - github.com/emcue-mq/emcue/internal/mq
            - github.com/emcue-mq/emcue/internal/attr
            - github.com/emcue-mq/emcue/internal/format
            - github.com/emcue-mq/emcue/internal/client
            - github.com/emcue-mq/emcue/internal/link
            - github.com/emcue-mq/emcue/internal/host/capacity
            - github.com/emcue-mq/emcue/internal/host/heap
            - github.com/emcue-mq/emcue/internal/host/panics
            - github.com/emcue-mq/emcue/engine$
            - github.com/emcue-mq/emcue/mqi$
        engine:
          files: ["**/engine/*.go", "**/engine/internal/**", "!**/enginetest/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - golang.org/x/sys
            - github.com/emcue-mq/emcue/internal/mq
            - github.com/emcue-mq/emcue/internal/attr
            - github.com/emcue-mq/emcue/internal/format
            - github.com/emcue-mq/emcue/internal/host/home
            - github.com/emcue-mq/emcue/internal/keys
            - github.com/emcue-mq/emcue/internal/host/panics
            - github.com/emcue-mq/emcue/internal/host/capacity
            - github.com/emcue-mq/emcue/internal/link
            - github.com/emcue-mq/emcue/engine/internal
        back-ends:
          files: ["**/engine/disk/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/cockroachdb/pebble/v2
            - github.com/emcue-mq/emcue/engine/internal
            - github.com/emcue-mq/emcue/engine/disk
        postgres:
          files: ["**/engine/postgres/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - golang.org/x/sys
            - github.com/jackc/pgx/v5
            - github.com/emcue-mq/emcue/internal/mq
            - github.com/emcue-mq/emcue/engine/internal
            - github.com/emcue-mq/emcue/engine/postgres
        cluster-link:
          files: ["**/engine/nats/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/nats-io/nats.go
            - github.com/emcue-mq/emcue/engine/internal/cluster/link
        tools:
          files: ["**/cmd/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/cockroachdb/pebble
              desc: tools reach a store only through engine/disk
            - pkg: github.com/jackc/pgx
              desc: tools reach a database only through engine/postgres
            - pkg: github.com/nats-io
              desc: tools reach a cluster only through engine/nats
        users:
          files: ["**/conformance/**", "**/samples/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/emcue-mq/emcue/internal
              desc: these use only what a user can
  exclusions:
    generated: strict
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
