# Classic syntax only: a self-hosted runner may have no BuildKit.
FROM golang:1.26-bookworm AS build

# Git, its HTTP helper and their libraries come from this image, which spares every job an apt-get and the image Perl.
# The C library is left out, since the final image is the same Debian release and has its own.
RUN set -eu; \
    mkdir /rootfs; \
    helpers=$(git --exec-path); \
    cp --parents -a /usr/bin/git /usr/bin/git-upload-pack /usr/share/git-core/templates \
        "$helpers/git-remote-http" "$helpers/git-remote-https" /etc/ssl/certs/ca-certificates.crt /rootfs; \
    ln -s /usr/bin/git "/rootfs$helpers/git"; \
    for library in $(ldd /usr/bin/git "$helpers/git-remote-http" | awk '$2 == "=>" && $1 !~ /^lib(c|m|resolv)\.so/ {print $3}'); do \
        cp --parents -L "$(realpath "$(dirname "$library")")/$(basename "$library")" /rootfs; \
    done

WORKDIR /src
COPY . .
# The parsers are written in C, and this image has the compiler.
RUN CGO_ENABLED=1 go build -trimpath -ldflags='-s -w' -o /rootfs/usr/local/bin/proofmark ./cmd/proofmark

FROM debian:bookworm-slim
COPY --from=build /rootfs /

# No shell in between: sh drops variables such as INPUT_GITHUB-TOKEN, and would keep signals from Proofmark.
ENTRYPOINT ["/usr/local/bin/proofmark"]
CMD ["action"]
