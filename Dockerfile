ARG BUILD_IMAGE=golang:1.26

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
# The image's Go may be a patch release older than go.mod asks for.
ENV CGO_ENABLED=0 GOTOOLCHAIN=auto
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN go build -trimpath -o /out/ci-triage \
      -ldflags="-s -w -X github.com/citriage/ci-triage/internal/cli.version=${VERSION}" . \
 && install -d -m 1777 /out/tmp \
 && install -d /state \
 && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /out/etc/ssl/certs/ca-certificates.crt

FROM scratch
COPY --from=build /out/ /
COPY --from=build --chown=65532:65532 /state /var/lib/ci-triage
USER 65532:65532
# The default database is ci-triage.db in this directory: mount a volume on it.
WORKDIR /var/lib/ci-triage
# Webhooks, health and metrics.
EXPOSE 8888 8081 9090
ENTRYPOINT ["/ci-triage"]
CMD ["serve"]
