# A stand-in for IBM's developer container. docs/reference/install.md says how to build and run it.

FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=0.0.0
RUN make -j"$(nproc)" install PREFIX=/usr/lib/emcue VERSION="$VERSION" LDFLAGS=-s STRIP_GO='-s -w' \
 && cp LICENSE /usr/lib/emcue \
 && bash packaging/notices.sh > /usr/lib/emcue/THIRD_PARTY_NOTICES

FROM debian:bookworm-slim
COPY --from=build /usr/lib/emcue /usr/lib/emcue
# Open to all, so that the container can run under any user id.
RUN install -d -m 1777 /var/lib/emcue
ENV EMCUE_DATA=/var/lib/emcue \
    LD_LIBRARY_PATH=/usr/lib/emcue/lib64 \
    PATH=/usr/lib/emcue/bin:/usr/lib/emcue/samp/bin:$PATH
USER 1001
VOLUME /var/lib/emcue
EXPOSE 1414 9443
HEALTHCHECK --interval=5s CMD ["chkmqready"]
ENTRYPOINT ["emcue", "serve", "--dev", "--listen", ":1414"]
CMD ["--http", ":9443", "--http-self-signed"]
