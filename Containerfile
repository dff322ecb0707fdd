# One image for the builder and the server. See docs/hosts.md.
FROM node:22-bookworm-slim AS bundle
WORKDIR /source
COPY package.json package-lock.json tsconfig.json ./
COPY scripts scripts
COPY src src
# Its prepare script bundles the program into dist/.
RUN npm ci

FROM node:22-bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o node -g node -m 700 /data
COPY --from=bundle /source/package.json /opt/project-index/package.json
COPY --from=bundle /source/dist /opt/project-index/dist
USER node
# The clones lie beside the index, at one path for both services, so that the server can read history from them.
ENV XDG_CACHE_HOME=/data/cache
WORKDIR /data
ENTRYPOINT ["node", "/opt/project-index/dist/cli.js"]
CMD ["--help"]
