# From the repository's root: docker build -f deploy/Dockerfile -t hindsight:1.1.0 .

FROM debian:bookworm-slim AS build
WORKDIR /src
# Copied first, so that a change to the sources does not install the packages again.
COPY dev ./
COPY tools/scripts tools/scripts
RUN ./dev install-packages build
COPY . .
RUN cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DHINDSIGHT_TESTS=OFF \
 && cmake --build build --target hindsight \
 && cmake --install build --component runtime --prefix /usr/local

FROM debian:bookworm-slim
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      libabsl20220623 libassimp5 libdraco7 libgrpc++1.51 libhwy1 libicu72 \
      libmeshoptimizer2d libmicrohttpd12 libprometheus-cpp-core1.0 libprotobuf32 libpugixml1v5 \
      libssl3 libyaml-cpp0.7 libzip4 libzstd1 zlib1g \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin hindsight \
 && install -d -o hindsight -g hindsight /var/lib/hindsight /var/cache/hindsight
COPY --from=build /usr/local/bin/hindsight /usr/local/bin/hindsight
COPY --from=build /usr/local/share/hindsight /usr/local/share/hindsight

# Listening beyond loopback, the server will not start until it is given tokens, a client CA or
# --allow-unauthenticated.
ENV HINDSIGHT_LISTEN=0.0.0.0:50051 \
    HINDSIGHT_METRICS_LISTEN=0.0.0.0:9464 \
    HINDSIGHT_CONTENT=/usr/local/share/hindsight/content \
    HINDSIGHT_LEVEL_CACHE=/var/cache/hindsight \
    HINDSIGHT_LOG_FORMAT=json
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 50051 9464
ENTRYPOINT ["/usr/local/bin/hindsight"]
CMD ["serve"]
