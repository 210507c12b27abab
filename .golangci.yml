version: "2"

run:
  build-tags: [cxx, root, cobol, postgres, releases, java]

linters:
  default: standard
  enable: [depguard, errorlint, nolintlint, unconvert, revive]
  settings:
    revive:
      rules:
        - name: package-comments
        - name: unreachable-code
        - name: superfluous-else
    # The floors of docs/internals/architecture.md. A path is named with & where it is first allowed, and by * above that.
    depguard:
      rules:
        ground-floor:
          files: ["${base-path}/internal/**"]
          list-mode: lax
          deny:
            - pkg: github.com/emcue-mq/emcue/engine
              desc: internal/ holds only what lies beneath both the engine and its clients
            - pkg: github.com/emcue-mq/emcue/mqi
              desc: internal/ holds only what lies beneath both the engine and its clients
        # internal/, from the bottom up.
        vocabulary:
          files: ["${base-path}/internal/{mq,attr,host,link,unsettled}/**", "!${base-path}/internal/link/linktest/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, golang.org/x/sys,
            &mq github.com/emcue-mq/emcue/internal/mq,
            &unsettled github.com/emcue-mq/emcue/internal/unsettled,
            &host-panics github.com/emcue-mq/emcue/internal/host/panics]
        text:
          files: ["${base-path}/internal/{text,format,keys}/**", "!${base-path}/internal/keys/keystest/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, golang.org/x/text, *mq,
            &text github.com/emcue-mq/emcue/internal/text,
            &format github.com/emcue-mq/emcue/internal/format]
        admin:
          files: ["${base-path}/internal/admin/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, *mq, *unsettled, *text, *format,
            &attr github.com/emcue-mq/emcue/internal/attr,
            &keys github.com/emcue-mq/emcue/internal/keys,
            &admin github.com/emcue-mq/emcue/internal/admin]
        protocol:
          files: ["${base-path}/internal/protocol/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, *mq,
            &link github.com/emcue-mq/emcue/internal/link]
        conversion:
          files: ["${base-path}/internal/conversion/**", "!$test"]
          list-mode: strict
          allow: [$gostd, *mq, *unsettled, *format, *link]
        transport:
          files: ["${base-path}/internal/transport/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, golang.org/x/sys, *mq, *link,
            &host github.com/emcue-mq/emcue/internal/host,
            &protocol github.com/emcue-mq/emcue/internal/protocol,
            &transport github.com/emcue-mq/emcue/internal/transport]
        client:
          files: ["${base-path}/internal/client/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, *mq, *unsettled, *text, *format, *attr, *keys, *admin, *link, *host,
            &conversion github.com/emcue-mq/emcue/internal/conversion,
            &transport-dial github.com/emcue-mq/emcue/internal/transport/dial,
            &client github.com/emcue-mq/emcue/internal/client]
        # engine/internal/, from the bottom up.
        engine-messages:
          files: ["${base-path}/engine/internal/{store,message,selector,topic,queue,uow,observe/errorlog,security/authority}/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, *mq, *unsettled, *text, *format, *admin, *host,
            &store github.com/emcue-mq/emcue/engine/internal/store,
            &message github.com/emcue-mq/emcue/engine/internal/message,
            &selector github.com/emcue-mq/emcue/engine/internal/selector,
            &topic github.com/emcue-mq/emcue/engine/internal/topic,
            &queue github.com/emcue-mq/emcue/engine/internal/queue,
            &uow github.com/emcue-mq/emcue/engine/internal/uow,
            &observe-errorlog github.com/emcue-mq/emcue/engine/internal/observe/errorlog,
            &security-authority github.com/emcue-mq/emcue/engine/internal/security/authority]
        engine-objects:
          files: ["${base-path}/engine/internal/{env,catalog,route,pubsub}/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, *mq, *unsettled, *format, *attr, *admin, *host, *store, *message, *selector, *topic, *queue, *uow, *observe-errorlog, *security-authority,
            &env github.com/emcue-mq/emcue/engine/internal/env,
            &catalog github.com/emcue-mq/emcue/engine/internal/catalog,
            &route github.com/emcue-mq/emcue/engine/internal/route,
            &pubsub github.com/emcue-mq/emcue/engine/internal/pubsub]
        engine-services:
          files: ["${base-path}/engine/internal/{security,observe,cluster,hierarchy,transfer,mca,qmgr,agent/trigger,agent/service,agent/delay}/**", "${base-path}/engine/internal/agent/*.go", "!$test"]
          list-mode: strict
          allow:
            [$gostd, *mq, *unsettled, *text, *format, *attr, *keys, *admin, *host, *link, *protocol, *store, *message, *selector, *topic, *queue, *uow, *env, *catalog, *route, *pubsub,
            &security github.com/emcue-mq/emcue/engine/internal/security,
            &observe github.com/emcue-mq/emcue/engine/internal/observe,
            &agent-only github.com/emcue-mq/emcue/engine/internal/agent$,
            &agent-delay github.com/emcue-mq/emcue/engine/internal/agent/delay,
            &agent-trigger github.com/emcue-mq/emcue/engine/internal/agent/trigger,
            &agent-service github.com/emcue-mq/emcue/engine/internal/agent/service,
            &hierarchy github.com/emcue-mq/emcue/engine/internal/hierarchy,
            &transfer github.com/emcue-mq/emcue/engine/internal/transfer,
            &mca github.com/emcue-mq/emcue/engine/internal/mca,
            &cluster github.com/emcue-mq/emcue/engine/internal/cluster]
        engine-requests:
          files: ["${base-path}/engine/internal/{session,command,arrival,agent/commandserver,agent/queued}/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, github.com/prometheus, *mq, *unsettled, *text, *format, *attr, *keys, *admin, *host, *link, *store, *message, *selector, *topic, *queue, *uow, *env, *catalog, *route, *pubsub, *security, *observe, *agent-only, *agent-trigger, *agent-service, *cluster, *mca, *conversion,
            &command github.com/emcue-mq/emcue/engine/internal/command/exposition,
            &transport-address github.com/emcue-mq/emcue/internal/transport/dial/address,
            &arrival github.com/emcue-mq/emcue/engine/internal/arrival,
            &qmgr github.com/emcue-mq/emcue/engine/internal/qmgr,
            &channel github.com/emcue-mq/emcue/engine/internal/channel]
        engine:
          files: ["${base-path}/engine/*.go", "${base-path}/engine/internal/{channel,backup}/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, *mq, *unsettled, *text, *format, *attr, *keys, *admin, *host, *link,
            *protocol,
            &transport-only github.com/emcue-mq/emcue/internal/transport$,
            *transport-address,
            &transport-serve github.com/emcue-mq/emcue/internal/transport/serve,
            &engine-parts github.com/emcue-mq/emcue/engine/internal/]
        # Each heavy module is linked by one back end.
        disk:
          files: ["${base-path}/engine/disk/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, github.com/cockroachdb/pebble/v2, *store,
            &engine-disk github.com/emcue-mq/emcue/engine/disk]
        postgres:
          files: ["${base-path}/engine/postgres/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, golang.org/x/sys, github.com/jackc/pgx/v5, *mq, *store,
            &backup github.com/emcue-mq/emcue/engine/internal/backup,
            &engine-postgres github.com/emcue-mq/emcue/engine/postgres]
        nats:
          files: ["${base-path}/engine/nats/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, github.com/nats-io/nats.go,
            &cluster-link github.com/emcue-mq/emcue/engine/internal/cluster/link]
        # What stands on the client.
        go-api:
          files: ["${base-path}/mqi/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, *mq, *attr, *format, *client, *transport-dial]
        embedders:
          files: ["${base-path}/cgo/core/**", "${base-path}/mqi/mqitest/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, C, *mq, *unsettled, *format, *admin, *host, *link, *client,
            &transport-spin github.com/emcue-mq/emcue/internal/transport/spin,
            &engine-only github.com/emcue-mq/emcue/engine$,
            &mqi-only github.com/emcue-mq/emcue/mqi$]
        web:
          files: ["${base-path}/cmd/emcue/internal/web/**", "!${base-path}/cmd/emcue/internal/web/webtest/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, *mq, *format, *admin, *host, *link, *client,
            &cmd-emcue-internal-web github.com/emcue-mq/emcue/cmd/emcue/internal/web,
            &cmd-emcue-internal-describe github.com/emcue-mq/emcue/cmd/emcue/internal/describe]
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
